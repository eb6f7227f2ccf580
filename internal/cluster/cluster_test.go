//go:build unix

package cluster_test

import (
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"go.temporal.io/api/enums/v1"

	"github.com/gooseneck/gooseneck/internal/jobtest"
	"github.com/gooseneck/gooseneck/internal/remote/remotetest"
	"github.com/gooseneck/gooseneck/internal/servertest"
)

type files = map[string]string

func TestThroughTemporal(t *testing.T) {
	server := startTemporal(t, shortHistories...)
	var all sync.WaitGroup // they mostly wait, and so do not take turns as parallel tests would
	for name, test := range map[string]func(*testing.T, *temporal){
		"a killed worker": killedWorker, "what a lost worker did": lostWork, "long loops": longLoops, "large rows": largeRows, "S3": throughS3,
		"queues": queues, "a signal": signalled, "a killed sender": killedSender, "retries": retries,
		"the package": travelsAsPackage, "the record": sameRecord, "workers that differ": mismatches,
		"waiting for a long loop": outlastsHistories, "no key": ownKey, "TLS": overTLS,
	} {
		all.Go(func() { t.Run(name, func(t *testing.T) { test(t, server) }) })
	}
	all.Wait()
}

// killedWorker kills the worker that holds the walker and half of the rounds in hand.
func killedWorker(t *testing.T, server *temporal) {
	s := server.site(t, files{
		"main.kjb": jobtest.XML(sets("BEFORE", "kept")+calls("rows", "rows.ktr")+
			shell("each", "echo $PPID >> started; until [ -e go ]; do kill -0 $PPID || exit; sleep 0.1; done; kill -0 $PPID && echo $1 >> done", eachRow)+
			shell("last", "echo $BEFORE >> last"), "Start > BEFORE + rows + each + last"),
		"rows.ktr": numbers(10), "run.yaml": "entries: {each: {parallel: 4}}",
	})
	first := s.worker("-maxruns=2")
	job := s.send("-config=run.yaml", "-lostafter=8s")
	s.until("the first worker", func() bool { return len(s.words("started")) >= 2 })
	second := s.worker("-maxruns=2")
	s.until("the second worker", func() bool { return slices.Contains(s.words("started"), strconv.Itoa(second.Process.Pid)) })
	must(t, first.Process.Kill())
	_ = first.Wait() // it was killed
	must(t, os.WriteFile(filepath.Join(s.dir, "go"), nil, 0o600))
	log := job.ends(0, "a worker was lost", "Starting entry [last]")
	s.expectNumbers("done", 10)
	s.expect("last", "kept")
	if n := strings.Count(log, "Starting entry [each]"); n != 1 {
		t.Errorf("the replay has logged a line again: it is there %d times", n)
	}
}

func lostWork(t *testing.T, server *temporal) {
	appends := jobtest.Entry("append", "WRITE_TO_FILE", "<filename>out</filename><appendFile>Y</appendFile><content>line\n</content>")
	s := server.site(t, files{
		"main.kjb": jobtest.XML(calls("whole", "sub.kjb", "<set_logfile>Y</set_logfile><logfile>sub.log</logfile>")+
			shell("once", "echo once >> out; kill -9 $PPID")+shell("last", "echo last >> out"), "Start > whole + once + last"),
		"sub.kjb":  jobtest.XML(appends+shell("dies", "[ -e died ] || { touch died; kill -9 $PPID; }"), "Start > append + dies"),
		"run.yaml": "entries: {once: {recovery: skip}}",
	})
	first := s.worker()
	job := s.send("-config=run.yaml", "-lostafter=8s")
	_ = first.Wait()      // the job kills it
	_ = s.worker().Wait() // and this one
	s.worker()
	job.ends(0, "does its work again", "recovery is skip")
	s.expect("out", "line", "once", "last")
}

