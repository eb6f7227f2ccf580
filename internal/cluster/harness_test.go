//go:build unix

package cluster_test

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"

	"github.com/gooseneck/gooseneck/internal/cli"
	"github.com/gooseneck/gooseneck/internal/cluster"
	"github.com/gooseneck/gooseneck/internal/jobtest"
	"github.com/gooseneck/gooseneck/internal/server"
	"github.com/gooseneck/gooseneck/internal/servertest"
)

// accountHome is the environment variable that gives the programs a home in place of the real one.
const accountHome = "TEST_ACCOUNT_HOME"

// TestMain is also kitchen and carte, when the first argument says so.
func TestMain(m *testing.M) {
	cluster.SetAccountHome(os.Getenv(accountHome))
	switch os.Args[min(1, len(os.Args)-1)] {
	case "kitchen":
		os.Exit(cli.Main(cli.Kitchen(), os.Args[2:], cli.ThisProcess()))
	case "carte":
		os.Exit(server.Main(os.Args[2:], cli.ThisProcess()))
	}
	m.Run()
}

// shortHistories are a small part of the usual limits on a history, in the same proportion.
var shortHistories = []string{"limit.historyCount.suggestContinueAsNew=40", "limit.historyCount.error=500"}

// temporal is a server.
type temporal struct {
	address string
	client  client.Client
}

func startTemporal(t *testing.T, settings ...string) *temporal {
	port := servertest.Ports(t, 1)[0]
	s := &temporal{address: "127.0.0.1:" + port}
	args := []string{"server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port}
	for _, setting := range append([]string{"history.transferProcessorMaxPollRPS=1000", `history.workflowIdReuseMinimalInterval="0s"`}, settings...) {
		args = append(args, "--dynamic-config-value", setting)
	}
	s.client, _ = client.NewLazyClient(client.Options{HostPort: s.address, Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))})
	t.Cleanup(s.client.Close)
	servertest.Start(t, func() error {
		if err := servertest.Listening(port)(); err != nil {
			return err
		}
		_, err := s.client.WorkflowService().DescribeNamespace(t.Context(), &workflowservice.DescribeNamespaceRequest{Namespace: "default"})
		return err
	}, "temporal", args...)
	return s
}

// events gives the whole history of the job that a log names, run by run.
func (s *temporal) events(t *testing.T, log string) (runs [][]*history.HistoryEvent) {
	id := workflowID(log)
	described, err := s.client.DescribeWorkflow(t.Context(), id, "")
	must(t, err)
	for next := described.RawResponse.GetWorkflowExecutionInfo().GetFirstRunId(); next != ""; {
		var events []*history.HistoryEvent
		for all := s.client.GetWorkflowHistory(t.Context(), id, next, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); all.HasNext(); {
			e, err := all.Next()
			must(t, err)
			events, next = append(events, e), e.GetWorkflowExecutionContinuedAsNewEventAttributes().GetNewExecutionRunId()
		}
		runs = append(runs, events)
	}
	return runs
}

func (s *temporal) status(t *testing.T, log string) enums.WorkflowExecutionStatus {
	described, err := s.client.DescribeWorkflow(t.Context(), workflowID(log), "")
	must(t, err)
	return described.Status
}

func workflowID(log string) string {
	return regexp.MustCompile(`gooseneck-\d+-\d+-\w+`).FindString(log)
}

// site is a folder with a job, and a queue of its own.
type site struct {
	*testing.T
	*temporal
	dir, home string
	env       []string
}

func (s *temporal) site(t *testing.T, files map[string]string) *site {
	at := &site{t, s, t.TempDir(), t.TempDir(), nil}
	for name, content := range files {
		must(t, os.WriteFile(filepath.Join(at.dir, name), []byte(content), 0o600))
	}
	return at
}

type process struct {
	*exec.Cmd
	site    *site
	logFile string
}

func (s *site) start(dir string, args ...string) *process {
	p := &process{exec.CommandContext(s.Context(), os.Args[0], args...), s, filepath.Join(s.TempDir(), "log")}
	out, err := os.Create(p.logFile)
	must(s.T, err)
	defer out.Close()
	p.Dir, p.Stdout, p.Stderr, p.Env = dir, out, out, slices.Concat(os.Environ(), []string{"GOOSENECK_CLUSTER_KEY=that of the tests"}, s.env, []string{"KETTLE_HOME=" + s.home, accountHome + "=" + s.dir})
	must(s.T, p.Start())
	s.Cleanup(func() {
		if _ = p.Wait(); s.Failed() { // it has ended, or been killed with the test's context
			s.Logf("%v:\n%s", args, p.log())
		}
	})
	return p
}

