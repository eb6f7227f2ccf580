package logtable

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// layout is one kind of log table.
type layout struct {
	tag string
	// These variables stand in for an empty connection, schema and table.
	dbVariable, schemaVariable, tableVariable string
	// fields has the ids in Kettle's order. One that starts with "-" is off by default, and ID=NAME gives a column
	// another name.
	fields string
	// key, date and owner are the ids of the batch id, of the date by which records time out, and of the file's name.
	key, date, owner string
}

const (
	counts    = " LINES_READ LINES_WRITTEN LINES_UPDATED LINES_INPUT LINES_OUTPUT LINES_REJECTED ERRORS "
	integers  = counts + "ID_BATCH ID_JOB SEQ_NR STEP_COPY COPY_NR NR_RESULT_ROWS NR_RESULT_FILES INPUT_BUFFER_ROWS OUTPUT_BUFFER_ROWS"
	runFields = " STATUS" + counts + "STARTDATE ENDDATE LOGDATE DEPDATE REPLAYDATE LOG_FIELD -EXECUTING_SERVER -EXECUTING_USER "
)

var (
	transLayout = layout{
		"trans-log-table", "KETTLE_TRANS_LOG_DB", "KETTLE_TRANS_LOG_SCHEMA", "KETTLE_TRANS_LOG_TABLE",
		"ID_BATCH CHANNEL_ID TRANSNAME" + runFields + "-CLIENT", "ID_BATCH", "LOGDATE", "TRANSNAME",
	}
	jobLayout = layout{
		"job-log-table", "KETTLE_JOB_LOG_DB", "KETTLE_JOB_LOG_SCHEMA", "KETTLE_JOB_LOG_TABLE",
		"ID_JOB CHANNEL_ID JOBNAME" + runFields + "-START_JOB_ENTRY -CLIENT", "ID_JOB", "LOGDATE", "JOBNAME",
	}
	stepLayout = layout{
		"step-log-table", "KETTLE_STEP_LOG_DB", "KETTLE_STEP_LOG_SCHEMA", "KETTLE_STEP_LOG_TABLE",
		"ID_BATCH CHANNEL_ID LOG_DATE TRANSNAME STEPNAME STEP_COPY" + counts + "-LOG_FIELD", "ID_BATCH", "LOG_DATE", "TRANSNAME",
	}
	entryLayout = layout{
		"jobentry-log-table", "KETTLE_JOBENTRY_LOG_DB", "KETTLE_JOBENTRY_LOG_SCHEMA", "KETTLE_JOBENTRY_LOG_TABLE",
		"ID_BATCH CHANNEL_ID LOG_DATE JOBNAME=TRANSNAME JOBENTRYNAME=STEPNAME" + counts +
			"RESULT NR_RESULT_ROWS NR_RESULT_FILES -LOG_FIELD -COPY_NR", "ID_BATCH", "LOG_DATE", "JOBNAME",
	}
	channelLayout = layout{
		"channel-log-table", "KETTLE_CHANNEL_LOG_DB", "KETTLE_CHANNEL_LOG_SCHEMA", "KETTLE_CHANNEL_LOG_TABLE",
		"ID_BATCH CHANNEL_ID LOG_DATE LOGGING_OBJECT_TYPE OBJECT_NAME OBJECT_COPY REPOSITORY_DIRECTORY FILENAME " +
			"OBJECT_ID OBJECT_REVISION PARENT_CHANNEL_ID ROOT_CHANNEL_ID", "ID_BATCH", "LOG_DATE", "",
	}
	performanceLayout = layout{
		"perf-log-table", "KETTLE_TRANS_PERFORMANCE_LOG_DB", "KETTLE_TRANS_PERFORMANCE_LOG_SCHEMA", "KETTLE_TRANS_PERFORMANCE_LOG_TABLE",
		"ID_BATCH SEQ_NR LOGDATE TRANSNAME STEPNAME STEP_COPY" + counts + "INPUT_BUFFER_ROWS OUTPUT_BUFFER_ROWS",
		"ID_BATCH", "LOGDATE", "TRANSNAME",
	}
	metricsLayout = layout{
		tag: "metrics-log-table", dbVariable: "KETTLE_METRICS_LOG_DB",
		schemaVariable: "KETTLE_METRICS_LOG_SCHEMA", tableVariable: "KETTLE_METRICS_LOG_TABLE",
	}
)

// column is a field of a log table.
type column struct {
	id, name string
	off      bool
}

func (c column) field() row.Field {
	switch {
	case strings.HasSuffix(c.id, "DATE"):
		return row.NewField(c.name, row.Date)
	case slices.Contains(strings.Fields(integers), c.id):
		return row.NewField(c.name, row.Integer)
	}
	return row.NewField(c.name, row.String)
}

func (l *layout) defaults() (columns []column) {
	for field := range strings.FieldsSeq(l.fields) {
		field, off := strings.CutPrefix(field, "-")
		id, name, renamed := strings.Cut(field, "=")
		if !renamed {
			name = id
		}
		columns = append(columns, column{id, name, off})
	}
	return columns
}

// place gives the names of the table's connection and of the table, as holder has them.
func (l *layout) place(holder *settings.Node) (connection, table string) {
	switch node := holder.Child(l.tag); {
	case node != nil:
		return node.Value("connection"), node.Value("table")
	case l == &transLayout: // the rest are from the time when a file had only one log table
		return holder.Value("connection"), holder.Value("table")
	case l == &performanceLayout:
		return holder.Value("connection"), holder.Value("step_performance_table")
	case l == &jobLayout:
		return holder.Value("logconnection"), holder.Value("logtable")
	}
	return "", ""
}

// declared is the settings of a log table, beside its place.
type declared struct {
	Schema   string          `kettle:"schema,vars"`
	Lines    string          `kettle:"size_limit_lines,vars"`
	Interval string          `kettle:"interval,vars"`
	Days     string          `kettle:"timeout_days,vars"`
	Fields   []declaredField `kettle:"field"`
}

type declaredField struct {
	ID      string `kettle:"id"`
	Enabled bool   `kettle:"enabled"`
	Name    string `kettle:"name"`
}

func (l *layout) read(holder *settings.Node, vars *variables.Scope) (d declared, err error) {
	decoder := settings.Decoder{Vars: vars}
	if node := holder.Child(l.tag); node != nil {
		err = decoder.Decode(node, &d)
		return d, err
	}
	if holder == nil || l != &transLayout && l != &jobLayout {
		return d, nil
	}
	err = decoder.Decode(holder, &d)
	d.Fields = []declaredField{
		{ID: l.key, Enabled: row.IsTrue(holder.Value("use_batchid"))},
		{ID: "LOG_FIELD", Enabled: row.IsTrue(holder.Value("use_logfield"))},
		{ID: "CHANNEL_ID"}, {ID: "LINES_REJECTED"},
	}
	return d, err
}

// columns gives the fields that are written. As in Kettle, one with an unknown id goes by its position.
func (l *layout) columns(chosen []declaredField) []column {
	columns := l.defaults()
	for n, field := range chosen {
		if at := slices.IndexFunc(columns, func(c column) bool { return c.id == field.ID }); at >= 0 {
			n = at
		}
		if n < len(columns) {
			columns[n].name, columns[n].off = cmp.Or(field.Name, columns[n].name), !field.Enabled
		}
	}
	return slices.DeleteFunc(columns, func(c column) bool { return c.off })
}
