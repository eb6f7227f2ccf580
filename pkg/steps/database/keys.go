package database

import (
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// keySetting is a key as any step's settings give it. Their own types differ from it only in their tags.
type keySetting struct {
	Field  string
	Column string
	Test   database.Test
	Field2 string
}

// tableKeys are the conditions that pick the rows of a table for a row of the stream.
type tableKeys struct {
	conditions []database.Condition
	operands   trans.Columns // of each condition in turn
}

func (k *tableKeys) add(column string, test database.Test, operands ...trans.Column) {
	k.conditions = append(k.conditions, database.Condition{Column: column, Test: test})
	k.operands = append(k.operands, operands...)
}

// addSetting adds a key whose operands are fields of the main input.
func (k *tableKeys) addSetting(p *trans.Planner, s keySetting) {
	if s.Column == "" {
		p.Failf("the key of field %q names no column", s.Field)
	}
	k.add(s.Column, s.Test, p.Input().Columns([]string{s.Field, s.Field2}[:s.Test.Operands()]...)...)
}

// each visits every condition with where its first operand stands.
func (k *tableKeys) each(visit func(n int, c database.Condition, at int)) {
	at := 0
	for n, c := range k.conditions {
		visit(n, c, at)
		at += c.Test.Operands()
	}
}

// require notes an error unless there is a table and a key.
func (k *tableKeys) require(p *trans.Planner, hasTable bool) {
	if !hasTable {
		p.Failf("no table is named")
	}
	if len(k.conditions) == 0 {
		p.Failf("it has no keys")
	}
}

// describe spells the key of a row, for a message.
func (k *tableKeys) describe(b row.Batch, i int) string {
	parts := make([]string, len(k.operands))
	for n, c := range k.operands {
		if parts[n] = c.Name + " = null"; !c.In(b).IsNull(i) {
			parts[n] = c.Name + " = " + row.Quote(string(row.AppendPlain(nil, c.In(b), i)))
		}
	}
	return strings.Join(parts, ", ")
}

// assignments are columns of a table, each with the field that fills it.
type assignments struct {
	columns []string
	fields  trans.Columns
}

func (a *assignments) add(column string, field trans.Column) {
	a.columns, a.fields = append(a.columns, column), append(a.fields, field)
}

func (a *assignments) index(column string) int {
	return slices.IndexFunc(a.columns, func(name string) bool { return strings.EqualFold(name, column) })
}

// with gives the assignments followed by others.
func (a assignments) with(more assignments) assignments {
	return assignments{slices.Concat(a.columns, more.columns), slices.Concat(a.fields, more.fields)}
}

// stable says of each condition whether its column holds the key's own value after the inserts and the updates.
func (k *tableKeys) stable(inserted, updated assignments) []bool {
	stable := make([]bool, len(k.conditions))
	k.each(func(n int, c database.Condition, at int) {
		fromKey := func(a assignments, otherwise bool) bool {
			if i := a.index(c.Column); i >= 0 {
				return a.fields[i].Index == k.operands[at].Index
			}
			return otherwise
		}
		stable[n] = c.Test.IsEquality() && fromKey(inserted, len(inserted.columns) == 0) && fromKey(updated, true)
	})
	return stable
}
