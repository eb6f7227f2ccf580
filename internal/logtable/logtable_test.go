package logtable_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/dbtest"
	"github.com/gooseneck/gooseneck/internal/jobtest"
	_ "github.com/gooseneck/gooseneck/pkg/entries"
	"github.com/gooseneck/gooseneck/pkg/run"
	_ "github.com/gooseneck/gooseneck/pkg/steps"
)

// create makes the tables with all their fields.
func create(t *testing.T, db *dbtest.DB) {
	t.Helper()
	const counts = `LINES_READ int, LINES_WRITTEN int, LINES_UPDATED int, LINES_INPUT int, LINES_OUTPUT int, LINES_REJECTED int, ERRORS int`
	const whole = counts + `, CHANNEL_ID text, STATUS text, STARTDATE $, ENDDATE $, LOGDATE $, DEPDATE $, REPLAYDATE $, LOG_FIELD text,
		EXECUTING_SERVER text, EXECUTING_USER text, CLIENT text`
	const part = counts + `, ID_BATCH int, TRANSNAME text, STEPNAME text`
	moment := map[dbtest.Engine]string{dbtest.PostgreSQL: "timestamp", dbtest.MariaDB: "datetime(3)", dbtest.SQLite: "timestamp"}
	db.Exec(t, strings.ReplaceAll(`CREATE TABLE trans_log (ID_BATCH int, TRANSNAME text, `+whole+`);
		CREATE TABLE job_log (ID_JOB int, JOBNAME text, `+whole+`);
		CREATE TABLE step_log (`+part+`, CHANNEL_ID text, LOG_DATE $, STEP_COPY int, LOG_FIELD text);
		CREATE TABLE entry_log (`+part+`, CHANNEL_ID text, LOG_DATE $, OUTCOME text, NR_RESULT_ROWS int, NR_RESULT_FILES int, LOG_FIELD text);
		CREATE TABLE perf_log (`+part+`, SEQ_NR int, LOGDATE $, STEP_COPY int, INPUT_BUFFER_ROWS int, OUTPUT_BUFFER_ROWS int);
		CREATE TABLE channel_log (ID_BATCH int, CHANNEL_ID text, LOG_DATE $, LOGGING_OBJECT_TYPE text, OBJECT_NAME text, OBJECT_COPY text,
			REPOSITORY_DIRECTORY text, FILENAME text, OBJECT_ID text, OBJECT_REVISION text, PARENT_CHANNEL_ID text, ROOT_CHANNEL_ID text);
		CREATE TABLE events (happened $, changed $)`, "$", moment[db.Engine]))
}

// tags gives XML from names and values in turn.
func tags(pairs ...string) string {
	var xml strings.Builder
	for n := 0; n < len(pairs); n += 2 {
		fmt.Fprintf(&xml, "<%s>%s</%[1]s>", pairs[n], pairs[n+1])
	}
	return xml.String()
}

func table(tag, name string, more ...string) string {
	return tags(tag, tags("connection", "db", "table", name)+strings.Join(more, ""))
}

func field(id, enabled string, more ...string) string {
	return tags("field", tags("id", id, "enabled", enabled)+tags(more...))
}

// transformation hands some of Get system info to the result.
func transformation(info string, types ...string) string {
	var fields strings.Builder
	for n, kind := range types {
		fields.WriteString(tags("field", tags("name", fmt.Sprint("f", n), "type", kind)))
	}
	return tags("transformation", tags(
		"info", tags("name", "child")+info, "order", tags("hop", tags("from", "Info", "to", "Keep")),
		"step", tags("name", "Info", "type", "SystemInfo", "fields", fields.String()), "step", tags("name", "Keep", "type", "RowsToResult")))
}

var callChild = jobtest.Entry("Call", "TRANS", tags("filename", "child.ktr"))

func withHeader(header, job string) string { return strings.Replace(job, "<job>", "<job>"+header, 1) }

