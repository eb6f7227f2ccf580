package database

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// DimensionLookup adds the technical key of the version of a slowly changing dimension that holds for each row's natural
// key and date. It either adds that version's columns too, or keeps the dimension up to date.
type DimensionLookup struct {
	Connection string `kettle:"connection" inject:"CONNECTION_NAME"`         // the connection
	Schema     string `kettle:"schema,vars" inject:"TARGET_SCHEMA"`          // the table's schema
	Table      string `kettle:"table,vars" inject:"TARGET_TABLE"`            // the table
	Updates    bool   `kettle:"update" inject:"UPDATE_DIMENSION"`            // keep the dimension up to date
	Commit     int    `kettle:"commit" inject:"COMMIT_SIZE"`                 // statements in each commit; 0 commits each
	CacheSize  int    `kettle:"cache_size" default:"-1" inject:"CACHE_SIZE"` // lookups to keep; 0 for as many as memory allows, -1 for none
	Preload    bool   `kettle:"preload_cache" inject:"PRELOAD_CACHE"`        // only to look up: read the whole table, and compare in memory
	Keys       []struct {
		Field  string `kettle:"name" inject:"KEY_STREAM_FIELDNAME"`     // field of the natural key
		Column string `kettle:"lookup" inject:"KEY_DATABASE_FIELDNAME"` // its column
	} `kettle:"fields>key"`
	Attributes []dimensionAttribute `kettle:"fields>field"`

	KeyColumn     string `kettle:"fields>return>name" inject:"TECHNICAL_KEY_FIELD"`               // column of the technical key
	KeyField      string `kettle:"fields>return>rename" inject:"TECHNICAL_KEY_NEW_NAME"`          // its field; empty for the column's name
	Method        string `kettle:"fields>return>creation_method" inject:"TECHNICAL_KEY_CREATION"` // tablemax, sequence or autoinc
	Sequence      string `kettle:"sequence,vars" inject:"TECHNICAL_KEY_SEQUENCE"`                 // the sequence
	VersionColumn string `kettle:"fields>return>version" inject:"VERSION_FIELD"`                  // column that numbers the versions

	DateField  string `kettle:"fields>date>name" inject:"STREAM_DATE_FIELD"`                    // field with the date; empty for the start of the run
	FromColumn string `kettle:"fields>date>from" inject:"DATE_RANGE_START_FIELD"`               // column with the start of a version
	ToColumn   string `kettle:"fields>date>to" inject:"DATE_RANGE_END_FIELD"`                   // column with its end, at which it no longer holds
	FirstYear  int    `kettle:"min_year" default:"1900" inject:"MIN_YEAR"`                      // year in which a first version starts
	LastYear   int    `kettle:"max_year" default:"2199" inject:"MAX_YEAR"`                      // year at whose end a last version ends
	OtherStart bool   `kettle:"use_start_date_alternative" inject:"USE_ALTERNATIVE_START_DATE"` // start versions otherwise
	Start      string `kettle:"start_date_alternative" inject:"ALTERNATIVE_START_OPTION"`       // none, sysdate, trans_start, null or column_value
	StartField string `kettle:"start_date_field_name" inject:"ALTERNATIVE_START_COLUMN"`        // field for column_value

	_ bool `kettle:"fields>return>use_autoinc,inert"`
	_ bool `kettle:"useBatch,inert"`
}

type dimensionAttribute struct {
	Field  string `kettle:"name" inject:"STREAM_FIELDNAME"`     // field that fills the column or, to look up, the new field's name
	Column string `kettle:"lookup" inject:"DATABASE_FIELDNAME"` // column of the table
	Kind   string `kettle:"update" inject:"UPDATE_TYPE"`        // Insert, Update, Punch through, DateInsertedOrUpdated, DateInserted, DateUpdated or LastVersion
	_      string `kettle:"return_type,inert" inject:"TYPE_OF_RETURN_FIELD"`
}

func init() { trans.Register[DimensionLookup]("DimensionLookup", "Dimension lookup/update") }

var errNoTechnicalKey = errors.New("the row that it matches has no whole number for a technical key")

// dimension is what looking up and updating share. Its batches are those of the input, with the date added.
type dimension struct {
	*DimensionLookup
	db      *dbstep.Session
	in      *trans.Input
	table   string
	natural tableKeys
	current tableKeys // the natural key and the period
	date    trans.Column
	dateOf  trans.Kernel
	output  row.Fields
}

