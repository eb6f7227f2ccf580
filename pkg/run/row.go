package run

import (
	"fmt"
	"iter"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// Row is one row of a result. The zero Row has no fields.
type Row struct {
	Fields row.Fields

	formats []row.Formatter
	batch   row.Batch
	index   int
}

// All gives the rows one by one. The rules say how their values are written as text.
func (r *Rows) All(rules *row.Rules) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		if r.Len() == 0 {
			return
		}
		formats := make([]row.Formatter, len(r.Fields))
		for n, f := range r.Fields {
			var err error
			if formats[n], err = rules.Formatter(f); err != nil {
				yield(Row{}, fmt.Errorf("field %q: %w", f.Name, err))
				return
			}
		}
		for b, err := range r.Batches() {
			if err != nil {
				yield(Row{}, err)
				return
			}
			for i := range b.Len {
				if !yield(Row{r.Fields, formats, b, i}, nil) {
					return
				}
			}
		}
	}
}

// Value gives the value in a column, counting from 0.
func (r Row) Value(column int) row.Value { return r.batch.Columns[column].Value(r.index) }

// Text gives the value in a column in its field's format. A null, or a column that the row lacks, gives "".
func (r Row) Text(column int) string {
	if column < 0 || column >= len(r.Fields) || r.batch.Columns[column].IsNull(r.index) {
		return ""
	}
	return row.Freeze(r.formats[column](nil, r.batch.Columns[column], r.index))
}

// Texts gives [Row.Text] of every column.
func (r Row) Texts() []string {
	texts := make([]string, len(r.Fields))
	for n := range texts {
		texts[n] = r.Text(n)
	}
	return texts
}

// Alone gives a set that has only this row.
func (r Row) Alone(memory *spill.Budget) (*Rows, error) {
	rows := NewRows(r.Fields, memory)
	return rows, rows.Append(r.batch.Take([]int32{int32(r.index)})) //nolint:gosec // a batch is far shorter
}