// longLoops makes several times the events that the server allows one history.
func longLoops(t *testing.T, server *temporal) {
	const byRow = "<exec_per_row>Y</exec_per_row><parameters><parameter><name>ROW</name><stream_name>n</stream_name></parameter></parameters>"
	count := jobtest.Entry("count", "EVAL", `<script>var n = Number(parent_job.getVariable("N", "0")) + 1; parent_job.setVariable("N", "" + n); 12 > n</script>`)
	s := server.site(t, files{
		"main.kjb": jobtest.XML(count+calls("rows", "rows.ktr")+calls("each", "sub.kjb", byRow)+shell("last", "echo $N >> last"),
			"Start > count + count", "count - rows + each + last"),
		"sub.kjb": strings.Replace(jobtest.XML(shell("first", "echo $ROW >> first")+sets("OWN", "own ${ROW}")+
			shell("second", `[ "$OWN" = "own $ROW" ] && echo $ROW >> done`), "Start > first + OWN + second"),
			"<entries>", "<parameters><parameter><name>ROW</name></parameter></parameters><entries>", 1),
		"rows.ktr": numbers(40), "run.yaml": "entries: {each: {parallel: 6, timeout: 1h}}",
	})
	s.worker()
	s.worker()
	log := s.send("-config=run.yaml").ends(0)
	s.expectNumbers("first", 40)
	s.expectNumbers("done", 40)
	s.expect("last", "12")
	if runs := s.events(t, log); len(slices.Concat(runs...)) <= 500 || strings.Count(log, "Start of job execution") != 1 {
		t.Errorf("%d events in %d runs", len(slices.Concat(runs...)), len(runs))
	}
}

// outlastsHistories has branches wait for a loop that fills more than a history: one to its end, one until it is
// stopped, and one whose worker dies.
func outlastsHistories(t *testing.T, server *temporal) {
	const untilDone = "until [ -e looped ]; do sleep 0.1; done; "
	start := "<start>Y</start><parallel>Y</parallel>"
	count := jobtest.Entry("count", "EVAL", `<script>var n = Number(parent_job.getVariable("N", "0")) + 1; parent_job.setVariable("N", "" + n); 45 > n</script>`)
	s := server.site(t, files{
		"main.kjb": strings.Replace(jobtest.XML(count+shell("looped", "touch looped")+shell("waits", "echo once >> waits; "+untilDone+"echo said")+
			shell("dies", "echo once >> dies; "+untilDone+"[ -e died ] || { kill -9 $PPID; echo yes > died; }")+
			shell("stopped", "trap 'echo stopped > stopped; exit' TERM; sleep 600 & wait")+jobtest.Entry("abort", "ABORT", ""),
			"Start > waits", "Start > dies + abort", "Start > stopped", "Start > count + count", "count - looped"), "<start>Y</start>", start, 1),
		"run.yaml": "entries: {dies: {cluster: '" + t.Name() + " too'}}",
	})
	s.worker()
	s.worker("-queue=" + t.Name() + " too")
	job := s.send("-config=run.yaml", "-lostafter=6s")
	s.until("the worker to die", func() bool { return len(s.words("died")) > 0 || strings.Contains(job.log(), "Finished!") })
	s.worker("-queue=" + t.Name() + " too")
	log := job.ends(1, "(stdout) said", "does its work again", "Starting entry [abort]")
	s.expect("waits", "once")
	s.expect("dies", "once", "once")
	s.expect("stopped", "stopped")
	if runs := s.events(t, log); len(runs) < 2 {
		t.Errorf("there are %d histories", len(runs))
	}
}

// ownKey has neither side name a key, and then only the sender, as one who is not the worker's account would have to.
func ownKey(t *testing.T, server *temporal) {
	s := server.site(t, files{"main.kjb": jobtest.XML(shell("work", "echo done >> out"), "Start > work")})
	s.env = []string{"GOOSENECK_CLUSTER_KEY="}
	s.worker()
	s.home = t.TempDir()
	s.send().ends(0)
	if _, err := os.Stat(filepath.Join(s.dir, ".kettle", "cluster.key")); err != nil {
		t.Error(err)
	}
	s.send("-clusterkey=a guess").ends(1, "do not have the same key")
	s.expect("out", "done")
}

