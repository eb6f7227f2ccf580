package logtable

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// table is a log table that a run writes. A nil *table has no fields.
type table struct {
	*layout
	db       *database.Definition
	name     string // quoted
	columns  []column
	lines    int // of the log text; 0 for all
	interval time.Duration
	keeps    time.Duration // how long records stay; 0 for ever
}

// record has the values of a row by the ids of their fields. The others are null.
type record map[string]row.Value

// orVariable gives a text with its variables replaced or, if that is empty, the value of a variable.
func orVariable(vars *variables.Scope, text, variable string) (string, error) {
	text, err := vars.Expand(text)
	if text != "" || err != nil {
		return text, err
	}
	text, _ = vars.Get(variable)
	return vars.Expand(text)
}

// findTable gives the table of a layout, or nil unless both it and its connection are named.
func findTable(call *run.Call, doc *run.Document, holder *settings.Node, l *layout) (*table, error) { //nolint:nilnil // see above
	connection, name := l.place(holder)
	name, err := orVariable(call.Vars, name, l.tableVariable)
	if name == "" {
		return nil, err
	}
	if connection, err = orVariable(call.Vars, connection, l.dbVariable); connection == "" {
		return nil, err
	}
	db, err := database.Find(call, doc, connection)
	_, unset := variables.FindReference(connection)
	switch {
	case errors.Is(err, database.ErrNotDefined) && unset:
		return nil, nil // it is a place for a variable that this installation does not use
	case errors.Is(err, database.ErrNotDefined):
		call.Log.Warnf("the log table %s is not written: %v", name, err)
		return nil, nil
	case l == &metricsLayout:
		return nil, run.Unsupportedf("a metrics log table is not supported")
	case err != nil:
		return nil, err
	}
	d, err := l.read(holder, call.Vars)
	if err != nil {
		return nil, err
	}
	schema, schemaErr := orVariable(call.Vars, d.Schema, l.schemaVariable)
	lines, linesErr := orVariable(call.Vars, d.Lines, "KETTLE_LOG_SIZE_LIMIT")
	if variable, unset := variables.FindReference(schema + name); unset {
		return nil, fmt.Errorf("the variable %s is not set", variable)
	}
	t := &table{
		layout: l, db: db, name: db.Table(schema, name), columns: l.columns(d.Fields),
		lines:    int(amount(call.Log, "size limit", lines, 1)),
		interval: time.Duration(amount(call.Log, "interval", d.Interval, float64(time.Second))),
		keeps:    time.Duration(amount(call.Log, "time-out", d.Days, float64(24*time.Hour))),
	}
	if len(t.columns) == 0 {
		return nil, run.Definite(errors.New("none of its fields is enabled"))
	}
	return t, cmp.Or(schemaErr, linesErr)
}

// amount reads a number of units. Kettle runs on with one that it cannot read, and takes it for none.
func amount(log *runlog.Logger, what, text string, unit float64) int64 {
	text = strings.TrimSpace(text)
	n, err := strconv.ParseFloat(cmp.Or(text, "0"), 64)
	if err != nil {
		log.Warnf("a log table has no %s, since %q is not a number", what, text)
	}
	if n > 0 {
		return int64(min(n*unit, 1<<62))
	}
	return 0
}

// column gives the quoted name of a field, or "" if that is not written.
func (t *table) column(id string) string {
	if t != nil {
		if n := slices.IndexFunc(t.columns, func(c column) bool { return c.id == id }); n >= 0 {
			return t.db.Quote(t.columns[n].name)
		}
	}
	return ""
}

func (t *table) has(id string) bool { return t.column(id) != "" }

// use gives work a session of its own, since the run may be long, and its transactions are not the log's.
func (t *table) use(work func(*database.Conn) error) error {
	conn := t.db.NewConn()
	defer conn.Close()
	if err := work(conn); err != nil {
		return fmt.Errorf("the log table %s: %w", t.name, err)
	}
	return nil
}

// bind gives the values that records have for some columns.
func bind(columns []column, records ...record) (row.Fields, row.Batch) {
	fields, values := make(row.Fields, len(columns)), make([]row.Value, len(columns))
	for n, c := range columns {
		fields[n] = c.field()
	}
	rows := row.NewBatchBuilder(fields)
	for _, r := range records {
		for n, c := range columns {
			values[n] = r[c.id]
		}
		rows.Append(values...)
	}
	return fields, rows.Batch()
}

func exec(ctx context.Context, conn *database.Conn, sql string, columns []column, records ...record) error {
	fields, rows := bind(columns, records...)
	_, err := conn.Exec(ctx, conn.Prepare(sql, fields).Calls(rows), database.Stop)
	return err
}

func (t *table) insert(ctx context.Context, conn *database.Conn, records ...record) error {
	fields, _ := bind(t.columns)
	return exec(ctx, conn, t.db.InsertSQL(t.name, fields.Names()), t.columns, records...)
}

// add inserts records, all or none.
func (t *table) add(ctx context.Context, records []record) error {
	if len(records) == 0 {
		return nil
	}
	return t.use(func(conn *database.Conn) error {
		if err := conn.Begin(ctx); err != nil {
			return err
		}
		if err := t.insert(ctx, conn, records...); err != nil {
			return err
		}
		return conn.Commit(ctx)
	})
}

// identity gives the id of the field by which a run's record can be found again, or "".
func (t *table) identity() string {
	for _, id := range [...]string{t.key, "CHANNEL_ID"} {
		if t.has(id) {
			return id
		}
	}
	return ""
}

func (t *table) update(ctx context.Context, r record) error {
	var assignments []string
	for _, c := range t.columns {
		assignments = append(assignments, t.db.Quote(c.name)+" = ?")
	}
	sql := "UPDATE " + t.name + " SET " + strings.Join(assignments, ", ") + " WHERE " + t.column(t.identity()) + " = ?"
	return t.use(func(conn *database.Conn) error {
		return exec(ctx, conn, sql, append(slices.Clone(t.columns), column{id: t.identity()}), r)
	})
}

// expire deletes the records of a file that have timed out.
func (t *table) expire(ctx context.Context, owner string) error {
	if t.keeps == 0 || !t.has(t.date) {
		return nil
	}
	sql, columns := "DELETE FROM "+t.name+" WHERE "+t.column(t.date)+" < ?", []column{{id: t.date}}
	if t.has(t.owner) {
		sql, columns = sql+" AND "+t.column(t.owner)+" = ?", append(columns, column{id: t.owner})
	}
	return t.use(func(conn *database.Conn) error {
		return exec(ctx, conn, sql, columns, record{t.date: date(time.Now().Add(-t.keeps)), t.owner: row.Text(owner)})
	})
}

func date(t time.Time) row.Value { return row.Value{Int: t.UnixMilli(), Valid: !t.IsZero()} }

// logText gives the last lines of a log, and then the status as Kettle adds it.
func (t *table) logText(log, status string) row.Value {
	if lines := strings.SplitAfter(log, "\n"); t.lines > 0 && len(lines) > t.lines+1 {
		log = strings.Join(lines[len(lines)-t.lines-1:], "")
	}
	if status != "" {
		log += "\n" + strings.ToUpper(status) + "\n"
	}
	return row.Text(database.Storable(log))
}
