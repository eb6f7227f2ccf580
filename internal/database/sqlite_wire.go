package database

import (
	"context"
	"encoding/binary"
	"errors"
	"strings"
	"sync"
	"time"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// sqliteWire calls SQLite itself, since its database/sql driver boxes every value and guesses at dates in texts.
type sqliteWire struct {
	tls      *libc.TLS
	db       uintptr
	patience time.Duration // for a lock
	prepared map[string]uintptr
	open     bool // a transaction is
	// scratch is SQLite's memory for what is handed to it: two words for its answers, then texts.
	scratch uintptr
	room    int
}

const answersSize = 16

var patchSQLite = sync.OnceFunc(lib.PatchIssue199)

func openSQLite(name string, patience time.Duration) (*sqliteWire, error) {
	patchSQLite()
	w := &sqliteWire{tls: libc.NewTLS(), patience: patience, prepared: map[string]uintptr{}}
	text := w.put(name)
	code := lib.Xsqlite3_open_v2(w.tls, text, w.scratch, lib.SQLITE_OPEN_READWRITE|lib.SQLITE_OPEN_CREATE|lib.SQLITE_OPEN_NOMUTEX, 0)
	if w.db = w.answer(0); code != lib.SQLITE_OK {
		err := w.failure(code)
		w.close()
		return nil, err
	}
	lib.Xsqlite3_busy_timeout(w.tls, w.db, 20)
	return w, nil
}

// reserve gives room for texts, in place of those before.
func (w *sqliteWire) reserve(size int) []byte {
	if size >= w.room {
		libc.Xfree(w.tls, w.scratch)
		w.room = 2*size + 1024
		if w.scratch = libc.Xmalloc(w.tls, libc.Tsize_t(answersSize+w.room)); w.scratch == 0 {
			panic("SQLite is out of memory")
		}
	}
	return libc.GoBytes(w.scratch+answersSize, w.room)
}

// put gives text as a C string.
func (w *sqliteWire) put(text string) uintptr {
	room := w.reserve(len(text))
	room[copy(room, text)] = 0
	return w.scratch + answersSize
}

func (w *sqliteWire) answer(n int) uintptr {
	word := libc.GoBytes(w.scratch, answersSize)[8*n:]
	if ^uintptr(0)>>32 == 0 {
		return uintptr(binary.NativeEndian.Uint32(word))
	}
	return uintptr(binary.NativeEndian.Uint64(word))
}

func (w *sqliteWire) failure(code int32) error {
	err := errors.New(libc.GoString(lib.Xsqlite3_errmsg(w.tls, w.db)))
	switch code & 0xff {
	case lib.SQLITE_ERROR, lib.SQLITE_CONSTRAINT, lib.SQLITE_MISMATCH, lib.SQLITE_TOOBIG:
		if !w.open || lib.Xsqlite3_get_autocommit(w.tls, w.db) == 0 {
			return &Refusal{err}
		}
	}
	return err
}

// watch has SQLite stop its work when ctx ends, until the function that it gives is called.
func (w *sqliteWire) watch(ctx context.Context) func() {
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		tls := libc.NewTLS()
		lib.Xsqlite3_interrupt(tls, w.db)
		tls.Close()
		close(interrupted)
	})
	return func() {
		if !stop() {
			<-interrupted
		}
	}
}

// waiting tries again while the database is locked. SQLite's own waiting could not be cancelled.
func (w *sqliteWire) waiting(ctx context.Context, try func() int32) int32 {
	code := try()
	if code != lib.SQLITE_BUSY {
		return code
	}
	for end := time.Now().Add(w.patience); code == lib.SQLITE_BUSY && ctx.Err() == nil && time.Now().Before(end); code = try() {
		time.Sleep(time.Millisecond)
	}
	return code
}

// compile compiles the first statement of a C string, and gives where the rest starts.
func (w *sqliteWire) compile(ctx context.Context, text uintptr) (stmt, rest uintptr, err error) {
	code := w.waiting(ctx, func() int32 { return lib.Xsqlite3_prepare_v2(w.tls, w.db, text, -1, w.scratch, w.scratch+8) })
	if code != lib.SQLITE_OK {
		return 0, 0, w.failure(code)
	}
	return w.answer(0), w.answer(1), nil
}

// step reports whether the statement has another row. If not, it is ready to run again.
func (w *sqliteWire) step(ctx context.Context, stmt uintptr) (more bool, err error) {
	code := w.waiting(ctx, func() int32 { return lib.Xsqlite3_step(w.tls, stmt) })
	if code == lib.SQLITE_ROW {
		return true, nil
	}
	if code != lib.SQLITE_DONE {
		err = w.failure(code)
	}
	lib.Xsqlite3_reset(w.tls, stmt)
	return false, err
}

