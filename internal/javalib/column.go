package javalib

import (
	"strconv"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// FromColumn gives a value of a query as JDBC's getObject does, where [FromField] gives it as Kettle holds it.
func FromColumn(f row.Field, v row.Value) Value {
	const mostExactDigits = 15
	switch {
	case !v.Valid:
	case f.Type == row.Date:
		return Ref(&Date{Millis: v.Int, class: sqlDate})
	case f.Type == row.Number && f.Precision > 0 && f.Length > f.Precision && f.Length <= mostExactDigits:
		// The column is a short decimal, whose scale shows in its text.
		if d, _, err := apd.NewFromString(strconv.FormatFloat(v.Float, 'f', f.Precision, 64)); err == nil {
			return Ref(d)
		}
	}
	return FromField(f.Type, v)
}
