package order_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestSortedMergeSortsAnyInput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// With every column a key, the order of equal rows does not show.
		keys := rapid.Permutation([]int{0, 1, 2, 3, 4, 5, 6}).Draw(t, "keys")
		ascending := rapid.SliceOfN(rapid.Bool(), len(keys), len(keys)).Draw(t, "ascending")
		fields := ""
		for n, c := range keys {
			fields += fmt.Sprintf("<field><name>%s</name><ascending>%t</ascending></field>", nameOf(c), ascending[n])
		}
		inputs := map[string]steptest.Table{}
		var want []modelRow
		for n := range rapid.IntRange(1, 4).Draw(t, "inputs") {
			rows := drawRows(t)
			if rapid.Bool().Draw(t, "in order") {
				slices.SortFunc(rows, byKeys(keys, ascending))
			}
			inputs[fmt.Sprint("In", n)], want = tableOf(rows, nil), append(want, rows...)
		}
		slices.SortFunc(want, byKeys(keys, ascending))
		steptest.Case{Type: "SortedMerge", Settings: "<fields>" + fields + "</fields>", Inputs: inputs, Want: tableOf(want, nil)}.Check(t)
	})
}

func TestSortedMerge(t *testing.T) {
	const settings = "<fields><field><name>k</name><ascending>Y</ascending></field></fields>"
	steptest.Run(t, steptest.Case{
		Name: "equal rows", Type: "SortedMerge", Settings: settings,
		Inputs: map[string]steptest.Table{"A": "k | from\n1 | a\n2 | a\n2 | aa", "B": "k | from\n1 | b\n1 | bb\n2 | b"},
		Want:   "k | from\n1 | b\n1 | bb\n1 | a\n2 | a\n2 | aa\n2 | b",
	}, steptest.Case{
		Name: "other layouts", Type: "SortedMerge", Settings: settings,
		Inputs:  map[string]steptest.Table{"A": "k", "B": "k:Integer"},
		WantErr: `the rows of "A" and "B" come together, and field 1 is the String "k" in one`,
	})
}
