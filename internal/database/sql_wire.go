package database

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// sqlDriver is what a database that is reached through database/sql does in its own way.
type sqlDriver struct {
	column func(*sql.ColumnType) column
	// describeAll takes the place of column where database/sql does not tell enough.
	describeAll func(*sql.Rows) ([]column, error)
	// argument gives a value that is not null as the driver takes it, and null gives a null of a type.
	argument func(p *param, v *row.Vector, i int) (any, error)
	null     func(sent row.Type) any
	// probes gives forms of a query that yield its columns and do no work.
	probes func(query string) []string
	// refuses reports whether an error is the fault of the statement alone.
	refuses func(error) bool
	// stillOpen, if set, is a query that gives 1 if the transaction has outlived an error.
	stillOpen string
	// keyByOut says that an insert gives its key in one more parameter, and not as a row.
	keyByOut bool
}

// sqlWire runs one statement in each round trip.
type sqlWire struct {
	sqlDriver
	dialect  *Dialect
	db       *sql.DB
	conn     *sql.Conn
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
}

// dialer gives the way to a session, which has to be open and set up within the timeout.
func (own sqlDriver) dialer(d *Definition, timeout time.Duration, open func() (*sql.DB, error), setUp ...string) dialer {
	return dialer(func(ctx context.Context) (wire, error) {
		db, err := open()
		if err != nil {
			return nil, err
		}
		w, err := openSQL(ctx, d, db, own)
		if err != nil {
			return nil, err
		}
		for _, statement := range setUp {
			if _, err := w.script(ctx, statement); err != nil {
				w.close()
				return nil, err
			}
		}
		return w, nil
	}).within(timeout)
}

func openSQL(ctx context.Context, d *Definition, db *sql.DB, own sqlDriver) (*sqlWire, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		db.Close()
		return nil, err
	}
	return &sqlWire{sqlDriver: own, dialect: d.Dialect, db: db, conn: conn, prepared: map[string]*sql.Stmt{}}, nil
}

func (w *sqlWire) classify(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil || !w.refuses(err) {
		return err
	}
	state := 1
	if w.tx != nil && w.stillOpen != "" && (w.conn.QueryRowContext(ctx, w.stillOpen).Scan(&state) != nil || state != 1) {
		return fmt.Errorf("%w, and the database rolled back the transaction", err)
	}
	return &Refusal{err}
}

func (w *sqlWire) script(ctx context.Context, text string) (int64, error) {
	if w.dialect.Verb(text) == "SELECT" {
		return w.countRows(ctx, text)
	}
	result, err := w.conn.ExecContext(ctx, text)
	if err != nil {
		return 0, w.classify(ctx, err)
	}
	rows, _ := result.RowsAffected()
	return max(rows, 0), nil
}

func (w *sqlWire) countRows(ctx context.Context, text string) (count int64, err error) {
	rows, err := w.conn.QueryContext(ctx, text)
	if err != nil {
		return 0, w.classify(ctx, err)
	}
	defer rows.Close()
	for more := true; more; more = rows.NextResultSet() {
		for rows.Next() {
			count++
		}
	}
	return count, w.classify(ctx, rows.Err())
}

func (w *sqlWire) arguments(call Call) (args []any, err error) {
	args = make([]any, len(call.Statement.params))
	for n := range args {
		if p, v := &call.Statement.params[n], call.Params[n]; p.isNull(v, call.Row) {
			args[n] = w.null(p.sent)
		} else if args[n], err = w.argument(p, v, call.Row); err != nil {
			return nil, &Refusal{fmt.Errorf("field %q: %w", call.Statement.fields[n].Name, err)}
		}
	}
	return args, nil
}

// plainArgument is the value that database/sql has for a type.
func plainArgument(p *param, v *row.Vector, i int) any {
	switch p.sent {
	case row.Integer:
		return v.Ints()[i]
	case row.Boolean:
		return v.Ints()[i] != 0
	case row.Number:
		return p.float(v, i)
	case row.Binary:
		return []byte(v.Text(i))
	case row.Date, row.Timestamp:
		return p.time(v, i)
	}
	return string(p.appendText(nil, v, i, false))
}

func (w *sqlWire) bind(ctx context.Context, call Call) (*sql.Stmt, []any, error) {
	args, err := w.arguments(call)
	if err != nil {
		return nil, nil, err
	}
	s := call.Statement
	if w.prepared[s.key] == nil {
		if len(w.prepared) > mostPrepared/2 {
			w.forget()
		}
		prepared, err := w.conn.PrepareContext(ctx, s.text)
		if err != nil {
			return nil, nil, w.classify(ctx, err)
		}
		w.prepared[s.key] = prepared
	}
	return w.prepared[s.key], args, nil
}

func (w *sqlWire) forget() {
	for _, prepared := range w.prepared {
		prepared.Close()
	}
	clear(w.prepared)
}

