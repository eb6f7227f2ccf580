package database

import (
	"errors"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/engine"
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

// rounds takes rows in rounds, each of which looks up its rows at once, and stops before the first that an earlier one
// of them may have changed. It keeps the length of the next round near that of the last, so that few rows are looked up
// in vain.
type rounds struct{ length int }

func (r *rounds) each(b row.Batch, round func(part row.Batch) (done int, err error)) error {
	for start := 0; start < b.Len; {
		end := b.Len
		if r.length > 0 {
			end = min(end, start+r.length)
		}
		part := b.Slice(start, end)
		done, err := round(part)
		if err != nil {
			return err
		}
		if done < part.Len {
			r.length = done + done/2 + 1
		} else if done == r.length {
			r.length *= 2
		}
		start += done
	}
	return nil
}

// inBlocks does a step's work in commit blocks. As in Kettle, a size of 0 commits each statement.
func inBlocks(t *engine.Task, db *database.Conn, size int, work func(*database.Blocks) error) error {
	blocks := db.Blocks(max(size, 1))
	return blocks.Finish(t.Context(), work(blocks))
}

// applyChanges makes changes, and adds those that the database refused to bad. Under [database.Stop] that is the last
// that it tries, and the fault has to end the run.
func applyChanges(t *engine.Task, blocks *database.Blocks, changes []database.Change, on database.OnRefusal, bad *row.Faults) ([]database.Outcome, error) {
	outcomes, err := blocks.Apply(t.Context(), changes, on)
	if failed, ok := errors.AsType[*database.CallError](err); ok && database.IsRefusal(err) {
		outcomes, err = append(outcomes[:failed.Index], database.Outcome{Err: failed.Err}), nil
	}
	for n := range outcomes {
		if outcomes[n].Err != nil {
			bad.Add(changes[n].Row, "", outcomes[n].Err)
		}
	}
	return outcomes, err
}

// sendSound rejects the bad rows of b, and sends the image of the others that keep lets through, if it is set. Without an
// error hop, the rows before the first fault go on.
func sendSound(t *engine.Task, b, image row.Batch, bad row.Faults, keep func(i int) bool) error {
	if len(bad) == 0 && keep == nil {
		return t.Send(image)
	}
	bad = bad.FirstOfEachRow()
	rows := slices.DeleteFunc(bad.SoundRows(b.Len), func(i int32) bool {
		return keep != nil && !keep(int(i)) || !t.SurvivesBadRows() && len(bad) > 0 && int(i) > bad[0].Row
	})
	if err := t.Send(image.Filter(rows)); err != nil {
		return err
	}
	return t.Reject(b, bad)
}
