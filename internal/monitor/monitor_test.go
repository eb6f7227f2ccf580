package monitor

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gooseneck/gooseneck/internal/browsertest"
	"github.com/gooseneck/gooseneck/internal/drawing"
	"github.com/gooseneck/gooseneck/pkg/engine"
	_ "github.com/gooseneck/gooseneck/pkg/entries"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	_ "github.com/gooseneck/gooseneck/pkg/steps"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// gate is a step that passes its rows on, and then keeps running until the test tells it how to end.
type gate struct{}

func (*gate) Plan(p *trans.Planner) (engine.Operator, error) {
	passOn, outcome := p.PassOn(), *run.Shared[chan error](p.Env, "gate")
	return func(t *engine.Task) error {
		if err := passOn(t); err != nil {
			return err
		}
		select {
		case err := <-outcome:
			return err
		case <-t.Context().Done():
			return t.Context().Err()
		}
	}, nil
}

func init() { trans.Register[gate]("Gate", "Gate") }

func listen(t *testing.T) *Monitor {
	secrets := new(runlog.Secrets)
	secrets.Add("hunter2")
	m, err := Listen(t.Context(), 0, secrets)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = m.server.Close() })
	return m
}

// start runs the job, and gives the function that lets its gate end with an outcome and waits for the job.
func start(t *testing.T, m *Monitor) (finish func(outcome error)) {
	global, err := variables.Root(variables.Options{Getenv: func(name string) string { return map[string]string{"KETTLE_HOME": t.TempDir()}[name] }})
	if err != nil {
		t.Fatal(err)
	}
	env, outcomes := run.NewEnv(global), make(chan error, 1)
	env.Watchers, *run.Shared[chan error](env, "gate") = []run.Watcher{m.Watch}, outcomes
	path, err := env.Files.Resolve("testdata/nightly.kjb")
	if err != nil {
		t.Fatal(err)
	}
	j, err := job.Load(env, run.Source{Path: path})
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() {
		if _, err := j.Run(t.Context(), env.Call(runlog.Discard())); err != nil && !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	})
	t.Cleanup(running.Wait)
	return func(outcome error) {
		outcomes <- outcome
		running.Wait()
	}
}

func TestThePageFollowsARunIntoItsChildAndOutlivesIt(t *testing.T) {
	m := listen(t)
	finish := start(t, m)
	page := browsertest.Open(t, m.URL())
	page.Await(`.node[data-status="running"]`, "Load orders")
	page.Await(".note", "with *** <img src=x")
	page.Await(`.node[data-status="waiting"]`, "Give up")
	page.Screenshot("job")

	page.Click(`.node[data-status="running"] .node-open`)
	page.Await(`.node[data-status="running"]`, "Check stock100K rows · ")
	page.Await(`.node[data-status="succeeded"]`, "×2<b>Old</b>20K rows")
	if got := page.Texts(".hop-label"); !slices.Equal(got, []string{"true", "false", "errors"}) {
		t.Errorf("the hops say %q", got)
	}
	page.Click(`.node[data-id="2"] .node-tile`)
	page.Await("tr.selected", "Recent?FilterRowsSucceeded–120,000120,000")
	page.Screenshot("transformation")
	page.Click("tbody tr:first-child")
	page.Await(".node.selected", "Read orders")

	finish(errors.New("hunter2 was refused"))
	m.end()
	page.Await("#connection", "The run has ended")
	m.Close()
	page.Await("#error", `step "Check stock": *** was refused`)
	page.Await(`.node[data-status="failed"]`, "Check stock")
	page.Await(`.node[data-status="stopped"]`, "Keep")
	page.Screenshot("failed")
	page.Click("#trail a")
	page.Await(`.node[data-status="failed"]`, "Give up")
	page.Await("#status", "Failed")
	page.Await(`.hop.taken[data-kind="failure"]`, "✕")
}

func TestARepeatedRunTakesThePlaceOfTheLast(t *testing.T) {
	m := listen(t)
	for range 3 {
		start(t, m)(nil)
	}
	files := m.snapshot("0.0").Files
	if len(files) != 2 || files[0].Runs != 3 || files[0].Graph != nil || files[1].Status != drawing.Succeeded {
		t.Fatalf("got %+v", files)
	}
	if id, _ := files[1].Graph.Find("Keep", 0); files[1].States[id].Counts.Read != 100_000 {
		t.Errorf("got %+v", files[1].States[id].Counts)
	}
}

func TestALoopKeepsOnlyWhatRunsAndItsLastRound(t *testing.T) {
	top := &file{monitor: new(Monitor), id: "0"}
	top.adopt(&file{span: begin(), runs: 1})
	for range 2 * maxFiles {
		round := &file{monitor: top.monitor, span: begin(), runs: 1}
		top.adopt(round)
		round.adopt(&file{span: begin()})
		round.end(run.Result{OK: true})
	}
	if last := top.children[1]; top.descendants() != 3 || top.monitor.files != 3 || last.id != "0.1" || last.runs != 2*maxFiles {
		t.Errorf("%d files are kept and %d counted; the last is %+v", top.descendants(), top.monitor.files, last)
	}
}

func TestAFilePastThoseThatAreListedHasNoID(t *testing.T) {
	top := &file{monitor: new(Monitor), id: "0"}
	for n := range maxFiles + 1 {
		child := &file{span: begin()}
		if top.adopt(child); (child.id == "") != (n == maxFiles) || len(top.children) > maxFiles {
			t.Fatalf("file %d has the id %q", n, child.id)
		}
	}
}

func TestOnlyReadingUnderALoopbackNameIsServed(t *testing.T) {
	m := listen(t)
	start(t, m)(nil)
	for _, c := range []struct {
		method, host string
		want         int
	}{
		{http.MethodGet, m.address.String(), http.StatusOK},
		{http.MethodGet, "LocalHost:9", http.StatusOK},
		{http.MethodGet, "127.0.0.1.example.com", http.StatusForbidden},
		{http.MethodPost, "localhost", http.StatusMethodNotAllowed},
	} {
		request, err := http.NewRequestWithContext(t.Context(), c.method, m.URL()+"state?file=0", nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Host = c.host
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if response.StatusCode != c.want || response.Header.Get("Content-Security-Policy") != drawing.Policy ||
			strings.Contains(string(body), "Nightly") != (c.want == http.StatusOK) || strings.Contains(string(body), "hunter2") {
			t.Errorf("%+v: %s %v %s", c, response.Status, response.Header, body)
		}
	}
}