// overTLS puts a proxy that wants a client's certificate before the server, which has no TLS of its own.
func overTLS(t *testing.T, server *temporal) {
	pem := servertest.Certificate(t)
	pair, err := tls.LoadX509KeyPair(pem, pem)
	must(t, err)
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{pair}, NextProtos: []string{"h2"}, ClientAuth: tls.RequireAnyClientCert})
	must(t, err)
	defer listener.Close()
	go func() {
		for in, err := listener.Accept(); err == nil; in, err = listener.Accept() {
			if out, err := new(net.Dialer).DialContext(t.Context(), "tcp", server.address); err == nil {
				go relay(in, out)
				go relay(out, in)
			}
		}
	}()
	s := (&temporal{address: listener.Addr().String()}).site(t, files{"main.kjb": jobtest.XML(shell("work", "echo done >> out"), "Start > work")})
	s.env = []string{"TEMPORAL_TLS=true", "TEMPORAL_TLS_CLIENT_CERT_PATH=" + pem, "TEMPORAL_TLS_CLIENT_KEY_PATH=" + pem}
	s.send().ends(1, "certificate signed by unknown authority")
	s.env = append(s.env, "TEMPORAL_TLS_SERVER_CA_CERT_PATH="+pem)
	s.worker()
	s.send().ends(0)
	s.expect("out", "done")
}

func relay(from, to net.Conn) {
	_, _ = io.Copy(to, from) // it ends when either side hangs up
	_ = to.Close()
}

// largeRows sends more than a message of Temporal holds, and looks for what must not be in the history.
func largeRows(t *testing.T, server *temporal) {
	const rows, secret = 150_000, "hunter2hunter2"
	random := [2]string{"RandomValue", "<fields><field><name>a</name><type>random uuid4</type></field><field><name>b</name><type>random uuid4</type></field></fields>"}
	s := server.site(t, files{
		"main.kjb": jobtest.XML(calls("rows", "rows.ktr")+sets("COPY", "${DB_PASSWORD}")+shell("look", "echo $COPY | tee seen; ls shared/* > pieces || true")+
			calls("write", "write.ktr"), "Start > rows + COPY + look + write"),
		"rows.ktr": numbers(rows, random),
		"write.ktr": chain([2]string{"RowsFromResult", "<fields><field><name>n</name><type>Integer</type></field></fields>"},
			[2]string{"TextFileOutput", "<header>N</header><separator>;</separator><file><name>out</name></file><fields><field><name>n</name><format>0</format></field></fields>"}),
	})
	s.worker()
	for _, shared := range [][]string{nil, {"-shared=shared"}} {
		log := s.send(append(shared, "-var:DB_PASSWORD="+secret)...).ends(0, "(stdout) ***")
		s.expect("seen", secret)
		if out := s.words("out"); len(out) != rows || out[rows-1] != strconv.Itoa(rows) || (len(s.words("pieces")) > 16) != (shared != nil) {
			t.Errorf("%v: %d rows and %d pieces", shared, len(out), len(s.words("pieces")))
		}
		for _, e := range slices.Concat(s.events(t, log)...) {
			data, err := e.Marshal()
			must(t, err)
			text := string(data)
			for _, encoded := range regexp.MustCompile(`"Data":"([^"]*)"`).FindAllStringSubmatch(text, -1) {
				decoded, _ := base64.StdEncoding.DecodeString(encoded[1])
				text += string(decoded)
			}
			// zstd's magic number would be that of data which is only compressed.
			if len(data) > 16<<10 || slices.ContainsFunc([]string{secret, "DB_PASSWORD", s.dir, "\x28\xb5\x2f\xfd"}, func(plain string) bool { return strings.Contains(text, plain) }) {
				t.Errorf("the history has %v", e)
			}
		}
	}
	if left, _ := filepath.Glob(s.dir + "/shared/*"); left != nil {
		t.Errorf("%v is left", left)
	}
}

