package resume_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gooseneck/gooseneck/internal/jobtest"
	"github.com/gooseneck/gooseneck/internal/resume"
	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// probe is an entry that does what the test says.
type probe struct{}

func init() { job.Register[probe]("PROBE", "Probe") }

func (*probe) Run(ctx context.Context, t *job.Turn) (bool, error) {
	return (*run.Shared[job.Work](t.Env, ""))(ctx, t)
}

func probes(names string) (xml string) {
	for name := range strings.FieldsSeq(names) {
		xml += jobtest.Entry(name, "PROBE", "")
	}
	return xml
}

var key = bytes.Repeat([]byte{7}, 32)

// attempt runs a job as a process would: with a new journal in file, or else going on with the failed one there.
func attempt(t *testing.T, file, xml string, work job.Work) (run.Result, error) {
	t.Helper()
	env := run.NewEnv(variables.New())
	*run.Shared[job.Work](env, "") = work
	root, err := settings.Parse(strings.NewReader(xml))
	path, pathErr := env.Files.Resolve("/etl/main.kjb")
	if err = errors.Join(err, pathErr); err != nil {
		t.Fatal(err)
	}
	j, err := job.Build(&run.Document{Source: run.Source{Path: path}, Label: "main.kjb", Root: root})
	if err != nil {
		t.Fatal(err)
	}
	journal, err := resume.Open(file, key)
	if errors.Is(err, os.ErrNotExist) {
		journal, err = resume.Create(file, key, resume.Header{Folder: "/etl", Parameters: []resume.Parameter{{Name: "P", Value: []byte("v")}}})
	}
	if err != nil {
		return run.Result{}, err
	}
	defer journal.Close()
	journal.Skips = func(string, bool) bool { return false }
	journal.OnLoss = func(err error) { t.Error(err) }
	journal.OnFault = journal.OnLoss
	call := env.Call(runlog.New(runlog.Options{Output: new(bytes.Buffer), Level: runlog.Basic}))
	if err := journal.Prepare(call, j, true); err != nil {
		return run.Result{}, err
	}
	return j.Run(job.WithJournal(t.Context(), journal.Top()), call)
}

// failing gives work that notes the entries that run. The named ones fail, with an error if the name has a "!".
func failing(names string, ran *[]string) job.Work {
	var mu sync.Mutex
	return func(_ context.Context, t *job.Turn) (bool, error) {
		mu.Lock()
		defer mu.Unlock()
		*ran = append(*ran, t.Entry.Name)
		if strings.Contains(names, t.Entry.Name+"!") {
			return false, errors.New("broken")
		}
		return !strings.Contains(names, t.Entry.Name), nil
	}
}

func TestWhatRunsAgain(t *testing.T) {
	entries := probes("a b c d m") + jobtest.Entry("Abort", "ABORT", "") + jobtest.Entry("Fork", "SPECIAL", "<parallel>Y</parallel>")
	for _, c := range []struct{ name, hops, fail, want string }{
		{"the entry that failed", "Start > a + b + c", "b!", "b c"},
		{"the entry that was false last", "Start > a + b + c", "b", "b c"},
		{"not what reported the failure", "Start > a + b + c, b - m > Abort", "b!", "b c"},
		{"nor if that failed too", "Start > a + b + c, b - m", "b! m!", "b c"},
		{"the test that led to Abort", "Start > a + b + c, b - m + Abort", "b", "b c"},
		{"not an answer that chose the way", "Start > a - b + c, a + d", "a b!", "b c"},
		{"not a failure that was dealt with", "Start > a - m + b + c, a + b", "a! b!", "b c"},
		{"not a path that ended on an answer", "Start > a + d, Start > b + c", "a b!", "b c"},
		{"only the branch that failed", "Start > a + Fork > b + c, Fork > d + m", "b!", "b c"},
	} {
		t.Run(c.name, func(t *testing.T) {
			file, xml := filepath.Join(t.TempDir(), "journal"), jobtest.XML(entries, strings.Split(c.hops, ",")...)
			var first, second, third []string
			for _, ran := range []*[]string{&first, &second} { // a second failure changes nothing
				if result, err := attempt(t, file, xml, failing(c.fail, ran)); err != nil || result.OK {
					t.Fatalf("%+v, %v", result, err)
				}
			}
			result, err := attempt(t, file, xml, failing("", &third))
			if got := strings.Join(third, " "); got != c.want || err != nil || !result.OK {
				t.Errorf("after %q and %q, %q ran, and not %q; %+v, %v", first, second, got, c.want, result, err)
			}
		})
	}
}

func TestChangedJob(t *testing.T) {
	for _, c := range []struct{ entries, hops, want string }{
		{probes("a b c d"), "Start > a + b + d + c", ""},
		{probes("a b") + jobtest.Entry("c", "PROBE", "<mended>Y</mended>"), "Start > a + b + c", ""},
		{probes("b c") + jobtest.Entry("a", "PROBE", "<xloc>5</xloc><added/>"), "Start > a + b + c", ""},
		{probes("b c") + jobtest.Entry("a", "PROBE", "<file>x</file>"), "Start > a + b + c", `main.kjb:4: entry "a": it has finished, and its settings have changed`},
		{probes("a b c d"), "Start > a + d + b + c", `entry "b": it ran after "a", and that hop has changed`},
		{probes("a c"), "Start > a + c", `the entry "b" has run, and the job no longer has it`},
	} {
		file := filepath.Join(t.TempDir(), "journal")
		if _, err := attempt(t, file, jobtest.XML(probes("a b c"), "Start > a + b + c"), failing("c!", new([]string))); err != nil {
			t.Fatal(err)
		}
		var ran []string
		_, err := attempt(t, file, jobtest.XML(c.entries, c.hops), failing("", &ran))
		if (err == nil) != (c.want == "") || err != nil && (!strings.Contains(err.Error(), c.want) || ran != nil) {
			t.Errorf("%s: got %v after %q, want %q", c.hops, err, ran, c.want)
		}
	}
}