// finish runs a statement to its end, and gives the number of rows that it read or else changed.
func (w *sqliteWire) finish(ctx context.Context, stmt uintptr) (rows int64, err error) {
	before := lib.Xsqlite3_total_changes64(w.tls, w.db)
	more, err := w.step(ctx, stmt)
	for ; more; more, err = w.step(ctx, stmt) {
		rows++
	}
	if rows == 0 && lib.Xsqlite3_total_changes64(w.tls, w.db) != before {
		rows = lib.Xsqlite3_changes64(w.tls, w.db)
	}
	return rows, err
}

func (w *sqliteWire) script(ctx context.Context, sql string) (total int64, err error) {
	defer w.watch(ctx)()
	for text := w.put(sql); libc.GoBytes(text, 1)[0] != 0 && err == nil; {
		var stmt uintptr
		if stmt, text, err = w.compile(ctx, text); err != nil {
			break
		}
		if stmt != 0 {
			var rows int64
			rows, err = w.finish(ctx, stmt)
			total += rows
			lib.Xsqlite3_finalize(w.tls, stmt)
		}
	}
	return total, err
}

func (w *sqliteWire) prepare(ctx context.Context, s *Statement) (uintptr, error) {
	if stmt, ok := w.prepared[s.text]; ok {
		return stmt, nil
	}
	if len(w.prepared) > mostPrepared {
		w.forget()
	}
	stmt, rest, err := w.compile(ctx, w.put(s.text))
	if err != nil {
		return 0, err
	}
	if stmt == 0 || len(sqlite().Split(libc.GoString(rest))) > 0 {
		lib.Xsqlite3_finalize(w.tls, stmt)
		return 0, &Refusal{errors.New("the SQL must be just one statement")}
	}
	w.prepared[s.text] = stmt
	return stmt, nil
}

func (w *sqliteWire) forget() {
	for _, stmt := range w.prepared {
		lib.Xsqlite3_finalize(w.tls, stmt)
	}
	clear(w.prepared)
}

// bind gives a statement its values. Texts stay in the scratch memory, so it must run before that is used again.
func (w *sqliteWire) bind(stmt uintptr, call Call) {
	size, i := 0, call.Row
	for n := range call.Statement.params {
		switch p, v := &call.Statement.params[n], call.Params[n]; p.sent {
		case row.String, row.Binary:
			size += len(p.text(v, i))
		case row.BigNumber:
			size += len(p.appendText(nil, v, i, false))
		}
	}
	texts := w.reserve(size)[:0]
	for n := range call.Statement.params {
		switch p, v, at := &call.Statement.params[n], call.Params[n], int32(n+1); {
		case p.isNull(v, i):
			lib.Xsqlite3_bind_null(w.tls, stmt, at)
		case p.stored:
			start := len(texts)
			texts = append(texts, v.Text(i)...)
			w.bindStored(stmt, at, texts[start:], w.scratch+answersSize+uintptr(start))
		case p.sent == row.Number:
			lib.Xsqlite3_bind_double(w.tls, stmt, at, p.float(v, i))
		case p.sent == row.Binary:
			lib.Xsqlite3_bind_blob(w.tls, stmt, at, w.scratch+answersSize+uintptr(len(texts)), int32(len(v.Text(i))), 0)
			texts = append(texts, v.Text(i)...)
		case p.sent == row.String || p.sent == row.BigNumber:
			start := len(texts)
			texts = p.appendText(texts, v, i, false)
			lib.Xsqlite3_bind_text(w.tls, stmt, at, w.scratch+answersSize+uintptr(start), int32(len(texts)-start), 0)
		default:
			lib.Xsqlite3_bind_int64(w.tls, stmt, at, v.Ints()[i])
		}
	}
}

// each calls use with the statement of each call in turn, bound.
func (w *sqliteWire) each(ctx context.Context, calls []Call, use func(n int, stmt uintptr) error) (done int, err error) {
	defer w.watch(ctx)()
	var stmt uintptr
	for n, call := range calls {
		if n == 0 || call.Statement != calls[n-1].Statement {
			if stmt, err = w.prepare(ctx, call.Statement); err != nil {
				return n, err
			}
		}
		w.bind(stmt, call)
		if err := use(n, stmt); err != nil {
			return n, err
		}
	}
	return len(calls), nil
}

// exec gives calls that would each commit by themselves one commit, unless any fails. A commit costs a hundred changes.
func (w *sqliteWire) exec(ctx context.Context, calls []Call, outcomes []Outcome) (int, error) {
	if len(calls) == 1 || lib.Xsqlite3_get_autocommit(w.tls, w.db) == 0 {
		return w.execEach(ctx, calls, outcomes)
	}
	if err := w.begin(ctx); err != nil {
		return 0, err
	}
	if _, err := w.execEach(ctx, calls, outcomes); err == nil && w.end(ctx, true) == nil {
		return len(calls), nil
	}
	_ = w.end(context.WithoutCancel(ctx), false) // the failure may have rolled back already
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	return w.execEach(ctx, calls, outcomes)
}