// Plan implements [trans.Step].
func (s *DimensionLookup) Plan(p *trans.Planner) (engine.Operator, error) {
	open := dbstep.Open
	if s.Updates {
		open = dbstep.OpenToWrite
	}
	d := &dimension{DimensionLookup: s, db: open(p, s.Connection), in: p.Input()}
	d.table, d.date = d.db.Table(s.Schema, s.Table), workingColumn(len(d.in.Fields()), row.Date)
	p.KeepsOrder()
	for _, key := range s.Keys {
		d.natural.add(key.Column, database.Equal, d.in.Column(key.Field))
	}
	d.natural.require(p, s.Table != "")
	if s.KeyColumn == "" || s.VersionColumn == "" || s.FromColumn == "" || s.ToColumn == "" {
		p.Failf("it needs columns for the technical key, the version, and the start and the end of a version")
	}
	d.current = tableKeys{slices.Clone(d.natural.conditions), slices.Clone(d.natural.operands)}
	if s.start() == "null" || strings.EqualFold(s.Start, "column_value") {
		d.current.add(s.FromColumn, database.AtMostOrNull, d.date)
	} else {
		d.current.add(s.FromColumn, "<=", d.date)
	}
	d.current.add(s.ToColumn, ">", d.date)
	if d.dateOf = trans.Repeating(row.Date, row.Time(p.Caller.Started)); s.DateField != "" {
		d.dateOf = p.As(d.in.Column(s.DateField), row.Date)
	}
	key := p.Rules.NewField(cmp.Or(s.KeyField, s.KeyColumn), row.Integer)
	key.Length, key.Precision = 9, 0
	d.output = d.in.BindAll().Fields().With(key)
	for n := range d.output {
		d.output[n].Lazy, d.output[n].Trim = false, row.TrimNone
	}
	if s.Updates {
		return d.planUpdates(p), nil
	}
	return d.planLookups(p), nil
}

// start gives the code of the way in which versions start, or an empty text for the usual one.
func (s *DimensionLookup) start() string {
	if !s.OtherStart {
		return ""
	}
	return strings.ToLower(s.Start)
}

// each calls use with the batches of the input, decoded and with their dates, up to a row that has none.
func (d *dimension) each(use func(b row.Batch) error) error {
	return d.in.Each(func(b row.Batch) error {
		var bad row.Faults
		dates := d.dateOf(b, &bad)
		if i := slices.Index(dates.Nulls(), true); i >= 0 {
			bad.Add(i, d.DateField, errors.New("the date of the version is null"))
		}
		dated := b.With(dates)
		for n, f := range d.in.Fields() {
			if f.Lazy {
				dated.Columns[n] = dated.Columns[n].ValuesOnly()
			}
		}
		if len(bad) == 0 {
			return use(dated)
		}
		first := bad.FirstOfEachRow()[0]
		if dated = dated.Slice(0, first.Row); dated.Len > 0 {
			if err := use(dated); err != nil {
				return err
			}
		}
		return engine.RowError(b, first)
	})
}

// undated gives the columns of the input.
func (d *dimension) undated(b row.Batch) row.Batch {
	b.Columns = b.Columns[:d.date.Index:d.date.Index]
	return b
}

func (d *dimension) planLookups(p *trans.Planner) engine.Operator {
	names := []string{d.KeyColumn}
	for _, a := range d.Attributes {
		names = append(names, a.Column)
	}
	l := &lookup{
		db: d.db, rules: p.Rules, table: d.table, conditions: d.current.conditions, list: d.db.QuoteAll(names), most: 1,
		cacheSize: d.CacheSize, loadsAll: d.Preload, openRanges: true,
	}
	for _, c := range d.current.conditions {
		names = append(names, c.Column)
	}
	columns, ok := tableColumns(p, d.db, d.table, names)
	if !ok {
		p.OutputUnknown()
		return nil
	}
	for n, a := range d.Attributes {
		f := columns[1+n]
		f.Name = cmp.Or(a.Field, a.Column)
		d.output = d.output.With(f)
	}
	p.Output(d.output)
	var operands []trans.Kernel
	for n, c := range d.current.operands {
		if d.Preload {
			l.keys = append(l.keys, c.As(columns[len(l.list)+n].Type))
		} else {
			l.keys = append(l.keys, c.Field)
		}
		operands = append(operands, p.As(c, l.keys[n].Type))
	}
	asInteger := p.Converter(columns[0], row.Integer)
	unknown := d.db.Dialect.UnknownMember(d.Method == "autoinc")
	return func(t *engine.Task) error {
		return l.run(t, func(match matcher) error {
			return d.each(func(b row.Batch) error {
				var bad row.Faults
				m, err := match(applyKernels(operands, b, &bad))
				if err != nil {
					return err
				}
				picks := make([]int32, b.Len)
				for i, count := range m.count {
					picks[i] = -count
				}
				keys := asInteger(m.rows.Columns[0], &bad).Overlay(row.Repeat(row.Integer, row.Int(unknown), 1), picks)
				b = d.undated(b)
				return sendSound(t, b, b.With(keys).With(m.rows.Columns[1:]...), append(bad, m.bad...), nil)
			})
		})
	}
}
