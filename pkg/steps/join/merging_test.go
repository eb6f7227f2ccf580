package join_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	_ "github.com/gooseneck/gooseneck/pkg/steps/flow"
	_ "github.com/gooseneck/gooseneck/pkg/steps/order"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// throughDiamond copies a source's rows to the steps A and B, which both feed a third, and gives what that one sends.
func throughDiamond(t *testing.T, mode steptest.Mode, source trans.Step, a, b, meeting, lastHop string) (got steptest.Table) {
	t.Helper()
	env := run.NewEnv(variables.New())
	env.Files.WorkingDir, env.Engine = t.TempDir(), mode.Options()
	_, err := steptest.RunXML(env.Call(runlog.Discard()), fmt.Sprintf(`<order>
		<hop><from>In</from><to>A</to></hop><hop><from>In</from><to>B</to></hop><hop><from>Meet</from><to>Out</to></hop>
		<hop><from>A</from><to>Meet</to></hop><hop><from>B</from><to>Meet</to>%s</hop></order>
		<step><name>In</name><distribute>N</distribute></step><step><name>Out</name></step>
		<step><name>A</name>%s</step><step><name>B</name>%s</step><step><name>Meet</name>%s</step>`, lastHop, a, b, meeting),
		map[string]trans.Step{
			"In":  source,
			"Out": steptest.Sink(func(fields row.Fields, batches []row.Batch) { got = steptest.TableOf(fields, batches...) }),
		})
	if err != nil || env.Engine.Memory.Used() != 0 {
		t.Fatalf("%s, %s: error %v, %d bytes kept", mode.Name, meeting, err, env.Engine.Memory.Used())
	}
	return got
}

const passingStep = "<type>Dummy</type>"

func sortingStep(ascending, caseSensitive bool) string {
	return fmt.Sprintf(`<type>SortRows</type><fields><field><name>k</name><ascending>%t</ascending>
		<case_sensitive>%t</case_sensitive></field></fields>`, ascending, caseSensitive)
}

func TestAStreamThatSplitsMayMeetAgain(t *testing.T) {
	const rows = 400
	keys := make([]int64, rows)
	for n := range keys {
		keys[n] = int64(n)
	}
	for meeting, want := range map[string]int{
		"<type>MergeJoin</type>" + mergeJoinSettings("INNER", "k", "k"):                                                         rows,
		"<type>MergeRows</type>" + strings.NewReplacer("k0", "k", "v0", "k").Replace(mergeRowsSettings):                         rows,
		"<type>SortedMerge</type><fields><field><name>k</name><ascending>Y</ascending></field></fields>":                        2 * rows,
		"<type>JoinRows</type><compare><condition><leftvalue>k_1</leftvalue><function>IS NULL</function></condition></compare>": 0,
	} {
		for rank := range 2 {
			f := row.NewField("k", row.Integer)
			f.SortRank = rank
			source := steptest.Source(row.Fields{f}, row.Batch{Len: rows, Columns: []*row.Vector{row.Ints(row.Integer, keys, nil)}})
			for _, b := range []string{passingStep, sortingStep(true, true)} {
				got := throughDiamond(t, steptest.Mode{BatchSize: 2, Memory: 20_000}, source, passingStep, b, meeting, "")
				if n := strings.Count(string(got), "\n"); n != want {
					t.Errorf("%s gives %d rows, want %d", meeting, n, want)
				}
			}
		}
	}
}

func TestKeysCompareAsTheFirstInputWasSorted(t *testing.T) {
	join := "<type>MergeJoin</type>" + mergeJoinSettings("INNER", "k", "k")
	merge := "<type>SortedMerge</type><fields><field><name>k</name><ascending>Y</ascending></field></fields>"
	multiway := `<type>MultiwayMergeJoin</type><join_type>INNER</join_type><number_input>2</number_input>
		<step0>A</step0><step1>B</step1><keys><key>k</key><key>k</key></keys>`
	up, down, folded := sortingStep(true, true), sortingStep(false, true), sortingStep(true, false)
	for _, c := range []struct {
		a, b, meeting, hop string
		want               steptest.Table
	}{
		{down, down, join, "", "k|k_1\nb|b\na|a\nB|B"},
		{down, up, join, "", "k|k_1\nb|b\na|a\nB|B"},
		{up, folded, join, "", "k|k_1\nB|B\na|a\nb|b"},
		{folded, folded, join, "", "k|k_1\na|a\nb|b\nb|B\nB|b\nB|B"},
		{folded, up, join, "", "k|k_1\na|a\nb|B\nb|b\nB|B\nB|b"},
		{down, down, merge, "", "k\nb\nb\na\na\nB\nB"},
		{down, up, merge, "", "k\nB\nB\na\na\nb\nb"},
		{up, up, multiway, "<enabled>N</enabled>", "k\nB\na\nb"},
	} {
		for _, mode := range steptest.Modes() {
			got := throughDiamond(t, mode, steptest.Source(steptest.Table("k\nb\na\nB").Batch()), c.a, c.b, c.meeting, c.hop)
			if got != steptest.TableOf(c.want.Batch()) {
				t.Errorf("%s: %+v gives\n%s", mode.Name, c, got)
			}
		}
	}
}
