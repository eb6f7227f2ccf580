package formula

import (
	"errors"
	"fmt"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/compiled"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// MaxText is the most bytes that a function may build up for one value.
const MaxText = 16 << 20

// maxColumnText keeps the text of a batch within what a vector can address.
const maxColumnText = 1 << 30

// errNotAvailable makes a row null without failing it.
var errNotAvailable = errors.New("the value is not available")

var errTextTooLong = errors.New("the text would be too long")

// signature is the kinds to which a function's arguments are converted.
type signature struct {
	kinds       []kind
	least, most int
}

func takes(kinds ...kind) signature { return signature{kinds, len(kinds), len(kinds)} }

// optional lets the last n arguments be left out.
func (s signature) optional(n int) signature { s.least -= n; return s }

// repeated lets any number of the last argument follow.
func (s signature) repeated() signature { s.most = unlimited; return s }

// ignoringMore drops surplus arguments, as Kettle does for some functions.
func (f function) ignoringMore() function {
	return function{f.least, unlimited, func(c *compiler, args []*expr) *expr { return f.build(c, args[:min(len(args), f.most)]) }}
}

// of applies a function that needs nothing from the compiler.
func (f function) of(args ...*expr) *expr { return f.build(nil, args) }

// composed is a function that is built out of others.
func composed(least, most int, build func(args ...*expr) *expr) function {
	return function{least, most, func(_ *compiler, args []*expr) *expr { return build(args...) }}
}

// arguments is those of one row, none of them null.
type arguments struct {
	columns  []values
	row      int
	calendar *calendar.Calendar

	nulls  row.NullSet
	result values

	compiled               compiled.Cache
	patternSource, pattern string // see wildcards
}

func (a *arguments) has(n int) bool             { return n < len(a.columns) }
func (a *arguments) text(n int) string          { return a.columns[n].Text(a.row) }
func (a *arguments) int(n int) int64            { return a.columns[n].Ints()[a.row] }
func (a *arguments) float(n int) float64        { return a.columns[n].Floats()[a.row] }
func (a *arguments) decimal(n int) *apd.Decimal { return &a.columns[n].Decimals()[a.row] }

func (a *arguments) intOr(n int, usual int64) int64 {
	if a.has(n) {
		return a.int(n)
	}
	return usual
}

func (a *arguments) textOr(n int, usual string) string {
	if a.has(n) {
		return a.text(n)
	}
	return usual
}

// count gives a position or a length, which is 1 if it is left out.
func (a *arguments) count(n int, least int64) (int, error) {
	count := a.intOr(n, 1)
	if count < least {
		return 0, fmt.Errorf("a position or length is %d, and must be at least %d", count, least)
	}
	return int(min(count, maxColumnText)), nil
}

// next moves to row i, and reports whether all arguments have a value there. If not, the first that lacks one counts.
func (a *arguments) next(i int) bool {
	if a.row = i; !a.nulls.Has(i) {
		return true
	}
	for n := range a.columns {
		if column := &a.columns[n]; column.IsNull(i) {
			a.result.blame(i, column.cause(i), column.Len())
			break
		}
	}
	return false
}

func (a *arguments) fail(err error, rows int) {
	if a.nulls.Set(a.row); !errors.Is(err, errNotAvailable) {
		a.result.blame(a.row, err, rows)
	}
}

// strict is a function that has no value where an argument has none.
func strict(result kind, s signature, fill func(a *arguments, rows int) *row.Vector) function {
	return composed(s.least, s.most, func(args ...*expr) *expr {
		operands := make([]*expr, len(args))
		for n, arg := range args {
			operands[n] = arg.as(s.kinds[min(n, len(s.kinds)-1)])
		}
		return derive(result, func(f frame) values {
			a := &arguments{columns: make([]values, len(operands)), calendar: calendar.In(nil), nulls: row.NoNulls(f.Len)}
			vectors := make([]*row.Vector, len(operands))
			for n, operand := range operands {
				a.columns[n] = operand.eval(f)
				vectors[n] = a.columns[n].Vector
			}
			if len(vectors) > 0 {
				a.nulls = row.NullsOf(vectors[0], vectors[1:]...)
			}
			a.result.Vector = fill(a, f.Len)
			return a.result
		}, operands...)
	})
}

func eachRow[T any](a *arguments, rows int, compute func(*arguments) (T, error)) []T {
	results := make([]T, rows)
	for i := range results {
		if !a.next(i) {
			continue
		}
		if result, err := compute(a); err != nil {
			a.fail(err, rows)
		} else {
			results[i] = result
		}
	}
	return results
}

// givesInt is a function whose result is an integer, an instant or a logical value.
func givesInt(result kind, s signature, compute func(*arguments) (int64, error)) function {
	return strict(result, s, func(a *arguments, rows int) *row.Vector {
		results := eachRow(a, rows, compute)
		return row.Ints(result.fieldType(), results, a.nulls.Marks())
	})
}

func givesLogical(s signature, test func(*arguments) bool) function {
	return givesInt(logical, s, func(a *arguments) (int64, error) { return row.Bool(test(a)).Int, nil })
}

func givesDouble(s signature, compute func(*arguments) (float64, error)) function {
	return strict(double, s, func(a *arguments, rows int) *row.Vector {
		results := eachRow(a, rows, compute)
		return row.Floats(results, a.nulls.Marks())
	})
}

func givesDecimal(s signature, compute func(result *apd.Decimal, a *arguments) error) function {
	return strict(decimal, s, func(a *arguments, rows int) *row.Vector {
		results := make([]apd.Decimal, rows)
		for i := range results {
			if !a.next(i) {
				continue
			}
			if err := arith.Settle(&results[i], compute(&results[i], a)); err != nil {
				a.fail(err, rows)
			}
		}
		return row.Decimals(results, a.nulls.Marks())
	})
}

// appender appends the text of a row to dst.
type appender func(dst []byte, a *arguments) ([]byte, error)

func givesText(s signature, compute appender) function { return appending(text, s, compute) }

func appending(result kind, s signature, compute appender) function {
	return strict(result, s, func(a *arguments, rows int) *row.Vector {
		buffer, spans := make([]byte, 0, 16*rows), make([]row.Span, rows)
		for i := range spans {
			if !a.next(i) {
				continue
			}
			longer, err := compute(buffer, a)
			if err == nil && len(longer) > maxColumnText {
				err = errTextTooLong
			}
			if err != nil {
				a.fail(err, rows)
				continue
			}
			spans[i], buffer = row.Span{Start: uint32(len(buffer)), End: uint32(len(longer))}, longer
		}
		return row.Texts(row.String, row.Freeze(buffer), spans, a.nulls.Marks())
	})
}

// givesPart is a function whose result is a part of its first argument, which it does not copy.
func givesPart(s signature, bounds func(s string, a *arguments) (start, end int, err error)) function {
	return strict(text, s, func(a *arguments, rows int) *row.Vector {
		source, spans := a.columns[0].Spans()
		parts := eachRow(a, rows, func(a *arguments) (row.Span, error) {
			span := spans[a.row]
			start, end, err := bounds(source[span.Start:span.End], a)
			return row.Span{Start: span.Start + uint32(start), End: span.Start + uint32(end)}, err
		})
		return row.Texts(row.String, source, parts, a.nulls.Marks())
	})
}