func throughS3(t *testing.T, server *temporal) {
	address, store := remotetest.S3(t)
	s := server.site(t, files{
		"main.kjb": jobtest.XML(calls("rows", "rows.ktr")+shell("waits", "until [ -e go ]; do sleep 0.1; done")+
			shell("all", "echo $@ > all", "<arg_from_previous>Y</arg_from_previous>"), "Start > rows + waits + all"),
		"rows.ktr": numbers(3000),
	})
	s.until("S3 to take more than empty objects", func() bool {
		_, err := store.Client.PutObject(t.Context(), "bucket", "probe", strings.NewReader("1"), 1, minio.PutObjectOptions{})
		return err == nil
	})
	pieces := func() (n int) {
		for range store.Client.ListObjects(t.Context(), "bucket", minio.ListObjectsOptions{Prefix: "runs/", Recursive: true}) {
			n++
		}
		return n
	}
	s.worker()
	job := s.send("-shared=s3://bucket/runs", "-var:AWS_ENDPOINT_URL_S3=http://"+address,
		"-var:AWS_ACCESS_KEY_ID="+remotetest.User, "-var:AWS_SECRET_ACCESS_KEY="+remotetest.Password)
	s.until("the rows", func() bool {
		return strings.Contains(job.log(), "Starting entry [waits]") || strings.Contains(job.log(), "Finished!")
	})
	during := pieces()
	must(t, os.WriteFile(filepath.Join(s.dir, "go"), nil, 0o600))
	job.ends(0)
	s.expectNumbers("all", 3000)
	if after := pieces(); during < 2 || after > 1 { // which may stand for the folder
		t.Errorf("S3 held %d objects during the run, and %d after it", during, after)
	}
}

func queues(t *testing.T, server *temporal) {
	where := func(name string) string { return shell(name, "echo $PPID >> where") }
	s := server.site(t, files{
		"main.kjb": jobtest.XML(where("own")+sets("BIG", "big queue")+where("variable")+where("blank")+
			calls("slave", "sub.kjb", "<slave_server_name>${BIG}</slave_server_name>")+where("unset"),
			"Start > own + BIG + variable + blank + slave + unset"),
		"sub.kjb":  jobtest.XML(where("inside"), "Start > inside"),
		"run.yaml": "entries:\n  variable: {cluster: '${BIG}'}\n  blank: {cluster: }\n  unset: {cluster: '${NONE}'}",
	})
	own, big := strconv.Itoa(s.worker().Process.Pid), strconv.Itoa(s.worker("-queue=big queue").Process.Pid)
	s.send("-config=run.yaml").ends(1, "Sending it to queue big queue", `entry "unset": its queue is named by the variable "NONE"`)
	s.expect("where", own, big, own, big)
}

func waitingJob(t *testing.T, server *temporal, args ...string) (s *site, job *process, hasStopped func() bool) {
	s = server.site(t, files{"main.kjb": jobtest.XML(shell("waits", "echo $$ > pid; echo waiting; exec sleep 600")+shell("after", "echo > after"), "Start > waits > after")})
	s.worker()
	job = s.send(args...)
	s.until("the log of an entry that runs", func() bool { return strings.Contains(job.log(), "(stdout) waiting") })
	pid, err := strconv.Atoi(s.words("pid")[0])
	must(t, err)
	return s, job, func() bool { return syscall.Kill(pid, 0) != nil }
}

func signalled(t *testing.T, server *temporal) {
	s, job, hasStopped := waitingJob(t, server)
	must(t, job.Process.Signal(syscall.SIGTERM))
	log := job.ends(143, "received a signal")
	s.until("the command to stop", hasStopped)
	s.until("the workflow to end", func() bool { return s.status(t, log) != enums.WORKFLOW_EXECUTION_STATUS_RUNNING })
	s.local("-history").ends(0, "interrupted")
	s.expect("after")
}