func (s *site) worker(args ...string) *process {
	return s.start(s.TempDir(), append([]string{"carte", "-worker", "-temporal=" + s.address, "-queue=" + s.Name()}, args...)...)
}

func (s *site) local(args ...string) *process {
	return s.start(s.dir, append([]string{"kitchen"}, args...)...)
}

func (s *site) send(args ...string) *process {
	return s.local(append([]string{"-file=main.kjb", "-temporal=" + s.address, "-queue=" + s.Name()}, args...)...)
}

func (p *process) log() string {
	text, _ := os.ReadFile(p.logFile)
	return string(text)
}

// ends waits for the process, and gives its log, which has to hold some texts in order.
func (p *process) ends(status int, texts ...string) string {
	p.site.Helper()
	if err := p.Wait(); p.ProcessState.ExitCode() != status {
		p.site.Fatalf("got %v, want the status %d", err, status)
	}
	rest := p.log()
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			p.site.Fatalf("the log lacks %q", text)
		}
	}
	return p.log()
}

func (s *site) until(what string, holds func() bool) {
	s.Helper()
	for limit := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(limit) {
			s.Fatalf("gave up waiting for %s", what)
		}
	}
}

// words gives those of a file.
func (s *site) words(name string) []string {
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	if !errors.Is(err, os.ErrNotExist) {
		must(s.T, err)
	}
	return strings.Fields(string(text))
}

func (s *site) expect(name string, want ...string) {
	s.Helper()
	if got := s.words(name); !slices.Equal(got, want) {
		s.Errorf("%s has %q, want %q", name, got, want)
	}
}

// expectNumbers wants each from 1 to n once, in any order.
func (s *site) expectNumbers(name string, n int) {
	s.Helper()
	want := make([]string, n)
	for i := range want {
		want[i] = fmt.Sprint(i + 1)
	}
	if got := s.words(name); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		s.Errorf("%s has %q, want the numbers to %d", name, got, n)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const eachRow = "<exec_per_row>Y</exec_per_row><arg_from_previous>Y</arg_from_previous>"

func shell(name, script string, more ...string) string {
	return jobtest.Entry(name, "SHELL", "<insertScript>Y</insertScript><script><![CDATA["+script+"]]></script>"+strings.Join(more, ""))
}

func calls(name, file string, more ...string) string {
	kind := map[string]string{".ktr": "TRANS", ".kjb": "JOB"}[filepath.Ext(file)]
	return jobtest.Entry(name, kind, "<filename>${Internal.Entry.Current.Directory}/"+file+"</filename>"+strings.Join(more, ""))
}

func sets(name, value string) string {
	return jobtest.Entry(name, "SET_VARIABLES", "<replacevars>Y</replacevars><fields><field><variable_name>"+name+
		"</variable_name><variable_value>"+value+"</variable_value><variable_type>CURRENT_JOB</variable_type></field></fields>")
}

// chain is a transformation of steps in a row, each given as its type and settings.
func chain(steps ...[2]string) string {
	var xml, hops strings.Builder
	for n, step := range steps {
		fmt.Fprintf(&xml, "<step><name>step %d</name><type>%s</type>%s</step>", n, step[0], step[1])
		if n > 0 {
			fmt.Fprintf(&hops, "<hop><from>step %d</from><to>step %d</to><enabled>Y</enabled></hop>", n-1, n)
		}
	}
	return "<transformation><order>" + hops.String() + "</order>" + xml.String() + "</transformation>"
}

// numbers is a transformation whose result rows have the field n, from 1, and then what some steps add.
func numbers(n int, more ...[2]string) string {
	return chain(slices.Concat([][2]string{
		{"RowGenerator", fmt.Sprintf("<limit>%d</limit>", n)},
		{"Sequence", "<valuename>n</valuename><use_counter>Y</use_counter><start_at>1</start_at><increment_by>1</increment_by><max_value>999999999</max_value>"},
	}, more, [][2]string{{"RowsToResult", ""}})...)
}
