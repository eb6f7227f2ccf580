package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/gooseneck/gooseneck/internal/capture"
	"github.com/gooseneck/gooseneck/internal/console"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

const defaultPreviewRows = 20

var errEnoughRows = errors.New("the preview has its rows")

// preview runs the steps up to one, and prints the first rows that it sends.
func (s *session) preview(ctx context.Context, t *trans.Transformation, call run.Call) int {
	plan, err := t.Plan(call, trans.Options{Until: s.options.Preview, ReadOnly: true, Context: ctx})
	if err != nil {
		return s.failf(failedStatus(err), "%v", err)
	}
	step := plan.Planned[len(plan.Planned)-1]
	wanted := cmp.Or(s.options.PreviewRows, defaultPreviewRows)
	table, err := s.newRowTable(step.Fields())
	if err != nil {
		return s.failf(statusFailed, "%v", step.Wrap(err))
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var mu sync.Mutex
	capture.Tap(step, s.rules(), func(b row.Batch) error {
		mu.Lock()
		defer mu.Unlock()
		table.add(b.Slice(0, min(b.Len, wanted-len(table.rows))))
		if len(table.rows) == wanted {
			stop(errEnoughRows)
		}
		return nil
	})
	if _, err := plan.Run(ctx); err != nil && !errors.Is(err, errEnoughRows) {
		return failedStatus(err)
	}
	count := fmt.Sprintf("(all rows: %d)", len(table.rows))
	if len(table.rows) == wanted {
		count = fmt.Sprintf("(first rows: %d)", wanted)
	}
	s.print(append(console.Table(table.columns, table.rows), count)...)
	return statusOK
}

// rowTable holds rows as text, each value in the format of its field.
type rowTable struct {
	columns []console.Column
	formats []row.Formatter
	mask    func(string) string
	rows    [][]string
}

func (s *session) newRowTable(fields row.Fields) (*rowTable, error) {
	table := &rowTable{mask: s.log.Secrets().Mask}
	for _, f := range fields {
		format, err := s.rules().Formatter(f)
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", f.Name, err)
		}
		table.columns = append(table.columns, console.Column{Title: f.Name, Right: f.Type.IsNumeric()})
		table.formats = append(table.formats, format)
	}
	return table, nil
}

func (t *rowTable) add(b row.Batch) {
	for i := range b.Len {
		cells := make([]string, len(t.formats))
		for n, column := range b.Columns {
			cells[n] = "<null>"
			if !column.IsNull(i) {
				cells[n] = t.mask(string(t.formats[n](nil, column, i)))
			}
		}
		t.rows = append(t.rows, cells)
	}
}