// calling gives a job that runs a transformation.
func calling(t *testing.T, db *dbtest.DB, header, child string) jobtest.Case {
	t.Helper()
	return jobtest.Case{
		Job: withHeader(header, jobtest.XML(callChild, "Start > Call")), Files: map[string]string{"child.ktr": child}, Vars: db.Vars(t, nil),
	}
}

func TestAllTables(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		create(t, db)
		db.Exec(t, "INSERT INTO job_log (ID_JOB) VALUES (41)")
		c := calling(t, db, "", transformation(tags("capture_step_performance", "Y", "log",
			table("trans-log-table", "trans_log", field("LINES_WRITTEN", "Y", "subject", "Info"), field("CLIENT", "Y"))+
				table("step-log-table", "step_log", field("LOG_FIELD", "Y"))+table("channel-log-table", "channel_log")+table("perf-log-table", "perf_log"),
		), "batch ID", "job batch ID"))
		c.Job = withHeader(tags("pass_batchid", "Y")+table("job-log-table", "job_log")+table("channel-log-table", "channel_log")+
			table("jobentry-log-table", "entry_log", field("LOG_FIELD", "Y"), field("RESULT", "Y", "name", "OUTCOME")),
			jobtest.XML(callChild+jobtest.Entry("Unused", "SUCCESS", ""), "Start > Call"))
		c.WantRows = "f0:Integer | f1:Integer\n0 | 42"
		c.Check(t)

		db.Want(t, "SELECT ID_JOB, JOBNAME, STATUS, ERRORS, LINES_WRITTEN FROM job_log WHERE LOG_FIELD LIKE '%Starting entry%Keep.0%END_'", `42 | "test" | "end" | 0 | 1`)
		db.Want(t, "SELECT ID_BATCH, TRANSNAME, STATUS, ERRORS, LINES_WRITTEN, CLIENT FROM trans_log", `0 | "child" | "end" | 0 | 1 | "KITCHEN"`)
		db.Want(t, "SELECT ID_BATCH, STEPNAME, LINES_READ FROM step_log WHERE LOG_FIELD LIKE '%Keep.0%'", `0 | "Keep" | 1`)
		db.Want(t, "SELECT DISTINCT STEPNAME, LINES_WRITTEN FROM perf_log WHERE LINES_WRITTEN > 0 ORDER BY 1", `"Info" | 1
		"Keep" | 1`)
		db.Want(t, "SELECT ID_BATCH, TRANSNAME, STEPNAME, OUTCOME, NR_RESULT_ROWS FROM entry_log ORDER BY 3",
			`42 | "test" | "Call" | "true" | 1
		42 | "test" | "Start" | "true" | 0
		42 | "test" | "Unused" | "false" | 0`)
		db.Want(t, "SELECT STEPNAME FROM entry_log WHERE LOG_FIELD LIKE '%Keep.0%'", `"Call"`)
		db.Want(t, `SELECT c.LOGGING_OBJECT_TYPE, c.OBJECT_NAME, p.OBJECT_NAME, j.ID_JOB FROM channel_log c
			LEFT JOIN channel_log p ON p.CHANNEL_ID = c.PARENT_CHANNEL_ID JOIN job_log j ON j.CHANNEL_ID = c.ROOT_CHANNEL_ID ORDER BY 1, 2`,
			`"JOB" | "test" | null | 42
		"JOBENTRY" | "Call" | "test" | 42
		"JOBENTRY" | "Start" | "test" | 42
		"STEP" | "Info" | "child" | 42
		"STEP" | "Keep" | "child" | 42
		"TRANS" | "child" | "Call" | 42`)
	})
}

