package reshape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/aggregate"
	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Denormaliser turns rows into fields: each run of rows with equal group fields becomes one row, with a new field for
// each listed value of the key field. The other fields come from the last row of the run.
type Denormaliser struct {
	Key   string `kettle:"key_field"` // field that says which new field a row is for
	Group []struct {
		Name string `kettle:"name"` // field to group by
	} `kettle:"group>field"`
	Targets []denormalised `kettle:"fields>field"`

	_ struct{} `injection:"anew"`
}

type denormalised struct {
	Name       string         `kettle:"target_name" inject:"TARGET_NAME"`                        // new field
	Source     string         `kettle:"field_name" inject:"NAME"`                                // field that has its values
	Key        string         `kettle:"key_value,vars" inject:"KEY_VALUE"`                       // the key of the rows that count for it
	Type       row.Type       `kettle:"target_type" inject:"TARGET_TYPE"`                        // its type
	Mask       string         `kettle:"target_format" inject:"TARGET_FORMAT"`                    // number or date mask
	Length     int            `kettle:"target_length" default:"-1" inject:"TARGET_LENGTH"`       // length; -1 for none
	Precision  int            `kettle:"target_precision" default:"-1" inject:"TARGET_PRECISION"` // decimals; -1 for none
	Decimal    string         `kettle:"target_decimal_symbol" inject:"TARGET_DECIMAL"`           // decimal symbol
	Grouping   string         `kettle:"target_grouping_symbol" inject:"TARGET_GROUP"`            // grouping symbol
	Currency   string         `kettle:"target_currency_symbol" inject:"TARGET_CURRENCY"`         // currency symbol
	NullIf     string         `kettle:"target_null_string"`                                      // value, in any case, that stands for null
	Aggregates aggregate.Kind `kettle:"target_aggregation_type" inject:"TARGET_AGGREGATION"`     // of a repeated key: SUM, AVERAGE, MIN, MAX, COUNT_ALL (rows), CONCAT_COMMA, or - for the last
}

func init() { trans.Register[Denormaliser]("Denormaliser", "Row denormaliser") }

// Plan implements [trans.Step].
func (s *Denormaliser) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	key := in.Column(s.Key)
	d := &denormalising{keyText: p.MatchedText(key)}
	var group trans.Columns
	for _, f := range s.Group {
		group = append(group, in.Column(f.Name))
	}
	dropped := trans.Columns{key}
	var added row.Fields
	var aggregates []*aggregate.Aggregate
	for n := range s.Targets {
		t := s.Targets[n].plan(p)
		if t.source.Index == key.Index {
			p.Failf("field %q cannot be both the key and a value", s.Key)
		}
		t.key = d.keys.Add(s.Targets[n].Key)
		d.targets, dropped = append(d.targets, t), append(dropped, t.source)
		added, aggregates = append(added, t.field), append(aggregates, t.aggregate)
	}
	kept := trans.Without(in.Fields(), dropped)
	p.Output(kept.Fields().With(added...))
	p.KeepsOrder()
	in.CarryOnly(kept)
	if aggregate.SuitHashing(aggregates) && !slices.ContainsFunc(kept, func(c trans.Column) bool { return c.Lazy }) &&
		!slices.ContainsFunc(d.targets, func(t target) bool {
			return t.read != nil && (t.source.Type != row.Integer || !t.field.Type.IsNumeric())
		}) {
		in.GroupsBy(group)
	}

	return func(t *engine.Task) error {
		set := aggregate.NewSet(t, aggregates)
		defer set.Close()
		runs := aggregate.NewRuns(p.Rules, group)
		runs.Others, runs.Unused = kept, p.Unused()
		_, err := runs.Aggregate(t, in, set, d.values, func(s *aggregate.Stretch, out *engine.Output) error {
			if !s.Ended {
				return nil
			}
			var bad row.Faults
			b := s.Last(kept)
			for n, v := range s.Results {
				if toType := d.targets[n].toType; toType != nil {
					v = toType(v, &bad)
				}
				b.Columns = append(b.Columns, v)
			}
			if len(bad) > 0 {
				return bad[0].Err
			}
			return out.Send(b)
		})
		return err
	}, nil
}

