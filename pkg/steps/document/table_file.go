package document

import (
	"fmt"
	"io"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// tableFile is an open file that says what its fields are.
type tableFile struct {
	fields row.Fields
	read   func(rows int) (row.Batch, error) // io.EOF after the last
	close  func()
}

// tableFormat starts to read a file. What it gives closes whatever else it has opened.
type tableFormat func(path files.Path, in *files.Input) (tableFile, error)

func (format tableFormat) with(path files.Path, use func(tableFile) error) error {
	in, err := path.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	table, err := format(path, in)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	if table.close != nil {
		defer table.close()
	}
	return use(table)
}

// fieldsOf gives the fields of a file, for planning. If it cannot, that is noted.
func (format tableFormat) fieldsOf(p *trans.Planner, path files.Path) (fields row.Fields) {
	if !p.Failed() {
		p.Fail(trans.Unavailable(format.with(path, func(table tableFile) error {
			fields = table.fields
			return nil
		})))
	}
	return fields
}

// tableRows counts the rows that a step reads from its files.
type tableRows struct {
	limit, count int64
}

// each calls use with the batches of a file, and counts each afterwards. It gives io.EOF at the limit.
func (r *tableRows) each(t *engine.Task, path files.Path, table tableFile, use func(row.Batch) error) error {
	for r.limit <= 0 || r.count < r.limit {
		rows := int64(t.BatchSize())
		if r.limit > 0 {
			rows = min(rows, r.limit-r.count)
		}
		b, err := table.read(int(rows))
		if err == io.EOF { //nolint:errorlint // a wrapped one says that the file is cut short
			return nil
		} else if err != nil {
			return fmt.Errorf("cannot read %s: %w", path, err)
		}
		t.Counters.Input.Add(int64(b.Len))
		if err := use(b); err != nil {
			return err
		}
		r.count += int64(b.Len)
	}
	return io.EOF
}

// convertTable applies each converter that is not nil to its column. The faults name their rows in the file.
func convertTable(read row.Batch, converters []row.Converter, path files.Path, rowsBefore int64) (b row.Batch, bad row.Faults) {
	b = row.Batch{Len: read.Len, Columns: slices.Clone(read.Columns)}
	for n, convert := range converters {
		if convert != nil {
			b.Columns[n] = convert(b.Columns[n], &bad)
		}
	}
	for n := range bad {
		bad[n].Place = row.Place{File: fmt.Sprintf("%s row %d", path, rowsBefore+int64(bad[n].Row)+1)}
	}
	return b, bad
}

func sameFields(path files.Path, planned, found row.Fields) error {
	err := trans.SameLayout(planned, found)
	for n := 0; err == nil && n < len(found); n++ {
		if !found[n].Is(planned[n].Name) {
			err = fmt.Errorf("field %d is %q in one and %q in the other", n+1, planned[n].Name, found[n].Name)
		}
	}
	if err != nil {
		return fmt.Errorf("%s has other fields than the file that the step took its fields from: %w", path, err)
	}
	return nil
}

// countFrom gives the numbers of n rows.
func countFrom(first int64, n int) *row.Vector {
	numbers := make([]int64, n)
	for i := range numbers {
		numbers[i] = first + int64(i)
	}
	return row.Ints(row.Integer, numbers, nil)
}
