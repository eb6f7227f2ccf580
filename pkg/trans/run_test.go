package trans_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

type steps = map[string]trans.Step

// graphXML spells hops such as "A>B B>C" as a transformation; extra holds more XML for some steps.
func graphXML(hops string, extra map[string]string) string {
	var order, elements strings.Builder
	var names []string
	for hop := range strings.FieldsSeq(hops) {
		from, to, _ := strings.Cut(hop, ">")
		fmt.Fprintf(&order, "<hop><from>%s</from><to>%s</to></hop>", from, to)
		for _, name := range []string{from, to} {
			if !slices.Contains(names, name) {
				names = append(names, name)
				fmt.Fprintf(&elements, "\n<step><name>%s</name>%s</step>", name, extra[name])
			}
		}
	}
	return "<order>" + order.String() + "</order>" + elements.String() + extra[""]
}

func newCall(options engine.Options) run.Call {
	env := run.NewEnv(variables.New())
	env.Engine = options
	return env.Call(runlog.Discard())
}

func inEveryMode(t *testing.T, test func(t *testing.T, call run.Call)) {
	t.Helper()
	for _, mode := range steptest.Modes() {
		t.Run(mode.Name, func(t *testing.T) { test(t, newCall(mode.Options())) })
	}
}

// counting sends the numbers from 1 to n.
func counting(n int) trans.Step {
	values := make([]int64, n)
	for i := range values {
		values[i] = int64(i + 1)
	}
	return steptest.Source(row.Fields{row.NewField("n", row.Integer)}, row.Batch{Columns: []*row.Vector{row.Ints(row.Integer, values, nil)}, Len: n})
}

func operating(operate func(in *trans.Input, t *engine.Task) error) trans.Step {
	return trans.StepFunc(func(p *trans.Planner) (engine.Operator, error) {
		in := p.Input()
		return func(t *engine.Task) error { return operate(in, t) }, nil
	})
}

// received collects the first column of the rows that reach each copy of some steps.
type received struct {
	mutex  sync.Mutex
	byCopy map[string][]int64
}

func (r *received) step() trans.Step {
	r.byCopy = map[string][]int64{}
	return operating(func(in *trans.Input, t *engine.Task) error {
		return in.Each(func(b row.Batch) error {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			name := fmt.Sprint(t.Step, t.Copy)
			r.byCopy[name] = append(r.byCopy[name], b.Columns[0].Ints()...)
			return nil
		})
	})
}

func TestRowsAreDealtCopiedAndPartitioned(t *testing.T) {
	const partitioned = `<partitioning><method>ModPartitioner</method><schema_name>two</schema_name><field_name>n</field_name></partitioning>`
	const schema = `<info><partitionschemas><partitionschema><name>two</name><partition><id>a</id></partition><partition><id>b</id></partition>
		</partitionschema></partitionschemas></info>`
	for want, extra := range map[string]map[string]string{
		"map[B0:[2 5] B1:[3] C0:[1 4]]":           {"B": "<copies>2</copies>"},
		"map[B0:[1 2 3 4 5] C0:[1 2 3 4 5]]":      {"A": "<distribute>N</distribute>"},
		"map[B0:[2 4] B1:[1 3 5] C0:[1 2 3 4 5]]": {"B": partitioned, "": schema},
	} {
		inEveryMode(t, func(t *testing.T, call run.Call) {
			var got received
			sink := got.step()
			if _, err := steptest.RunXML(call, graphXML("A>C A>B", extra), steps{"A": counting(5), "B": sink, "C": sink}); err != nil {
				t.Fatal(err)
			}
			if fmt.Sprint(got.byCopy) != want {
				t.Errorf("got %v, want %s", got.byCopy, want)
			}
		})
	}
}

// rejectingOdd rejects the odd numbers above 1.
var rejectingOdd = trans.StepFunc(func(p *trans.Planner) (engine.Operator, error) {
	e := p.Edit()
	n := e.Column("n")
	e.Replace(n, n.Field, func(b row.Batch, bad *row.Faults) *row.Vector {
		for i, value := range n.In(b).Ints() {
			if value%2 == 1 && value > 2 {
				bad.Add(i, "n", fmt.Errorf("%d is odd", value))
			}
		}
		return n.In(b)
	})
	return e.Operator(), nil
})

