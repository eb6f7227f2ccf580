package javascript

import (
	"fmt"
	"math"

	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/internal/javascript/plain"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// columns gathers what scripts make of one batch. The input's other columns are passed on untouched.
type columns struct {
	kept            []int32
	results, edited []*row.Builder
	types           []row.Type // of the results
	values          []row.Value
}

func (r *runner) newColumns(b row.Batch) *columns {
	made := &columns{}
	if r.wholeRows {
		return made
	}
	made.kept = make([]int32, 0, b.Len)
	for n, result := range r.Results {
		made.types = append(made.types, r.Output[result.Column].Type)
		made.results = append(made.results, row.NewBuilder(made.types[n], b.Len))
		made.results[n].GrowText(r.widths[n] * b.Len)
	}
	for _, c := range r.edited {
		made.edited = append(made.edited, row.NewBuilder(c.Type, b.Len))
	}
	return made
}

// add takes the row that the runner has just run.
func (made *columns) add(r *runner) error {
	if r.wholeRows {
		if !r.inGoja {
			if err := r.convertPlainResults(); err != nil {
				return err
			}
		}
		return r.sendResults()
	}
	if !r.inGoja {
		if made.addAsTheyAre(r.frame) {
			made.keep(r)
			return nil
		} else if err := r.convertPlainResults(); err != nil {
			return err
		}
	}
	made.values = made.values[:0]
	for n := range r.edited {
		if err := made.readInput(r, r.edited[n].Index); err != nil {
			return err
		}
	}
	for n, builder := range made.edited {
		builder.Append(made.values[n])
	}
	for n, builder := range made.results {
		builder.Append(r.results[n])
	}
	made.keep(r)
	return nil
}

func (made *columns) keep(r *runner) {
	made.kept = append(made.kept, int32(r.current))
	r.written++
}

// addAsTheyAre takes the results of a plain program, if each is null or of its field's own type, as most are.
func (made *columns) addAsTheyAre(f *plain.Frame) bool {
	for n, t := range made.types {
		switch v := f.Result(n); {
		case v.IsNullish(), t == row.String && v.IsText(), t == row.Number && v.Kind == builtin.Number:
		case (t == row.Integer && v.Kind == builtin.Number || t == row.Date && v.Kind == builtin.Date) && math.Abs(v.Num) < builtin.MaxExact:
		default:
			return false
		}
	}
	for n, builder := range made.results {
		switch v, t := f.Result(n), made.types[n]; {
		case v.IsNullish():
			builder.AppendNull()
		case t == row.String:
			builder.AppendText(v.Text)
		case t == row.Number:
			builder.AppendFloat(v.Num)
		default:
			builder.AppendInt(int64(v.Num))
		}
	}
	return true
}

func (made *columns) readInput(r *runner, column int) error {
	value, err := r.input(column)
	if err != nil {
		return &engine.BadRow{Err: fmt.Errorf("field %q: %w", r.Output[column].Name, err)}
	}
	made.values = append(made.values, value)
	return nil
}

func (made *columns) batch(r *runner) row.Batch {
	if len(made.kept) == 0 {
		return row.Batch{}
	}
	b := row.Batch{Columns: make([]*row.Vector, len(r.Output)), Len: len(made.kept)}
	copy(b.Columns, r.rows.Filter(made.kept).Columns)
	for n, builder := range made.edited {
		b.Columns[r.edited[n].Index] = builder.Vector()
	}
	for n, builder := range made.results {
		const widest = 1024
		r.widths[n] = min((len(builder.Buffer())*17/16+b.Len-1)/b.Len, widest)
		b.Columns[r.Results[n].Column] = builder.Vector()
	}
	return b
}
