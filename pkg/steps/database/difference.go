package database

import (
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// difference compares fields of the stream with what a table holds.
type difference struct {
	fields   trans.Columns
	compared []comparedField
}

type comparedField struct {
	stream, stored row.Converter
	compare        row.Comparer
}

// newDifference compares each field with a column, as the column's type or, like some of Kettle's steps, as the field's.
func newDifference(rules *row.Rules, fields trans.Columns, stored row.Fields, asField bool) (*difference, error) {
	d := &difference{fields: fields, compared: make([]comparedField, len(fields))}
	for n, f := range fields {
		as, other := stored[n].Type, f.Type
		if asField {
			as, other = other, as
		}
		if as == row.Integer && other.IsNumeric() {
			as = other // or a fraction would go unnoticed
		}
		c := &d.compared[n]
		c.compare = rules.Comparer(row.NewField("", as))
		var err error
		if c.stream, err = rules.Converter(f.Field, as); err != nil {
			return nil, err
		}
		if c.stored, err = rules.Converter(stored[n], as); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// comparison is some rows of the stream and of the table, ready to be compared.
type comparison []comparedColumn

type comparedColumn struct {
	stream, stored comparedValues
	compare        row.Comparer
}

// comparedValues is a converted vector. A value that did not convert differs from all, and the database then judges it.
type comparedValues struct {
	*row.Vector
	odd map[int]bool
}

func convertForComparing(convert row.Converter, v *row.Vector) comparedValues {
	var bad row.Faults
	values := comparedValues{Vector: convert(v, &bad)}
	if len(bad) > 0 {
		values.odd = map[int]bool{}
	}
	for _, fault := range bad {
		values.odd[fault.Row] = true
	}
	return values
}

func (d *difference) between(b row.Batch, stored []*row.Vector) comparison {
	columns := make(comparison, len(d.fields))
	for n, c := range d.compared {
		columns[n] = comparedColumn{convertForComparing(c.stream, d.fields[n].In(b)), convertForComparing(c.stored, stored[n]), c.compare}
	}
	return columns
}

func (c *comparedColumn) differs(i int, other comparedValues, j int) bool {
	return c.compare(c.stream.Vector, i, other.Vector, j) != 0 || c.stream.odd[i] || other.odd[j]
}

// fromStored reports whether row i of the stream differs from row j of the table.
func (cs comparison) fromStored(i, j int) bool {
	for n := range cs {
		if cs[n].differs(i, cs[n].stored, j) {
			return true
		}
	}
	return false
}

// fromEarlier reports whether rows i and j of the stream differ.
func (cs comparison) fromEarlier(i, j int) bool {
	for n := range cs {
		if cs[n].differs(i, cs[n].stream, j) {
			return true
		}
	}
	return false
}
