package workbook

import (
	"bytes"
	"strconv"
	"testing"
)

func BenchmarkRead(b *testing.B) {
	rows := make([][]Cell, 50_000)
	for n := range rows {
		x := float64(n * 7919 % 100_000)
		rows[n] = []Cell{
			{Kind: Number, Number: x}, {Kind: Number, Number: x / 100}, {Kind: Date, Number: x * 864e5},
			{Kind: Text, Text: "paid"}, {Kind: Text, Text: "note " + strconv.Itoa(n)},
		}
	}
	for name, format := range map[string]Format{"xls": XLS, "xlsx": XLSX} {
		content := appended(b, format, nil, rows)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				book := must(Open(bytes.NewReader(content), int64(len(content)), Options{}))
				must(0, book.Rows(0, func(int, []Cell) error { return nil }))
				book.Close()
			}
		})
	}
}
