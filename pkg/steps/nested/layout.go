package nested

import (
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// listedField is a field that a step expects from outside.
type listedField struct {
	Name      string   `kettle:"name"`                   // name of the field
	Type      row.Type `kettle:"type"`                   // its type
	Length    int      `kettle:"length" default:"-1"`    // length; -1 for none
	Precision int      `kettle:"precision" default:"-1"` // decimals; -1 for none
}

func fieldsOf(listed []listedField) row.Fields {
	var fields row.Fields
	for _, f := range listed {
		if spec := (trans.FieldSpec{Name: f.Name, Type: f.Type, Length: f.Length, Precision: f.Precision}); f.Name != "" {
			fields = fields.With(spec.Field())
		}
	}
	return fields
}

// decoded gives the fields as they are once their values have been read, with no claim to an order.
func decoded(fields row.Fields) row.Fields {
	plain := make(row.Fields, len(fields))
	for n, f := range fields {
		f.Lazy, f.SortRank = false, 0
		plain[n] = f
	}
	return plain
}

// adapter changes a batch from one layout to another.
type adapter func(row.Batch) (row.Batch, error)

// columnsByName gives the column that has each field wanted. Where the names differ and the number does not, as when the
// user has typed names of their own, the columns stay in place.
func columnsByName(given, wanted row.Fields) ([]int, error) {
	columns := make([]int, len(wanted))
	for n, f := range wanted {
		if columns[n] = given.Index(f.Name); columns[n] >= 0 {
			continue
		}
		if len(given) == len(wanted) {
			return columnsInPlace(given, wanted)
		}
		return nil, fmt.Errorf("the rows that came back have no field %q (they have: %s)", f.Name, strings.Join(given.Names(), ", "))
	}
	return columns, nil
}

func columnsInPlace(given, wanted row.Fields) ([]int, error) {
	if len(given) < len(wanted) {
		return nil, fmt.Errorf("the step lists %d fields, and the rows that came back have %d (%s)",
			len(wanted), len(given), strings.Join(given.Names(), ", "))
	}
	columns := make([]int, len(wanted))
	for n := range columns {
		columns[n] = n
	}
	return columns, nil
}

// fit gives the adapter from the fields that a child turns out to have to those that the step declared.
func fit(rules *row.Rules, given, wanted row.Fields, match func(given, wanted row.Fields) ([]int, error)) (adapter, error) {
	if len(wanted) == 0 && len(given) > 0 {
		return nil, fmt.Errorf("the fields that come back cannot be told before the run: list them in the step (%s)",
			strings.Join(given.Names(), ", "))
	}
	columns, err := match(given, wanted)
	if err != nil {
		return nil, err
	}
	picked := make(row.Fields, len(wanted))
	converters := make([]row.Converter, len(wanted))
	for n, to := range wanted {
		from := given[columns[n]]
		switch picked[n] = from; {
		case to.Lazy && (!from.Lazy || from.Type != to.Type || *from.ReadAs != *to.ReadAs):
			return nil, fmt.Errorf("field %q is not read as it was when the run began", to.Name)
		case from.Type != to.Type:
			if converters[n], err = rules.Converter(from, to.Type); err != nil {
				return nil, fmt.Errorf("field %q: %w", to.Name, err)
			}
		}
	}
	decode := trans.Decoding(rules, picked, wanted)
	return func(b row.Batch) (_ row.Batch, err error) {
		if b = b.Pick(columns); decode != nil {
			if b, err = decode(b); err != nil {
				return b, err
			}
		}
		var bad row.Faults
		for n, convert := range converters {
			if convert != nil {
				b.Columns[n] = convert(b.Columns[n], &bad)
			}
		}
		if len(bad) > 0 {
			return b, engine.RowError(b, bad.First())
		}
		return b, nil
	}, nil
}