func (w *sqlWire) exec(ctx context.Context, calls []Call, outcomes []Outcome) (int, error) {
	for n, call := range calls {
		prepared, args, err := w.bind(ctx, call)
		if err != nil {
			return n, err
		}
		var key sql.NullInt64
		var result sql.Result
		switch outcomes[n].Rows = 1; {
		case !call.Statement.returnsKey:
			if result, err = prepared.ExecContext(ctx, args...); err == nil {
				outcomes[n].Rows, _ = result.RowsAffected()
			}
		case w.keyByOut:
			_, err = prepared.ExecContext(ctx, append(args, sql.Out{Dest: &key})...)
		default:
			err = prepared.QueryRowContext(ctx, args...).Scan(&key)
		}
		if err != nil {
			return n, w.classify(ctx, err)
		}
		outcomes[n].Key = row.Value{Int: key.Int64, Valid: key.Valid}
	}
	return len(calls), nil
}

func (w *sqlWire) columns(rows *sql.Rows) ([]column, error) {
	if w.describeAll != nil {
		return w.describeAll(rows)
	}
	types, err := rows.ColumnTypes()
	columns := make([]column, len(types))
	for n, t := range types {
		columns[n] = w.column(t)
		columns[n].Name, columns[n].declared = t.Name(), declaredType(t, columns[n])
	}
	return columns, err
}

func (w *sqlWire) describe(ctx context.Context, s *Statement) ([]column, error) {
	args, err := w.arguments(Call{s, row.NullRows(s.fields, 1).Columns, 0})
	if err != nil {
		return nil, err
	}
	return w.probe(ctx, s.text, args)
}

func (w *sqlWire) probe(ctx context.Context, query string, args []any) ([]column, error) {
	if verb := w.dialect.Verb(query); verb != "SELECT" && verb != "WITH" || len(w.dialect.Split(query)) != 1 {
		return nil, ErrMustRun
	}
	for _, probe := range w.probes(strings.TrimSpace(query)) {
		rows, err := w.conn.QueryContext(ctx, probe, args...)
		if err == nil {
			defer rows.Close()
			return w.columns(rows)
		}
		if err = w.classify(ctx, err); !IsRefusal(err) {
			return nil, err
		}
	}
	return nil, ErrMustRun // which also gives a bad query's error in its own words
}

func (w *sqlWire) query(ctx context.Context, calls []Call, r *reader) error {
	for _, call := range calls {
		prepared, args, err := w.bind(ctx, call)
		if err == nil {
			err = w.results(ctx, r, 1, func(ctx context.Context) (*sql.Rows, error) { return prepared.QueryContext(ctx, args...) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// results reads so many results of one round trip.
func (w *sqlWire) results(ctx context.Context, r *reader, count int, open func(context.Context) (*sql.Rows, error)) error {
	reading, stop := context.WithCancel(ctx)
	defer stop()
	rows, err := open(reading)
	if err != nil {
		return w.classify(ctx, err)
	}
	for n := 0; n < count && (n == 0 || rows.NextResultSet()); n++ {
		if err := w.read(rows, r, n == 0); err != nil {
			stop() // or closing would read all the rest
			rows.Close()
			return err
		}
		if rows.Err() == nil {
			r.endQuery()
		}
	}
	if err = rows.Close(); rows.Err() != nil {
		err = rows.Err()
	}
	return w.classify(ctx, err)
}

func (w *sqlWire) read(rows *sql.Rows, r *reader, first bool) error {
	if first {
		columns, err := w.columns(rows)
		if err == nil {
			err = r.start(columns)
		}
		if err != nil {
			return err
		}
	}
	into := make([]any, len(r.columns))
	for n := range into {
		into[n] = &r.columns[n]
	}
	for r.wantsMore() && rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return fmt.Errorf("row %d of the query: %w", r.rows+1, err)
		}
		if err := r.endRow(); err != nil {
			return err
		}
	}
	return nil
}

func (w *sqlWire) begin(ctx context.Context) (err error) {
	w.tx, err = w.conn.BeginTx(context.WithoutCancel(ctx), nil)
	return err
}

func (w *sqlWire) end(_ context.Context, commit bool) error {
	tx := w.tx
	if w.tx = nil; commit {
		return tx.Commit()
	}
	return tx.Rollback()
}

func (w *sqlWire) close() {
	if w.tx != nil {
		_ = w.tx.Rollback() // if that fails, so does the server's end of the session
	}
	w.forget()
	w.conn.Close()
	w.db.Close()
}

func typedNull(sent row.Type) any {
	switch sent {
	case row.Binary:
		return []byte(nil)
	case row.Integer:
		return sql.NullInt64{}
	case row.Number:
		return sql.NullFloat64{}
	}
	return sql.NullString{}
}