func killedSender(t *testing.T, server *temporal) {
	s, job, hasStopped := waitingJob(t, server, "-lostafter=4s")
	must(t, job.Process.Kill())
	s.until("the command to stop", hasStopped)
	s.until("the workflow to end", func() bool { return s.status(t, job.log()) == enums.WORKFLOW_EXECUTION_STATUS_TERMINATED })
	s.expect("after")
}

func retries(t *testing.T, server *temporal) {
	s := server.site(t, files{
		"main.kjb": jobtest.XML(calls("rows", "rows.ktr")+shell("each", "echo $1 >> tried; [ $1 != 2 ] || [ -e failed ] || ! touch failed", eachRow)+
			shell("fails", "echo once >> fails; exit 3")+shell("slow", "exec sleep 600"), "Start > rows + each + fails - slow"),
		"rows.ktr": numbers(3), "run.yaml": "entries: {each: {retries: 1, retrydelay: 10ms}, slow: {timeout: 1s}}",
	})
	s.worker()
	s.send("-config=run.yaml").ends(1, "attempt 1 of 2 failed", "the script ended with the status 3", "the time-out of 1s has passed")
	s.expect("tried", "1", "2", "2", "3")
	s.expect("fails", "once")
}

// travelsAsPackage takes the job's folder away, and leaves an older copy of one file, before there is a worker.
func travelsAsPackage(t *testing.T, server *temporal) {
	out := filepath.Join(t.TempDir(), "out")
	s := server.site(t, files{
		"main.kjb":  jobtest.XML(calls("rows", "rows.ktr")+calls("sub", "sub.kjb"), "Start > rows + sub"),
		"sub.kjb":   jobtest.XML(jobtest.Entry("script", "SHELL", "<filename>${Internal.Entry.Current.Directory}/script.sh</filename>"+eachRow), "Start > script"),
		"script.sh": "echo $1 $WORD >> " + out, "rows.ktr": numbers(5), "words.properties": "WORD=carried",
		"run.yaml": "entries:\n  rows: {set: {step 0.limit: 2}}\n  sub: {varfile: words.properties}",
	})
	job := s.send("-config=run.yaml")
	s.until("the job to be sent", func() bool { return workflowID(job.log()) != "" })
	must(t, os.RemoveAll(s.dir))
	must(t, os.Mkdir(s.dir, 0o700))
	must(t, os.WriteFile(filepath.Join(s.dir, "sub.kjb"), []byte(jobtest.XML("", "")), 0o600))
	must(t, os.Chtimes(filepath.Join(s.dir, "sub.kjb"), time.Unix(1, 0), time.Unix(1, 0)))
	s.worker()
	job.ends(0)
	s.dir = filepath.Dir(out)
	s.expect("out", "1", "carried", "2", "carried")
}

func sameRecord(t *testing.T, server *temporal) {
	s := server.site(t, files{
		"main.kjb": jobtest.XML(calls("rows", "rows.ktr")+calls("each", "sub.kjb", eachRow), "Start > rows + each"),
		"sub.kjb":  jobtest.XML(shell("fails", "echo said; exit 3"), "Start > fails"), "rows.ktr": numbers(3),
	})
	s.worker()
	varies := regexp.MustCompile(`(?m)^.*(Kitchen - |Finished processing|[Pp]rocess).*\n|\d{4}[-/]\d\d[-/]\d\d[ T][\d:.]+|\d\d:\d\d:\d\d|\d{8}-\d{6}-\w+|[\d.]+[µm]?s\b|\d+\.\d+`)
	var seen [2]string
	for n, job := range []func(...string) *process{s.local, s.send} {
		id := fmt.Sprintf("20270101-000000-0000000%d", n)
		log := job("-file=main.kjb", "-runid="+id).ends(1)
		record := s.local("-history="+id).ends(0, "the script ended with the status 3", "step 2")
		seen[n] = strings.Join(strings.Fields(varies.ReplaceAllString(log+record, "")), " ")
	}
	if seen[0] != seen[1] {
		t.Errorf("locally:\n%s\nthrough Temporal:\n%s", seen[0], seen[1])
	}
}

