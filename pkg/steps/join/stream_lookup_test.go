package join_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func lookupSettings(values string) string {
	return "<from>B</from><lookup><key><name>k</name><field>k</field></key>" + values + "</lookup>"
}

func TestStreamLookupAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("null 0 1 2 3 4 5 6 7 8 9")), 0, 40)
		types := rapid.SampledFrom([]string{"k:Integer", "k:String"})
		mainKey, lookupKey := types.Draw(t, "main type"), types.Draw(t, "lookup type")
		entries, rows, want := lookupKey+" | v:Integer", mainKey+" | id:Integer", mainKey+" | id:Integer | v:Integer | plain:Integer"
		last := map[string]string{}
		for n, key := range keys.Draw(t, "entries") {
			value := []string{fmt.Sprint(n), fmt.Sprint(n), "null"}[n%3]
			entries += fmt.Sprintf("\n%s | %s", key, value)
			last[key] = value + " | " + value
		}
		for n, key := range keys.Draw(t, "rows") {
			found, ok := last[key]
			if !ok {
				found = "-1 | null"
			}
			rows += fmt.Sprintf("\n%s | %d", key, n)
			want += fmt.Sprintf("\n%s | %d | %s", key, n, found)
		}
		steptest.Case{
			Type:     "StreamLookup",
			Settings: lookupSettings("<value><name>v</name><default>-1</default></value><value><name>v</name><rename>plain</rename></value>"),
			Inputs:   map[string]steptest.Table{"A": steptest.Table(rows), "B": steptest.Table(entries)},
			Want:     steptest.Table(want),
		}.Check(t)
	})
}

func TestStreamLookup(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "defaults take the type of the field", Type: "StreamLookup",
		Settings: lookupSettings(`<value><name>n</name><default>7</default><type>String</type></value>
			<value><name>ok</name><type>Boolean</type></value><value><name>d</name><default>1/2/24 3:04 PM</default></value>
			<value><name>d</name><default>1900-01-01</default></value>`),
		Inputs: map[string]steptest.Table{"A": "k \n x", "B": "k | n:Integer | ok:Boolean | d:Date(yyyy-MM-dd)"},
		Want:   "k | n:Integer | ok:Boolean | d:Date | d_1:Date \n x | 7 | N | 2024-01-02 15:04:00 | 1900-01-01",
	}, steptest.Case{
		Name: "a key that does not convert", Type: "StreamLookup", Settings: lookupSettings(""),
		Inputs:  map[string]steptest.Table{"A": "k \n 1 \n 2 \n x", "B": "k:Integer \n 1 \n 2"},
		WantErr: `row 3, field "k"`,
	}, steptest.Case{
		Name: "no keys", Type: "StreamLookup", Settings: "<from>B</from>",
		Inputs: map[string]steptest.Table{"A": "k", "B": "k"}, WantErr: "no key fields",
	})
}

func TestALookupMayReadTheStreamThatItIsFedFrom(t *testing.T) {
	const count = 900
	ids := make([]int64, count)
	for i := range ids {
		ids[i] = int64(i)
	}
	fields, b := row.Fields{row.NewField("k", row.Integer)}, row.Batch{Len: count}.With(row.Ints(row.Integer, ids, nil))
	want := steptest.TableOf(fields.With(fields[0]), b.With(b.Columns[0]))
	for _, mode := range steptest.Modes() {
		meeting := "<type>StreamLookup</type>" + lookupSettings("<value><name>k</name></value>")
		if got := throughDiamond(t, mode, steptest.Source(fields, b), passingStep, passingStep, meeting, ""); got != want {
			t.Errorf("%s: the rows are %.200s", mode.Name, got)
		}
	}
}