func TestRunsAtOnceGetTheirOwnIDs(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		create(t, db)
		j, call := jobtest.Case{Job: withHeader(table("job-log-table", "job_log"), jobtest.XML("")), Vars: db.Vars(t, nil)}.Load(t)
		var group sync.WaitGroup
		for range 12 {
			group.Go(func() {
				if _, err := j.Run(t.Context(), call); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		db.Want(t, "SELECT count(DISTINCT ID_JOB), max(ID_JOB) FROM job_log WHERE STATUS = 'end'", "12 | 11")
	})
}

func TestDateRange(t *testing.T) {
	db := dbtest.New(t, dbtest.PostgreSQL)
	create(t, db)
	events := tags("connection", "db", "table", "events")
	c := calling(t, db, "", transformation(tags(
		"log", table("trans-log-table", "trans_log"), "maxdate", events+tags("field", "happened", "offset", "60.0", "maxdiff", "86400.0"),
		"dependencies", tags("dependency", events+tags("field", "changed")),
	), "start date range", "end date range"))
	day := func(n int) time.Time { return time.Date(2024, 1, n, 0, 1, 0, 0, time.Local) }
	for _, step := range []struct {
		before   string
		from, to time.Time
	}{
		{"INSERT INTO events VALUES ('2024-01-05', '2020-01-01')", run.Earliest(), day(5)},
		{"UPDATE events SET happened = '2024-01-09'", day(5), day(6)},
		{"UPDATE trans_log SET ERRORS = 1 WHERE ID_BATCH = 1", day(5), day(6)},
		{"UPDATE events SET changed = '2021-01-01'", run.Earliest(), day(9)},
	} {
		db.Exec(t, step.before)
		got := c.Outcome(t.Context(), t)
		if got.Result.Rows.Len() != 1 {
			t.Fatal(got.Log)
		}
		for b := range got.Result.Rows.Batches() {
			if from, to := b.Columns[0].Value(0).Time(), b.Columns[1].Value(0).Time(); !from.Equal(step.from) || !to.Equal(step.to) {
				t.Errorf("after %s the range is %v to %v", step.before, from, to)
			}
		}
	}
}

func TestNextRunStartsWhereTheLastEnded(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		create(t, db)
		c := jobtest.Case{
			Job:  withHeader("<job-log-table/>", jobtest.XML("")),
			Vars: db.Vars(t, map[string]string{"KETTLE_JOB_LOG_DB": "db", "KETTLE_JOB_LOG_TABLE": "job_log"}),
		}
		c.Check(t)
		c.Check(t)
		db.Want(t, "SELECT a.ID_JOB, b.ID_JOB FROM job_log a JOIN job_log b ON a.ENDDATE = b.STARTDATE AND a.ID_JOB < b.ID_JOB", "0 | 1")
	})
}

func TestOldLayouts(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	create(t, db)
	c := calling(t, db, tags("logconnection", "db", "logtable", "job_log", "use_batchid", "Y", "use_logfield", "N"),
		transformation(tags("log", tags("connection", "db", "table", "trans_log", "write", "Info", "use_batchid", "N", "use_logfield", "Y"))))
	c.Check(t)
	c.Check(t)
	db.Want(t, "SELECT ID_JOB, STATUS, CHANNEL_ID, LOG_FIELD FROM job_log ORDER BY 1", `0 | "end" | null | null
		1 | "end" | null | null`)
	db.Want(t, "SELECT ID_BATCH, STATUS, LINES_WRITTEN, count(LOG_FIELD) FROM trans_log GROUP BY 1, 2, 3", `null | "end" | 1 | 2`)
}

func TestTimeOutAndSizeLimit(t *testing.T) {
	db := dbtest.New(t, dbtest.PostgreSQL)
	create(t, db)
	db.Exec(t, `ALTER TABLE job_log RENAME LOG_FIELD TO story; INSERT INTO job_log (ID_JOB, JOBNAME, LOGDATE) VALUES
		(1, 'test', now() - interval '3 days'), (2, 'other', now() - interval '3 days'), (3, 'test', now() - interval '1 day')`)
	say := jobtest.Entry("Say", "WRITE_TO_LOG", tags("loglevel", "Basic", "logmessage", "first\nftp://ann:hunter22@files/"))
	jobtest.Case{Vars: db.Vars(t, nil), Job: withHeader(
		table("job-log-table", "job_log", tags("timeout_days", "2.5", "size_limit_lines", "2"), field("LOG_FIELD", "Y", "name", "story")),
		jobtest.XML(say, "Start > Say"),
	)}.Check(t)
	db.Want(t, "SELECT ID_JOB FROM job_log ORDER BY 1", "2\n3\n4")
	db.Want(t, "SELECT ID_JOB FROM job_log WHERE story LIKE '%ann:***@%Finished job entry%' AND story NOT LIKE '%first%'", "4")
}

