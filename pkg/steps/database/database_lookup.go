package database

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Lookup adds to each row some columns of the first row of a table that its key matches.
type Lookup struct {
	Connection string `kettle:"connection"`                // the connection
	Schema     string `kettle:"lookup>schema,vars"`        // the table's schema
	Table      string `kettle:"lookup>table,vars"`         // the table
	OrderBy    string `kettle:"lookup>orderby"`            // SQL that says which match is the first
	OnlyOne    bool   `kettle:"lookup>fail_on_multiple"`   // a second match is an error, unless the table is loaded whole
	DropMisses bool   `kettle:"lookup>eat_row_on_failure"` // drop a row that has no match
	Cached     bool   `kettle:"cache"`                     // keep what was found for a key
	CacheSize  int    `kettle:"cache_size"`                // for so many keys; 0 for as many as memory allows
	LoadAll    bool   `kettle:"cache_load_all"`            // with the cache, read the whole table and compare in memory, case and all
	Keys       []struct {
		Field  string        `kettle:"name"`                  // field to compare with
		Column string        `kettle:"field"`                 // column of the table
		Test   database.Test `kettle:"condition" default:"="` // an SQL operator, BETWEEN, IS NULL or IS NOT NULL
		Field2 string        `kettle:"name2"`                 // field with the upper end for BETWEEN
	} `kettle:"lookup>key"`
	Values []lookupValue `kettle:"lookup>value"`
}

type lookupValue struct {
	Column  string   `kettle:"name"`    // column to add
	Name    string   `kettle:"rename"`  // name of the field; empty for the column's
	Default string   `kettle:"default"` // value when there is no match
	Type    row.Type `kettle:"type"`    // its type, if KETTLE_COMPATIBILITY_DB_LOOKUP_USE_FIELDS_RETURN_TYPE_CHOSEN_IN_UI is Y
}

func init() { trans.Register[Lookup]("DBLookup", "Database lookup") }

// Plan implements [trans.Step].
func (s *Lookup) Plan(p *trans.Planner) (engine.Operator, error) {
	db := dbstep.Open(p, s.Connection)
	p.ErrorCode("DBLOOKUPD001")
	p.KeepsOrder()
	var keys tableKeys
	var names []string
	for _, key := range s.Keys {
		keys.addSetting(p, keySetting(key))
		names = append(names, slices.Repeat([]string{key.Column}, key.Test.Operands())...)
	}
	keys.require(p, s.Table != "")
	l := &lookup{
		db: db, rules: p.Rules, table: db.Table(s.Schema, s.Table), conditions: keys.conditions, orderBy: s.OrderBy, most: 1,
		cacheSize: -1, loadsAll: s.Cached && s.LoadAll, keepsMisses: !s.DropMisses && !p.HasErrorHop(),
	}
	if s.Cached {
		l.cacheSize = max(s.CacheSize, 0)
	}
	if s.OnlyOne {
		l.most = 2
	}
	for _, v := range s.Values {
		names, l.list = append(names, v.Column), append(l.list, db.Quote(v.Column))
		if v.Name != "" && !strings.EqualFold(v.Name, v.Column) {
			l.list[len(l.list)-1] += " AS " + db.Quote(v.Name) // by which the order may name it
		}
	}
	columns, ok := tableColumns(p, db, l.table, names)
	if !ok {
		p.OutputUnknown()
		return nil, nil
	}
	operands := s.planKeys(p, l, keys, columns)
	returned, output := make([]returnedValue, len(s.Values)), p.Input().Fields()
	for n, v := range s.Values {
		returned[n] = v.plan(p, columns[len(keys.operands)+n])
		output = output.With(returned[n].field)
	}
	p.Output(output)
	in := p.Input()
	return func(t *engine.Task) error {
		return l.run(t, func(match matcher) error {
			return in.Each(func(b row.Batch) error {
				var bad row.Faults
				m, err := match(applyKernels(operands, b, &bad))
				if err != nil {
					return err
				}
				return s.send(t, b, m, returned, append(bad, m.bad...))
			})
		})
	}, nil
}