const everyType = steptest.Table(`s | i:Integer | n:Number(0.00) | b:BigNumber | y:Boolean | raw:Binary
hunter2 | -9223372036854775808 | 1.5 | 123456789012345678901234567890.5 | Y | abc
null | null | null | null | null | null`)

// rich is work that leaves every kind of thing in a journal, and that fails in the second round of b if told to.
func rich(fails bool, rounds *int) job.Work {
	return func(ctx context.Context, t *job.Turn) (bool, error) {
		if t.Entry.Name == "a" {
			fields, batch := everyType.Batch()
			t.Result.Rows = run.NewRows(fields, t.Env.Engine.Memory)
			t.Result.ExitStatus, t.Result.Lines.Updated = 3, 4
			t.AddFile(t.Job.Path.Dir().Join("out 1.csv"), run.LogFile)
			t.Log.Basicf("said by a")
			return true, errors.Join(t.Result.Rows.Append(batch), t.SetVariable("PASSWORD", "hunter2\xff", run.WholeRun, variables.Script))
		}
		fields, batch := steptest.Table("n\n0\n1\n2").Batch()
		t.Previous.Rows = run.NewRows(fields, t.Env.Engine.Memory)
		if err := t.Previous.Rows.Append(batch); err != nil {
			return false, err
		}
		if ok, err := t.EachRow(ctx, func(_ context.Context, t *job.Turn, r run.Row) error {
			if *rounds++; fails && r.Text(0) == "1" {
				return errors.New("broken")
			}
			before, _ := t.Vars.Get("ROUNDS")
			return t.SetVariable("ROUNDS", before+r.Text(0), run.ThisJob, variables.Script)
		}); !ok {
			return false, err
		}
		password, _ := t.Env.Global.Get("PASSWORD")
		if done, _ := t.Vars.Get("ROUNDS"); done != "012" || password != "hunter2\xff" || !strings.Contains(t.Previous.Log.String(), "said by a") {
			return false, fmt.Errorf("rounds %q, password %q, log %q", done, password, t.Previous.Log)
		}
		return true, nil
	}
}

var richJob = jobtest.XML(probes("a b"), "Start > a + b")

func expectRich(t *testing.T, file string) {
	t.Helper()
	if data, _ := os.ReadFile(file); len(data) == 0 || bytes.Contains(data, []byte("hunter2")) {
		t.Errorf("the journal is %q", data)
	}
	var rounds int
	result, err := attempt(t, file, richJob, rich(false, &rounds))
	if err != nil || !result.OK || rounds != 2 || result.ExitStatus != 3 || result.Lines.Updated != 4 {
		t.Fatalf("%d rounds: %+v, %v\n%s", rounds, result, err, result.Log)
	}
	if got, want := jobtest.TableOf(t, result.Rows), steptest.TableOf(everyType.Batch()); got != want || result.Rows.Fields[2].Mask != "0.00" {
		t.Errorf("rows:\n%s\nwant\n%s", got, want)
	}
	if files := result.Files.All(); len(files) != 1 || files[0].Path.Base() != "out 1.csv" || files[0].Type != run.LogFile {
		t.Errorf("files: %v", files)
	}
}

func TestAllOfAResultComesBack(t *testing.T) {
	file := filepath.Join(t.TempDir(), "journal")
	if _, err := attempt(t, file, richJob, rich(true, new(int))); err != nil {
		t.Fatal(err)
	}
	expectRich(t, file)
}

func stored(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func written(t *testing.T, data []byte) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "journal")
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// The stored journals are what releases wrote, and are never made anew.
func TestFormat1Opens(t *testing.T) {
	file := written(t, stored(t, "format1.journal"))
	header, err := resume.ReadHeader(file, key)
	if err != nil || header.Folder != "/etl" || len(header.Parameters) != 1 || string(header.Parameters[0].Value) != "v" {
		t.Errorf("%+v, %v", header, err)
	}
	expectRich(t, file)
}

func TestAJournalCutAnywhereResumes(t *testing.T) {
	whole := stored(t, "format1.journal")
	for size := 0; size < len(whole); size += 7 {
		if result, err := attempt(t, written(t, whole[:size]), richJob, rich(false, new(int))); err != nil || !result.OK {
			t.Fatalf("cut at %d: %v\n%s", size, err, result.Log)
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	data := stored(t, "format1.journal")
	data[len(data)-20] ^= 1
	if _, err := resume.Open(written(t, data), key); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(stored(f, "format1.journal"))
	file := filepath.Join(f.TempDir(), "journal") // a folder for each input would take most of the time
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(file, data, 0o600); err != nil {
			t.Fatal(err)
		}
		defer os.Remove(file)
		if journal, err := resume.Open(file, key); err == nil {
			journal.Close()
		}
		if left, _ := os.ReadFile(file); !bytes.HasPrefix(data, left) {
			t.Error("opening the journal changed more than its end")
		}
	})
}