// target is the way from the values of a source to a new field.
type target struct {
	field     row.Field
	source    trans.Column
	key       int32
	nullIf    string
	text      row.Formatter // of the source
	read      row.Converter // from the source to the field's type; nil when it has that
	aggregate *aggregate.Aggregate
	toType    row.Converter // from the aggregate to the field's type; nil when it has that
}

func (f *denormalised) plan(p *trans.Planner) target {
	source := p.Input().Column(f.Source)
	field := row.NewField(f.Name, cmp.Or(f.Type, source.Type))
	field.Length, field.Precision, field.Cuts = f.Length, f.Precision, f.Length > 0
	field.Format = row.Format{Mask: f.Mask, Decimal: f.Decimal, Grouping: f.Grouping, Currency: f.Currency}
	t := target{field: field, source: source, nullIf: f.NullIf, text: p.Formatter(source.Field)}

	spec := aggregate.Spec{Kind: f.Aggregates, Subject: field, NullForNone: true}
	spec.Subject.Name = source.Name
	switch {
	case f.Aggregates == aggregate.None:
		spec.Kind = aggregate.LastOrNull
	case f.Aggregates == aggregate.CountValues:
		spec.Kind = aggregate.CountRows
	case f.Aggregates == aggregate.ConcatComma:
		spec.Separator = ","
	case f.Aggregates == aggregate.Sum && field.Type == row.String:
		spec.Kind = aggregate.Concat // which is what Kettle's plus does to Strings
	case f.Aggregates > aggregate.Max || f.Aggregates == aggregate.Median || f.Aggregates == aggregate.Percentile:
		p.Failf("field %q: the aggregate must be one of SUM, AVERAGE, MIN, MAX, COUNT_ALL and CONCAT_COMMA", f.Name)
	}
	if spec.Kind != aggregate.CountRows && (source.Type != field.Type || source.Type == row.String && source.Trim != row.TrimNone) {
		t.read = p.Converter(f.readAs(source.Field), field.Type)
	}
	if t.aggregate = aggregate.New(p, spec); t.aggregate.Type != field.Type {
		t.toType = p.Converter(p.Rules.NewField(f.Name, t.aggregate.Type), field.Type)
	}
	return t
}

// readAs gives the source with the format by which its text is read: the target's symbols, and its date mask.
func (f *denormalised) readAs(source row.Field) row.Field {
	if source.Type != row.String {
		return source
	}
	if f.Type.IsTime() || source.Mask == "" && f.Currency != "" {
		source.Mask = cmp.Or(f.Mask, source.Mask)
	}
	if f.Decimal != "" || f.Grouping != "" {
		source.Decimal, source.Grouping = f.Decimal, f.Grouping
	}
	source.Currency = cmp.Or(f.Currency, source.Currency)
	return source
}

type denormalising struct {
	keyText trans.Kernel
	keys    hashtable.Choices
	targets []target
}

func (d *denormalising) values(b row.Batch, bad *row.Faults) []aggregate.Values {
	rowsOf := d.rowsByKey(d.keyText(b, bad))
	values := make([]aggregate.Values, len(d.targets))
	for n := range d.targets {
		t := &d.targets[n]
		rows := rowsOf[t.key]
		v := t.withNulls(t.source.In(b).Take(rows))
		if t.read != nil {
			v = aggregate.Convert(t.read, v, rows, bad)
		}
		values[n] = t.aggregate.Prepare(v, rows, bad)
	}
	return values
}

// rowsByKey lists the rows of each key that has a target. No list is nil.
func (d *denormalising) rowsByKey(keys *row.Vector) [][]int32 {
	rowsOf := make([][]int32, d.keys.Len())
	for n := range rowsOf {
		rowsOf[n] = make([]int32, 0, keys.Len()/len(rowsOf))
	}
	for i := range keys.Len() {
		if n := d.keys.Find(keys.Text(i)); n != hashtable.Missing && keys.Text(i) != "" {
			rowsOf[n] = append(rowsOf[n], int32(i))
		}
	}
	return rowsOf
}

func (t *target) withNulls(v *row.Vector) *row.Vector {
	if t.nullIf == "" {
		return v
	}
	texts, rows := t.text.Format(v), make([]int32, v.Len())
	for i := range rows {
		if rows[i] = int32(i); strings.EqualFold(texts.Text(i), t.nullIf) {
			rows[i] = -1
		}
	}
	return v.Take(rows)
}
