package logtable

import (
	"cmp"
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// newRecord gives what the records of all tables have.
func (r *recorder) newRecord(t *table, channel string, result run.Result) record {
	lines := result.Lines
	return record{
		t.key: row.Int(r.frame.Batch.ID), t.date: date(time.Now()), t.owner: row.Text(r.frame.Name), "CHANNEL_ID": row.Text(channel),
		"LINES_READ": row.Int(lines.Read), "LINES_WRITTEN": row.Int(lines.Written), "LINES_UPDATED": row.Int(lines.Updated),
		"LINES_INPUT": row.Int(lines.Input), "LINES_OUTPUT": row.Int(lines.Output), "LINES_REJECTED": row.Int(lines.Rejected),
		"ERRORS": row.Int(result.Errors),
	}
}

func (r *recorder) runRecord(status string, result run.Result, cause error) record {
	frame := r.frame
	rec := r.newRecord(r.main, r.id, result)
	rec["STATUS"], rec["STARTDATE"], rec["ENDDATE"] = row.Text(status), date(frame.Batch.From), date(frame.Batch.To)
	rec["DEPDATE"], rec["REPLAYDATE"] = date(r.depends), date(frame.Started)
	if r.main.has("LOG_FIELD") {
		rec["LOG_FIELD"] = r.main.logText(r.logWith(&r.tail, cause), status)
	}
	given, _ := frame.Vars.Get("KETTLE_SYSTEM_HOSTNAME")
	host, _ := os.Hostname() // the field is null without one
	user, _ := frame.Vars.Get("user.name")
	rec["EXECUTING_SERVER"], rec["EXECUTING_USER"], rec["CLIENT"] = row.Text(cmp.Or(given, host)), row.Text(user), row.Text("PAN")
	for frame.Caller != nil {
		frame = frame.Caller
	}
	if frame.IsJob {
		rec["CLIENT"] = row.Text("KITCHEN")
	}
	return rec
}

func (r *recorder) stepRecord(t *table, step *run.Part, result run.Result) record {
	rec := r.newRecord(t, step.ID, result)
	rec["STEPNAME"], rec["STEP_COPY"] = row.Text(step.Name), row.Int(int64(step.Copy))
	return rec
}

func (r *recorder) stepRecords(cause error) []record {
	records := make([]record, len(r.steps))
	failed, _ := errors.AsType[*run.Error](cause)
	counted := false
	for _, step := range r.steps {
		counted = counted || step.SoFar().Errors > 0
	}
	for n, step := range r.steps {
		result := step.SoFar()
		var own error
		if failed != nil && failed.Name == step.Name && (!counted || result.Errors > 0) {
			result.Errors, own = max(result.Errors, 1), cause // a step that could not start has counted nothing
		}
		if records[n] = r.stepRecord(r.parts, step, result); r.parts.has("LOG_FIELD") {
			records[n]["LOG_FIELD"] = r.parts.logText(r.logWith(step.Log, own), "start") // Kettle ends it so
		}
	}
	return records
}

type entryCopy struct {
	name string
	copy int
}

func (r *recorder) entryRecord(entry *run.Part, result run.Result) record {
	rec := r.newRecord(r.parts, entry.ID, result)
	rec["JOBENTRYNAME"], rec["COPY_NR"] = row.Text(entry.Name), row.Int(int64(entry.Copy))
	rec["RESULT"] = row.Text(strconv.FormatBool(result.OK))
	rec["NR_RESULT_ROWS"], rec["NR_RESULT_FILES"] = row.Int(result.Rows.Len()), row.Int(int64(len(result.Files.All())))
	if r.parts.has("LOG_FIELD") {
		rec["LOG_FIELD"] = r.parts.logText(entry.Log.String(), "")
	}
	return rec
}

// entryRecords gives one record for each entry of the file, as Kettle does: of its last turn, or of none.
func (r *recorder) entryRecords() (records []record) {
	for element := range r.doc.Root.Child("entries").All("entry") {
		name := element.Value("name")
		copyNr, _ := strconv.Atoi(strings.TrimSpace(element.Value("nr")))
		rec, ran := r.entries[entryCopy{name, copyNr}]
		if !ran {
			rec = r.entryRecord(&run.Part{Place: run.Place{Name: name}, Copy: copyNr, ID: uuid.NewString()}, run.Result{})
		}
		records = append(records, rec)
	}
	return records
}
