package row_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/pkg/row"
)

func TestTakeScatteredCopiesTheText(t *testing.T) {
	const count = 50_000
	column := row.NewBuilder(row.String, count)
	for i := range count {
		column.AppendText(strings.Repeat(strconv.Itoa(i), i%7))
	}
	b, rows := row.Batch{Len: count}.With(column.Vector()), []int32{count - 1, -1, 0, 6, 40_004, 12, 12}
	got, want := b.TakeScattered(rows), b.Take(rows)
	for i := range rows {
		if got, want := got.Columns[0].Value(i), want.Columns[0].Value(i); got != want {
			t.Errorf("row %d is %v, want %v", i, got, want)
		}
	}
	if got.Size() > 1000 {
		t.Errorf("the rows keep %d bytes alive", got.Size())
	}
}