func TestErrorHopsAndTheirLimits(t *testing.T) {
	for limits, want := range map[string]string{
		"":                           "map[Bad0:[3 5 7] Good0:[1 2 4 6 8]]",
		"<max_errors>3</max_errors>": "map[Bad0:[3 5 7] Good0:[1 2 4 6 8]]",
		"<max_errors>2</max_errors>": `3 rows were rejected, and the error handling allows 2; the last was row 7, field "n": 7 is odd`,
		"<max_pct_errors>33</max_pct_errors><min_pct_rows>4</min_pct_rows>": "2 of 5 rows (40%) were rejected",
		"<target_step>Elsewhere</target_step>":                              `test.ktr:3: step "B": row 3, field "n": 3 is odd`,
	} {
		handling := `<step_error_handling><error><source_step>B</source_step>` + limits +
			`<target_step>Bad</target_step><is_enabled>Y</is_enabled></error></step_error_handling>`
		inEveryMode(t, func(t *testing.T, call run.Call) {
			var got received
			sink := got.step()
			_, err := steptest.RunXML(call, graphXML("A>B B>Good B>Bad", map[string]string{"": handling}),
				steps{"A": counting(8), "B": rejectingOdd, "Good": sink, "Bad": sink})
			if err == nil && fmt.Sprint(got.byCopy) != want || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("got %v and %v, want %s", got.byCopy, err, want)
			}
		})
	}
}

func TestAStreamThatSplitsAndMeetsAgainDoesNotDeadlock(t *testing.T) {
	pass := operating(func(in *trans.Input, _ *engine.Task) error {
		return in.Parallel(func(b row.Batch, out *engine.Output) error { return out.Send(b) })
	})
	oneThenOther := trans.StepFunc(func(p *trans.Planner) (engine.Operator, error) {
		first, second := p.InputFrom("B"), p.InputFrom("A")
		p.Output(first.Fields())
		return func(t *engine.Task) error { return errors.Join(first.Each(t.Send), second.Each(t.Send)) }, nil
	})
	inEveryMode(t, func(t *testing.T, call run.Call) {
		var got received
		_, err := steptest.RunXML(call, graphXML("A>B A>C B>C C>D", map[string]string{"A": "<distribute>N</distribute>"}),
			steps{"A": counting(500), "B": pass, "C": oneThenOther, "D": got.step()})
		rows := got.byCopy["D0"]
		if err != nil || len(rows) != 1000 || !slices.IsSorted(rows[:500]) || !slices.Equal(rows[:500], rows[500:]) {
			t.Errorf("got %d rows, %v", len(rows), err)
		}
	})
}

func TestAStepMayStopReadingEarly(t *testing.T) {
	limited := operating(func(in *trans.Input, _ *engine.Task) error {
		return in.Parallel(func(b row.Batch, out *engine.Output) error {
			if err := out.Send(b.Slice(0, 1)); err != nil {
				return err
			}
			return io.EOF
		})
	})
	inEveryMode(t, func(t *testing.T, call run.Call) {
		var got received
		_, err := steptest.RunXML(call, graphXML("A>B B>C", nil), steps{"A": counting(200), "B": limited, "C": got.step()})
		if err != nil || !slices.Equal(got.byCopy["C0"], []int64{1}) {
			t.Errorf("got %v, %v", got.byCopy, err)
		}
	})
}

type recordedOutput struct{ state string }

func (o *recordedOutput) Commit() error { o.state = "committed"; return nil }
func (o *recordedOutput) Discard() {
	if o.state == "" {
		o.state = "discarded"
	}
}

func TestOutputsAppearOnlyWhenTheRunSucceeds(t *testing.T) {
	for want, last := range map[string]func() error{
		"committed <nil>":                                          func() error { return nil },
		`discarded test.ktr:4: step "C": late`:                     func() error { return errors.New("late") },
		`discarded test.ktr:4: step "C": internal error: surprise`: func() error { panic("surprise") },
	} {
		var output recordedOutput
		written := make(chan struct{})
		_, err := steptest.RunXML(newCall(engine.Options{}), graphXML("A>B A>C", nil), steps{
			"A": counting(2),
			"B": operating(func(_ *trans.Input, t *engine.Task) error { t.Stage(&output); close(written); return nil }),
			"C": operating(func(*trans.Input, *engine.Task) error { <-written; return last() }),
		})
		if got := fmt.Sprint(output.state, " ", err); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCancellationEndsAnEndlessRun(t *testing.T) {
	call := newCall(engine.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	endless := operating(func(_ *trans.Input, t *engine.Task) error {
		for {
			if err := t.Send(row.Batch{Len: 1}); err != nil {
				return err
			}
		}
	})
	cancelling := operating(func(in *trans.Input, _ *engine.Task) error {
		return in.Each(func(row.Batch) error { cancel(); return nil })
	})
	loaded, err := steptest.Build(call.Env, graphXML("A>B", nil))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := loaded.Plan(call, trans.Options{Replace: steps{"A": endless, "B": cancelling}})
	if err != nil {
		t.Fatal(err)
	}
	if result, err := plan.Run(ctx); !errors.Is(err, context.Canceled) || result.OK || !result.Stopped {
		t.Errorf("got %+v, %v", result, err)
	}
}