func (w *sqliteWire) execEach(ctx context.Context, calls []Call, outcomes []Outcome) (int, error) {
	return w.each(ctx, calls, func(n int, stmt uintptr) (err error) {
		if outcomes[n].Rows, err = w.finish(ctx, stmt); calls[n].Statement.returnsKey {
			outcomes[n].Key = row.Int(lib.Xsqlite3_last_insert_rowid(w.tls, w.db))
		}
		return err
	})
}

// columns describes a statement, and reports whether that needed no row.
func (w *sqliteWire) columns(s *Statement, stmt uintptr, hasRow bool) (columns []column, declared bool) {
	columns, declared = make([]column, lib.Xsqlite3_column_count(w.tls, stmt)), true
	for n := range columns {
		name := libc.GoString(lib.Xsqlite3_column_name(w.tls, stmt, int32(n)))
		kind, first := libc.GoString(lib.Xsqlite3_column_decltype(w.tls, stmt, int32(n))), int32(lib.SQLITE_NULL)
		if hasRow {
			first = lib.Xsqlite3_column_type(w.tls, stmt, int32(n))
		}
		if declared = declared && kind != ""; kind == "" && first == lib.SQLITE_NULL && isArithmetic(s.text, name) {
			first = lib.SQLITE_FLOAT
		}
		columns[n] = sqliteColumn(kind, first)
		columns[n].Name, columns[n].declared = strings.Clone(name), kind
	}
	return columns, declared
}

func (w *sqliteWire) describe(ctx context.Context, s *Statement) ([]column, error) {
	w.forget() // tables may have changed
	stmt, err := w.prepare(ctx, s)
	if err != nil {
		return nil, err
	}
	columns, declared := w.columns(s, stmt, false)
	if !declared {
		return columns, ErrMustRun
	}
	return columns, nil
}

func (w *sqliteWire) query(ctx context.Context, calls []Call, r *reader) error {
	if w.open || len(calls) < 2 || sqlite().Verb(calls[0].Statement.text) != "SELECT" {
		return w.queryEach(ctx, calls, r)
	}
	// Locking the file costs more than a lookup does, so all share one lock.
	if _, err := w.script(ctx, savepoint); err != nil {
		return err
	}
	err := w.queryEach(ctx, calls, r)
	if _, lost := w.script(ctx, releaseSavepoint); err == nil {
		return lost
	}
	return err
}

func (w *sqliteWire) queryEach(ctx context.Context, calls []Call, r *reader) error {
	_, err := w.each(ctx, calls, func(n int, stmt uintptr) error {
		defer lib.Xsqlite3_reset(w.tls, stmt)
		more, err := w.step(ctx, stmt)
		if n == 0 && err == nil {
			columns, _ := w.columns(calls[0].Statement, stmt, more)
			err = r.start(columns)
		}
		for more && err == nil {
			if err = w.readRow(stmt, r); err != nil || !r.wantsMore() {
				break
			}
			more, err = w.step(ctx, stmt)
		}
		if err == nil {
			r.endQuery()
		}
		return err
	})
	return err
}

func (w *sqliteWire) readRow(stmt uintptr, r *reader) (err error) {
	for n := range r.columns {
		d, value := &r.columns[n], lib.Xsqlite3_column_value(w.tls, stmt, int32(n))
		switch kind := lib.Xsqlite3_value_type(w.tls, value); {
		case kind == lib.SQLITE_NULL:
			d.AppendNull()
		case d.Type == row.Serializable && r.def.exact:
			w.readStored(d, value, kind)
		case kind == lib.SQLITE_INTEGER:
			err = d.integer(lib.Xsqlite3_value_int64(w.tls, value))
		case kind == lib.SQLITE_FLOAT && (d.Type != row.String || r.def.exact):
			err = d.float(lib.Xsqlite3_value_double(w.tls, value), 64)
		case d.Type != row.String && d.Type != row.Binary && kind == lib.SQLITE_TEXT && lib.Xsqlite3_value_bytes(w.tls, value) == 0:
			d.AppendNull() // as SQLite's own client imports an empty cell
		default:
			start := lib.Xsqlite3_value_blob(w.tls, value)
			err = d.text(libc.GoBytes(start, int(lib.Xsqlite3_value_bytes(w.tls, value))))
		}
		if err != nil {
			return r.badValue(n, err)
		}
	}
	return r.endRow()
}

// begin takes the lock for writing at once, since a transaction that has read cannot wait for it.
func (w *sqliteWire) begin(ctx context.Context) error {
	sql := "BEGIN IMMEDIATE"
	if main := w.put("main"); lib.Xsqlite3_db_readonly(w.tls, w.db, main) == 1 {
		sql = "BEGIN"
	}
	_, err := w.script(ctx, sql)
	w.open = err == nil
	return err
}

func (w *sqliteWire) end(ctx context.Context, commit bool) error {
	w.open = false
	_, err := w.script(ctx, endSQL(commit))
	return err
}

func (w *sqliteWire) close() {
	w.forget()
	lib.Xsqlite3_close_v2(w.tls, w.db)
	libc.Xfree(w.tls, w.scratch)
	w.tls.Close()
}