// planKeys converts the keys to the types of their columns.
func (s *Lookup) planKeys(p *trans.Planner, l *lookup, keys tableKeys, columns row.Fields) []trans.Kernel {
	kernels := make([]trans.Kernel, len(keys.operands))
	for n, c := range keys.operands {
		l.keys, kernels[n] = append(l.keys, c.As(columns[n].Type)), p.As(c, columns[n].Type)
	}
	keys.each(func(_ int, c database.Condition, at int) {
		if c.Test.Operands() > 0 && keys.operands[at].Type == row.Date && columns[at].Type.IsTime() && isDayMask(keys.operands[at].Mask) {
			kernels[at] = startOfDay(kernels[at])
		}
	})
	return kernels
}

// isDayMask reports whether a mask is one of those for which Kettle looks up a Date without its time.
func isDayMask(mask string) bool {
	return slices.Contains(strings.Fields("yyyy/MM/dd yyyy-MM-dd yyyyMMdd MM/dd/yyyy MM-dd-yyyy MM/dd/yy MM-dd-yy dd/MM/yyyy dd-MM-yyyy"), mask)
}

func startOfDay(times trans.Kernel) trans.Kernel {
	zone := calendar.In(nil)
	return func(b row.Batch, bad *row.Faults) *row.Vector {
		v, days := times(b, bad), make([]int64, b.Len)
		for i, millis := range v.Ints() {
			if t := zone.Split(millis); !v.IsNull(i) {
				days[i] = zone.Join(calendar.Civil{Year: t.Year, Month: t.Month, Day: t.Day})
			}
		}
		return row.Ints(v.Type(), days, v.Nulls())
	}
}

// returnedValue is a field that the step adds.
type returnedValue struct {
	field     row.Field
	convert   row.Converter
	otherwise row.Value
	unfit     error // why the default is no value of the field
}

func (v lookupValue) plan(p *trans.Planner, column row.Field) returnedValue {
	r := returnedValue{field: p.Rules.NewField("", v.Type)}
	chosen := p.Vars.Enabled("KETTLE_COMPATIBILITY_DB_LOOKUP_USE_FIELDS_RETURN_TYPE_CHOSEN_IN_UI") && v.Type != row.None
	if !chosen && v.Type != column.Type {
		r.field = column
	}
	r.field.Name, r.convert = cmp.Or(v.Name, v.Column), p.Converter(column, r.field.Type)
	if v.Default == "" {
		return r
	}
	text := row.NewField(r.field.Name, row.String)
	if r.otherwise, r.unfit = p.Converter(text, r.field.Type).One(row.String, row.Text(v.Default)); r.unfit != nil {
		r.unfit = fmt.Errorf("there is no match, and the default does not suit the type of column %q: %w", v.Column, r.unfit)
	}
	return r
}

func (s *Lookup) send(t *engine.Task, b row.Batch, m matches, returned []returnedValue, bad row.Faults) error {
	picks, missed := slices.Repeat([]int32{-1}, b.Len), -1
	for i, count := range m.count {
		switch {
		case count > 1:
			bad.Add(i, "", errors.New("more than one row of the table matches its key"))
		case count == 1 || s.DropMisses:
		case t.ErrorHop != nil:
			bad = append(bad, row.Fault{Row: i, Code: "DBL001", Err: errors.New("No lookup found")}) // Kettle's words
		default:
			if picks[i] = 0; missed < 0 {
				missed = i
			}
		}
	}
	added := make([]*row.Vector, len(returned))
	for n, r := range returned {
		switch added[n] = r.convert(m.rows.Columns[n], &bad); {
		case missed >= 0 && r.unfit != nil:
			bad.Add(missed, r.field.Name, r.unfit)
		case missed >= 0 && r.otherwise.Valid:
			added[n] = added[n].Overlay(row.Repeat(r.field.Type, r.otherwise, 1), picks)
		}
	}
	var keep func(int) bool
	if s.DropMisses {
		keep = func(i int) bool { return m.count[i] > 0 }
	}
	return sendSound(t, b, b.With(added...), bad, keep)
}
