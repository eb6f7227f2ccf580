package flow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

const bThenA = "<head_name>B</head_name><tail_name>A</tail_name>"

func listOfSteps(names ...string) string {
	return "<steps><step><name>" + strings.Join(names, "</name></step><step><name>") + "</name></step></steps>"
}

func TestAppendAndPrioritizeStreams(t *testing.T) {
	type inputs = map[string]steptest.Table
	three := inputs{"A": numbered(1, 2), "B": numbered(3), "C": numbered(4)}
	steptest.Run(t,
		steptest.Case{Type: "Append", Settings: bThenA, Inputs: inputs{"A": numbered(1, 2), "B": numbered(3)}, Want: numbered(3, 1, 2)},
		steptest.Case{
			Name: "read under different masks", Type: "Append", Settings: bThenA,
			Inputs: inputs{"A": "d:Date(yyyyMMdd)\n2024-01-02", "B": "d:Date(dd/MM/yyyy)\n2024-03-04"}, Want: "d:Date\n2024-03-04\n2024-01-02",
		},
		steptest.Case{Type: "Append", Settings: bThenA, Inputs: inputs{"A": "n", "B": numbered()}, WantErr: "field 1 is the Integer"},
		steptest.Case{Type: "Append", Settings: bThenA, Inputs: inputs{"A": "a", "B": "b"}, WantErr: `field 1 is "b" in the rows of "B"`},
		steptest.Case{Type: "Append", Settings: bThenA, Inputs: inputs{"A": "a"}, WantErr: `it reads from "B"`},
		steptest.Case{Type: "Append", Settings: bThenA, Inputs: three, WantErr: `the rows of "C" would be lost`},
		steptest.Case{Type: "PrioritizeStreams", Settings: listOfSteps("C", "A", "B"), Inputs: three, Want: numbered(4, 1, 2, 3)},
	)
}

func TestWaitingForSteps(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Type: "StepsMetrics", Input: numbered(upTo(30)...),
		Settings: listOfSteps("Absent", "Input") + `<stepnamefield>step</stepnamefield><steplinesreadfield>read</steplinesreadfield>
			<steplineswrittentfield>written</steplineswrittentfield>`,
		Want: "step | read:Integer | written:Integer\nInput | 0 | 30",
	}, steptest.Case{
		Type: "StepsMetrics", Settings: "<steps><step><name>Absent</name><stepRequired>Y</stepRequired></step></steps>",
		WantErr: "no such step runs",
	}, steptest.Case{
		Type: "BlockUntilStepsFinish", Settings: listOfSteps("Output"), Input: numbered(), WantErr: "cannot finish before it",
	}, steptest.Case{
		Type: "BlockUntilStepsFinish", Settings: "<steps><step><name>Input</name><CopyNr>1</CopyNr></step></steps>",
		Input: numbered(), WantErr: `copy 1 of "Input"`,
	})
}

func TestStreamsThatSplitAndMeetDoNotDeadlock(t *testing.T) {
	const rows = 1500
	fields, input := numbered(upTo(rows)...).Batch()
	for _, c := range []struct {
		meeting, hops string
		times         int
	}{
		{"<type>Append</type>" + bThenA, "A>Meet B>Meet", 2},
		{"<type>PrioritizeStreams</type>" + listOfSteps("A", "B"), "A>Meet B>Meet", 2},
		{"<type>BlockUntilStepsFinish</type>" + listOfSteps("B"), "A>Meet", 1},
		{"<type>BlockUntilStepsFinish</type>" + listOfSteps("Source", "A"), "A>Meet", 1},
	} {
		xml := "<step><name>Meet</name>" + c.meeting + "</step>"
		for _, name := range []string{"Source", "A", "B", "Sink"} {
			xml += "<step><name>" + name + "</name><type>Dummy</type><distribute>N</distribute></step>"
		}
		xml += "<order>"
		for hop := range strings.FieldsSeq("Source>A Source>B Meet>Sink " + c.hops) {
			from, to, _ := strings.Cut(hop, ">")
			xml += fmt.Sprintf("<hop><from>%s</from><to>%s</to><enabled>Y</enabled></hop>", from, to)
		}
		want := numbered(slices.Repeat(upTo(rows), c.times)...)
		for _, mode := range steptest.Modes() {
			env := run.NewEnv(variables.New())
			env.Engine = mode.Options()
			var got steptest.Table
			_, err := steptest.RunXML(env.Call(runlog.Discard()), xml+"</order>", map[string]trans.Step{
				"Source": steptest.Source(fields, input),
				"Sink":   steptest.Sink(func(f row.Fields, batches []row.Batch) { got = steptest.TableOf(f, batches...) }),
			})
			if err != nil || got != steptest.TableOf(want.Batch()) {
				t.Errorf("%s, %s: the error is %v, and %d rows came", c.meeting, mode.Name, err, strings.Count(string(got), "\n"))
			}
		}
	}
}
