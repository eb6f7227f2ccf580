package order_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/row"
	_ "github.com/gooseneck/gooseneck/pkg/steps/order"
)

// The model's rows hold, for each column, an index into its cells, which are listed in rising order.
var columns = []struct {
	header string
	cells  []string
}{
	{"i:Integer", []string{"null", "-9223372036854775808", "-1", "0", "255", "256"}},
	{"s", []string{"null", `"a"`, `"a\x00"`, `"ab"`, `"` + strings.Repeat("b", 200) + `"`, `"é"`, `"😀"`, `"\uffee"`}},
	{"x:Number", []string{"null", "-Inf", "-0.5", "0", "1e300", "NaN"}},
	{"big:BigNumber", []string{"null", "-10", "-9.5", "0", "0.001", "123456789012345678901234567890"}},
	{"at:Timestamp", []string{"null", "1960-01-01", "2024-01-01 00:00:00.000000001", "2024-01-01 00:00:00.001"}},
	{"ok:Boolean", []string{"null", "N", "Y"}},
	{"day:Date", []string{"null", "1969-12-31", "2024-02-29"}},
}

type modelRow []int

func drawRows(t *rapid.T) []modelRow {
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) (r modelRow) {
		for _, c := range columns {
			r = append(r, rapid.IntRange(0, len(c.cells)-1).Draw(t, c.header))
		}
		return r
	}), 0, 40).Draw(t, "rows")
}

func drawKeys(t *rapid.T) []int {
	return rapid.SliceOfNDistinct(rapid.IntRange(0, len(columns)-1), 1, 3, rapid.ID).Draw(t, "keys")
}

func nameOf(column int) string {
	name, _, _ := strings.Cut(columns[column].header, ":")
	return name
}

// tableOf writes the rows, with a column of counts if there are any.
func tableOf(rows []modelRow, counts []int) steptest.Table {
	var header []string
	for _, c := range columns {
		header = append(header, c.header)
	}
	if counts != nil {
		header = append(header, "n:Integer")
	}
	lines := []string{strings.Join(header, "|")}
	for n, r := range rows {
		var cells []string
		for c, i := range r {
			cells = append(cells, columns[c].cells[i])
		}
		if counts != nil {
			cells = append(cells, fmt.Sprint(counts[n]))
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return steptest.Table(strings.Join(lines, "\n"))
}

func byKeys(keys []int, ascending []bool) func(a, b modelRow) int {
	return func(a, b modelRow) (order int) {
		for n, c := range keys {
			if ascending == nil || ascending[n] {
				order = cmp.Or(order, a[c]-b[c])
			} else {
				order = cmp.Or(order, b[c]-a[c])
			}
		}
		return order
	}
}

func runsOf(rows []modelRow, keys []int) (runs [][]modelRow) {
	for n, r := range rows {
		if n == 0 || byKeys(keys, nil)(rows[n-1], r) != 0 {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], r)
	}
	return runs
}

func TestSortRowsAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, keys, unique := drawRows(t), drawKeys(t), rapid.Bool().Draw(t, "unique")
		ascending := rapid.SliceOfN(rapid.Bool(), len(keys), len(keys)).Draw(t, "ascending")
		presorted := keys[:rapid.IntRange(0, 1).Draw(t, "presorted")]
		slices.SortStableFunc(rows[:rapid.IntRange(0, len(rows)).Draw(t, "in order")], byKeys(keys, ascending))
		fields := ""
		for n, c := range keys {
			fields += fmt.Sprintf("<field><name>%s</name><ascending>%t</ascending><presorted>%t</presorted></field>",
				nameOf(c), ascending[n], n < len(presorted))
		}
		var want []modelRow
		for _, run := range runsOf(rows, presorted) {
			if slices.SortStableFunc(run, byKeys(keys, ascending)); unique {
				run = slices.CompactFunc(run, func(a, b modelRow) bool { return byKeys(keys, nil)(a, b) == 0 })
			}
			want = append(want, run...)
		}
		steptest.Case{
			Type: "SortRows", Settings: fmt.Sprintf("<unique_rows>%t</unique_rows><fields>%s</fields>", unique, fields),
			Input: tableOf(rows, nil), Want: tableOf(want, nil),
		}.Check(t)
	})
}

func TestSortRows(t *testing.T) {
	by := func(more string) string {
		return "<fields><field><name>s</name><ascending>Y</ascending>" + more + "</field></fields>"
	}
	const input = "s\nb\nB\n_\ná\nA\n\"\"\nnull"
	steptest.Run(t,
		steptest.Case{Name: "by code", Type: "SortRows", Settings: by(""), Input: input, Want: "s\n\"\"\nnull\nA\nB\n_\nb\ná"},
		steptest.Case{
			Name: "ignoring case", Type: "SortRows", Settings: by("<case_sensitive>N</case_sensitive>"),
			Input: input, Want: "s\n\"\"\nnull\n_\nA\nb\nB\ná",
		},
		steptest.Case{
			Name: "collated", Type: "SortRows", Input: input, Want: "s\n\"\"\nnull\n_\ná\nA\nb\nB",
			Settings: by("<collator_enabled>Y</collator_enabled><collator_strength>0</collator_strength>"),
		},
		steptest.Case{Name: "no keys", Type: "SortRows", Input: input, Want: input},
		steptest.Case{
			Name: "bad strength", Type: "SortRows", Settings: by("<collator_strength>4</collator_strength>"),
			Input: input, WantErr: "must be from 0 to 3",
		},
		steptest.Case{Name: "unknown field", Type: "SortRows", Settings: by(""), Input: "t", WantErr: `there is no field "s"`},
	)
}

func TestSortRowsClaimsOnlyTheOrderThatHolds(t *testing.T) {
	for presorted, rank := range map[string]int{"N": 2, "Y": 0} {
		got := steptest.Case{
			Type: "SortRows", Input: "a | b",
			Settings: `<fields><field><name>b</name><presorted>` + presorted + `</presorted></field>
				<field><name>a</name><case_sensitive>N</case_sensitive></field></fields>`,
		}.Outcome(steptest.Modes()[0])
		if a := got.Fields["Output"][0]; a.SortRank != rank || a.Order != (row.Order{Descending: true, IgnoreCase: true, Strength: 2}) {
			t.Errorf("presorted %s: the field is %+v", presorted, a)
		}
	}
}
