package join_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

const mergeRowsSettings = `<reference>A</reference><compare>B</compare><flag_field>flag</flag_field>
	<keys><key>k0</key></keys><values><value>v0</value></values>`

func TestMergeRowsAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawKeyed(t, 20), drawKeyed(t, 20)
		var want []string
		for key := range modelKeys {
			before, after := withKey(a, key), withKey(b, key)
			for n := range max(len(before), len(after)) {
				switch {
				case n >= len(after):
					want = append(want, fmt.Sprint(before[n], "|deleted"))
				case n >= len(before):
					want = append(want, fmt.Sprint(after[n], "|new"))
				case before[n] == after[n]:
					want = append(want, fmt.Sprint(after[n], "|identical"))
				default:
					want = append(want, fmt.Sprint(after[n], "|changed"))
				}
			}
		}
		steptest.Case{
			Type: "MergeRows", Settings: mergeRowsSettings, Want: linesTable(keyedHeader(0)+"|flag", want),
			Inputs: map[string]steptest.Table{"A": linesTable(keyedHeader(0), a), "B": linesTable(keyedHeader(0), b)},
		}.Check(t)
	})
}

func TestMergeRows(t *testing.T) {
	same := map[string]steptest.Table{"A": "k0 | v0 | from\n1 | x | a", "B": "K0 | v0 | from\n1 | x | b"}
	steptest.Run(t, steptest.Case{
		Name: "an identical row is the new one", Type: "MergeRows", Settings: mergeRowsSettings, Inputs: same,
		Want: "k0 | v0 | from | flag\n1 | x | b | identical",
	}, steptest.Case{
		Name: "or else the old one", Type: "MergeRows", Settings: mergeRowsSettings, Inputs: same,
		Vars: map[string]string{"KETTLE_COMPATIBILITY_MERGE_ROWS_USE_REFERENCE_STREAM_WHEN_IDENTICAL": "Y"},
		Want: "k0 | v0 | from | flag\n1 | x | a | identical",
	}, steptest.Case{
		Name: "fields in another order", Type: "MergeRows", Settings: mergeRowsSettings,
		Inputs:  map[string]steptest.Table{"A": "k0 | v0", "B": "v0 | k0"},
		WantErr: `field 1 is "k0" in "A" and "v0" in "B"`,
	})
}
