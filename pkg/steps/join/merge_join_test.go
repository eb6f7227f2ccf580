package join_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/join"
)

// keyedRow is a row of the models. Key 0 stands for null.
type keyedRow struct{ key, value int }

const modelKeys = 6

func (r keyedRow) String() string {
	if r.key == 0 {
		return fmt.Sprint("null|", r.value)
	}
	return fmt.Sprint(r.key, "|", r.value)
}

// drawKeyed gives rows whose values are all different.
func drawKeyed(t *rapid.T, most int) (rows []keyedRow) {
	keys := rapid.SliceOfN(rapid.IntRange(0, modelKeys-1), 0, most).Draw(t, "keys")
	if rapid.Bool().Draw(t, "in order") {
		slices.Sort(keys)
	}
	for n, key := range keys {
		rows = append(rows, keyedRow{key, n})
	}
	return rows
}

func keyedHeader(inputs ...int) string {
	var names []string
	for _, n := range inputs {
		names = append(names, fmt.Sprintf("k%d:Integer|v%d:Integer", n, n))
	}
	return strings.Join(names, "|")
}

func linesTable[T any](header string, rows []T) steptest.Table {
	for _, r := range rows {
		header += fmt.Sprint("\n", r)
	}
	return steptest.Table(header)
}

func withKey(rows []keyedRow, key int) []keyedRow {
	return slices.DeleteFunc(slices.Clone(rows), func(r keyedRow) bool { return r.key != key })
}

// partners gives the cells that an input adds to the rows of a key.
func partners(rows []keyedRow, key int, required bool) (cells []string) {
	for _, r := range withKey(rows, key) {
		cells = append(cells, r.String())
	}
	if cells == nil && !required {
		return []string{"null|null"}
	}
	return cells
}

func mergeJoinSettings(kind, left, right string) string {
	return fmt.Sprintf(`<join_type>%s</join_type><step1>A</step1><step2>B</step2>
		<keys_1><key>%s</key></keys_1><keys_2><key>%s</key></keys_2>`, kind, left, right)
}

func TestMergeJoinAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawKeyed(t, 20), drawKeyed(t, 20)
		kind := rapid.SampledFrom([]string{"INNER", "LEFT OUTER", "RIGHT OUTER", "FULL OUTER"}).Draw(t, "type")
		var want []string
		for key := range modelKeys {
			for _, left := range partners(a, key, kind == "INNER" || kind == "LEFT OUTER") {
				for _, right := range partners(b, key, kind == "INNER" || kind == "RIGHT OUTER") {
					want = append(want, left+"|"+right)
				}
			}
		}
		want = slices.DeleteFunc(want, func(line string) bool { return line == "null|null|null|null" })
		steptest.Case{
			Type: "MergeJoin", Settings: mergeJoinSettings(kind, "k0", "k1"), Want: linesTable(keyedHeader(0, 1), want),
			Inputs: map[string]steptest.Table{"A": linesTable(keyedHeader(0), a), "B": linesTable(keyedHeader(1), b)},
		}.Check(t)
	})
}

func TestMultiwayMergeJoinAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b, c := drawKeyed(t, 12), drawKeyed(t, 12), drawKeyed(t, 12)
		kind := rapid.SampledFrom([]string{"INNER", "FULL OUTER"}).Draw(t, "type")
		var want []string
		for key := range modelKeys {
			for _, third := range partners(c, key, kind == "INNER") {
				for _, second := range partners(b, key, kind == "INNER") {
					for _, first := range partners(a, key, kind == "INNER") {
						want = append(want, first+"|"+second+"|"+third)
					}
				}
			}
		}
		want = slices.DeleteFunc(want, func(line string) bool { return strings.Count(line, "null") == 6 })
		steptest.Case{
			Type: "MultiwayMergeJoin", Want: linesTable(keyedHeader(0, 1, 2), want),
			Settings: "<join_type>" + kind + `</join_type><step0>A</step0><step1>B</step1><step2>C</step2>
				<number_input>3</number_input><keys><key>k0</key><key>k1</key><key>k2</key></keys>`,
			Inputs: map[string]steptest.Table{
				"A": linesTable(keyedHeader(0), a), "B": linesTable(keyedHeader(1), b), "C": linesTable(keyedHeader(2), c),
			},
		}.Check(t)
	})
}

func TestMergeJoin(t *testing.T) {
	inner := mergeJoinSettings("INNER", "k", "k")
	steptest.Run(t, steptest.Case{
		Name: "text is read as the first key's type", Type: "MergeJoin", Settings: inner,
		Inputs: map[string]steptest.Table{"A": "k:Integer\n9\n10", "B": "k\n010\n9"},
		Want:   "k:Integer | k_1\n9 | 9\n10 | 010",
	}, steptest.Case{
		Name: "a fraction matches no Integer", Type: "MergeJoin", Settings: inner,
		Inputs: map[string]steptest.Table{"A": "k:Integer\n1\n2", "B": "k:BigNumber\n1.5\n2.0"},
		Want:   "k:Integer | k_1:BigNumber\n2 | 2",
	}, steptest.Case{
		Name: "a key that does not convert", Type: "MergeJoin", Settings: inner,
		Inputs:  map[string]steptest.Table{"A": "k:Integer\n1", "B": "k\n1\nx"},
		WantErr: `the keys of "B" must compare with those of the first input: row 2, field "k": "x"`,
	}, steptest.Case{
		Name: "too few keys", Type: "MergeJoin", Settings: strings.Replace(inner, "<keys_1>", "<keys_1><key>k</key>", 1),
		Inputs:  map[string]steptest.Table{"A": "k", "B": "k"},
		WantErr: "one input has 2 key fields and another has 1",
	})
}