func mismatches(t *testing.T, server *temporal) {
	s := server.site(t, files{"main.kjb": jobtest.XML(shell("work", "echo done >> out"), "Start > work")})
	s.worker("-clusterkey=right")
	s.send().ends(1, "do not have the same key")
	s.send("-clusterkey=right").ends(0)
	s.expect("out", "done")
	s.env = []string{"OPT=-Duser.timezone=GMT+03:17"}
	s.send("-clusterkey=right").ends(1, "give both the same TZ")
}

func TestRefusals(t *testing.T) {
	s := new(temporal).site(t, files{
		"main.kjb":  jobtest.XML(shell("work", "echo > out"), "Start > work"),
		"slave.kjb": jobtest.XML(shell("work", "echo > out")+calls("far", "main.kjb", "<slave_server_name>far</slave_server_name><wait_until_finished>N</wait_until_finished>"), "Start > work > far"),
		"rows.yaml": "entries: {work: {parallel: true}}", "none.yaml": "entries: {work: {parallel: 0}}", "queue.yaml": "entries: {work: {cluster: big}}",
	})
	remote := "kitchen -file=main.kjb -temporal=127.0.0.1:" + servertest.Ports(t, 1)[0] // at which nothing listens
	for command, want := range map[string]string{
		remote:                                        "1 connection refused",
		remote + " -maxerrors=1":                      "8 -maxerrors cannot reach the workers",
		remote + " -resume":                           "8 -resume cannot reach the workers",
		remote + " -retries=1":                        "8 give retries to its entries",
		remote + " -lostafter=1s":                     "8 2s or more",
		remote + " -cluster=big":                      "8 the job's own queue is -queue",
		remote + " -file=slave.kjb":                   "1 <wait_until_finished> has to be Y",
		"kitchen -file=slave.kjb":                     "1 <slave_server_name> is not supported here",
		"kitchen -file=main.kjb -temporal=nowhere":    "8 is not an address",
		"kitchen -file=main.kjb -shared=dir":          "8 belong to -temporal",
		"kitchen -file=main.kjb -config=queue.yaml":   "8 belong to -temporal",
		"kitchen -file=main.kjb -config=rows.yaml":    "8 does not run for each row",
		"kitchen -file=main.kjb -config=none.yaml":    "8 from 1 to 1000",
		"carte -worker":                               "8 needs -temporal",
		"carte -worker -temporal=127.0.0.1:1 -root=.": "8 serves nothing",
		"carte -root=. -queue=big":                    "8 belong to -worker",
	} {
		s.start(s.dir, strings.Fields(command)...).ends(int(want[0]-'0'), want[2:])
	}
	if _, err := os.Stat(filepath.Join(s.dir, "out")); err == nil {
		t.Error("an entry has run")
	}
}

// TestRowsAtOnceLocally has the first two rounds wait for each other, and resumes after the third has failed.
func TestRowsAtOnceLocally(t *testing.T) {
	s := new(temporal).site(t, files{
		"main.kjb": jobtest.XML(calls("rows", "rows.ktr")+shell("each",
			"touch $1; until [ -e 1 ] && [ -e 2 ]; do sleep 0.01; done; if [ $1 = 3 ] && [ ! -e failed ]; then touch failed; exit 4; fi; echo $1 >> done", eachRow),
			"Start > rows + each"),
		"rows.ktr": numbers(30), "run.yaml": "entries: {each: {parallel: 4, timeout: 3m}}",
	})
	s.local("-file=main.kjb", "-config=run.yaml").ends(1, "the status 4")
	s.local("-file=main.kjb", "-config=run.yaml", "-resume").ends(0)
	s.expectNumbers("done", 30)
}

func TestPanLacksTemporal(t *testing.T) {
	for program, want := range map[string]bool{"pan": false, "kitchen": true} {
		deps, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "../../cmd/"+program).Output()
		must(t, err)
		if got := strings.Contains(string(deps), "go.temporal.io/"); got != want {
			t.Errorf("%s links Temporal: %t", program, got)
		}
	}
}
