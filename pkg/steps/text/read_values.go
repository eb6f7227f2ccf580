package text

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// valueReader makes the vectors of one field from the text that was read for it.
type valueReader struct {
	row.Field
	parse row.Converter
}

// newValueReader plans a field of CSV input or Fixed input, which remembers how it was read and may stay text.
func newValueReader(p *trans.Planner, f row.Field, lazy bool) valueReader {
	format := f.Format
	f.ReadAs, f.Lazy = &format, lazy
	return valueReader{f, p.Parser(f)}
}

// read gives the field's vector. isUTF8 says that the text needs no check.
func (r *valueReader) read(text *row.Vector, start *row.Place, isUTF8 bool, bad *row.Faults) *row.Vector {
	if !isUTF8 && r.Type != row.Binary {
		text = onlyUTF8(r.Name, text.At(start), bad)
	}
	if r.Lazy {
		all, spans := text.Spans()
		if lazy := row.Texts(r.Type, all, spans, text.Nulls()); !lazy.Decoded() {
			return lazy.At(start)
		}
	}
	return r.parse(text.At(start), bad)
}

// onlyUTF8 makes a fault and a null of each value that is not UTF-8.
func onlyUTF8(field string, v *row.Vector, bad *row.Faults) *row.Vector {
	rows := make([]int32, v.Len())
	for i := range rows {
		if rows[i] = int32(i); !utf8.ValidString(v.Text(i)) {
			err := fmt.Errorf("%s is not UTF-8: set the step's encoding to that of the file, such as windows-1252", row.Quote(v.Text(i)))
			*bad = append(*bad, row.Fault{Row: i, Field: field, Place: v.Place(i), Err: err})
			rows[i] = -1
		}
	}
	return v.Take(rows)
}

// sendRead sends on the rows that were read, and rejects those with faults.
func sendRead(out *engine.Output, b row.Batch, bad row.Faults) error {
	if len(bad) == 0 {
		return out.Send(b)
	}
	bad.Sort()
	// The rows before the first fault go on even if that ends the run, as they would in batches of one.
	first := bad[0].Row
	if err := out.Send(b.Slice(0, first)); err != nil {
		return err
	}
	if err := out.Reject(b, bad); err != nil {
		return err
	}
	return out.Send(b.Take(slices.Delete(bad.SoundRows(b.Len), 0, first)))
}

// rowNumbers gives n numbers from first on.
func rowNumbers(first int64, n int) *row.Vector {
	numbers := make([]int64, n)
	for i := range numbers {
		numbers[i] = first + int64(i)
	}
	return row.Ints(row.Integer, numbers, nil)
}