func TestIntervalAndCancellation(t *testing.T) {
	db := dbtest.New(t, dbtest.PostgreSQL)
	create(t, db)
	wait := jobtest.Entry("Wait", "WAIT_FOR_FILE", tags("filename", "never"))
	j, call := jobtest.Case{
		Vars: db.Vars(t, nil), Job: withHeader(table("job-log-table", "job_log", tags("interval", "0.02")), jobtest.XML(wait, "Start > Wait")),
	}.Load(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var group sync.WaitGroup
	group.Go(func() { _, _ = j.Run(ctx, call) })
	for db.Rows(t, "SELECT count(*) FROM job_log WHERE STATUS = 'running'") != "1" && ctx.Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
	if ctx.Err() != nil {
		t.Error("the job was never recorded as running")
	}
	cancel()
	group.Wait()
	db.Want(t, "SELECT STATUS, ERRORS FROM job_log", `"stop" | 1`)
}

func TestTransformationThatCannotBePlanned(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	create(t, db)
	c := calling(t, db, "", transformation(tags("log", table("trans-log-table", "trans_log")+table("step-log-table", "step_log")), "nonsense"))
	c.WantErr = "nonsense"
	c.Check(t)
	db.Want(t, "SELECT STATUS, ERRORS FROM trans_log WHERE LOG_FIELD LIKE '%nonsense%'", `"stop" | 1`)
	db.Want(t, "SELECT STEPNAME, ERRORS FROM step_log ORDER BY 1", `"Info" | 1
		"Keep" | 0`)
}

func TestFaultyTables(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	with := func(header string, vars map[string]string) jobtest.Case {
		return jobtest.Case{Job: withHeader(header, jobtest.XML("")), Vars: db.Vars(t, vars)}
	}
	for _, header := range []string{
		table("job-log-table", ""), tags("job-log-table", tags("table", "job_log")),
		tags("job-log-table", tags("connection", "${KETTLE_JOB_LOG_DB}", "table", "${KETTLE_JOB_LOG_TABLE}")),
	} {
		with(header, nil).Check(t)
	}
	j, call := with(table("job-log-table", "job_log"), nil).Load(t)
	if _, err := os.Stat(db.Name); len(j.Check(call).Findings) > 0 || err == nil {
		t.Error("a check, or a job with no log table, found a fault or opened the database")
	}

	c := with(tags("job-log-table", tags("connection", "other", "table", "job_log")), nil)
	c.WantLog = []string{"the log table job_log is not written"}
	c.Check(t)
	c = with(table("job-log-table", "job_log"), nil)
	c.WantErr = "the log table job_log: "
	c.Check(t)
	c = with(table("jobentry-log-table", "entry_log"), nil)
	c.WantLog = []string{"the log table entry_log: "}
	c.Check(t)
	c = with(table("jobentry-log-table", "entry_log"), map[string]string{"KETTLE_FAIL_ON_LOGGING_ERROR": "Y"})
	c.WantErr = "the log table entry_log: "
	c.Check(t)
	c = calling(t, db, "", transformation(tags("log", table("metrics-log-table", "metrics"))))
	c.WantErr = "a metrics log table is not supported"
	c.Check(t)
}

func TestLogTextOfThePreviousResult(t *testing.T) {
	broken := jobtest.Entry("Broken", "TRANS", tags("filename", "absent.ktr"))
	got := jobtest.Case{
		Job: jobtest.XML(broken+callChild, "Start > Broken - Call"), Files: map[string]string{"child.ktr": transformation("", "previous result log text")},
	}.Outcome(t.Context(), t)
	if rows := string(jobtest.TableOf(t, got.Result.Rows)); !strings.Contains(rows, "absent.ktr does not exist") || strings.Contains(rows, "Starting entry") {
		t.Errorf("the log text is %s", rows)
	}
}
