package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// mysqlWire sends many statements in a round trip, with their values as literals, as Kettle's driver does: MySQL cannot
// pipeline prepared statements.
type mysqlWire struct {
	*sqlWire
	config     *mysql.Config
	yearIsDate bool
	connector  driver.Connector
	id         int64
	limit      int64 // the session's sql_select_limit, or 0
	mostBytes  int   // of one round trip
}

func (w mysqlWire) dial(ctx context.Context, d *Definition, setUp string) (_ wire, err error) {
	if w.connector, err = mysql.NewConnector(w.config); err != nil {
		return nil, err
	}
	if w.sqlWire, err = openSQL(ctx, d, sql.OpenDB(w.connector), sqlDriver{column: w.column, probes: mysqlProbes, refuses: mysqlRefuses}); err != nil {
		return nil, err
	}
	if err = w.conn.QueryRowContext(ctx, setUp+"; SELECT CONNECTION_ID(), @@max_allowed_packet").Scan(&w.id, &w.mostBytes); err != nil {
		w.close()
		return nil, err
	}
	w.mostBytes = min(w.mostBytes/2, 256<<10)
	return &w, nil
}

// settle words the error of a round trip. If ctx ended it, the driver has only hung up, and the server is still at work.
func (w *mysqlWire) settle(ctx context.Context, err error) error {
	switch {
	case err == nil || IsRefusal(err):
		return err
	case ctx.Err() == nil:
		if _, network := errors.AsType[*net.OpError](err); network || errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, driver.ErrBadConn) {
			return fmt.Errorf("the connection was lost: %w", err)
		}
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	other := sql.OpenDB(w.connector)
	defer other.Close()
	_, _ = other.ExecContext(ctx, fmt.Sprintf("KILL %d", w.id)) // it may have ended by itself
	return err
}

func (w *mysqlWire) script(ctx context.Context, text string) (int64, error) {
	if w.limit != 0 {
		if err := w.setLimit(ctx, 0); err != nil {
			return 0, err
		}
	}
	rows, err := w.sqlWire.script(ctx, text)
	return rows, w.settle(ctx, err)
}

// appendLiteral spells a value so that it means the same under every sql_mode: it never has a backslash.
func appendLiteral(dst []byte, p *param, v *row.Vector, i int) []byte {
	switch {
	case p.isNull(v, i):
		return append(dst, "NULL"...)
	case p.sent.IsTime():
		return append(p.appendText(append(dst, '\''), v, i, false), '\'')
	case p.sent == row.Number && v.Floats()[i]-v.Floats()[i] != 0:
		return append(dst, "1e999"...) // which the server refuses, as it has neither NaN nor infinity
	case p.sent != row.String && p.sent != row.Binary:
		return p.appendText(dst, v, i, false)
	}
	text := p.text(v, i)
	if p.sent == row.Binary || strings.IndexByte(text, '\\') >= 0 {
		if p.sent == row.String {
			dst = append(dst, "_utf8mb4 "...)
		}
		return append(hex.AppendEncode(append(dst, "X'"...), []byte(text)), '\'')
	}
	return append(append(append(dst, '\''), strings.ReplaceAll(text, "'", "''")...), '\'')
}

func appendCall(dst []byte, call Call) []byte {
	s := call.Statement
	for n := range s.params {
		// The space keeps 1-? from becoming a comment.
		dst = append(appendLiteral(append(append(dst, s.parts[n]...), ' '), &s.params[n], call.Params[n], call.Row), ' ')
	}
	return append(dst, s.parts[len(s.params)]...)
}

// travelsAlone reports whether a statement may give another number of results than its kind does.
func (w *mysqlWire) travelsAlone(s *Statement, verbs string) bool {
	verb := w.dialect.Verb(s.text)
	return verb == "" || !strings.Contains(verbs, " "+verb+" ") || strings.Contains(s.text, ";") || s.returnsKey ||
		strings.Contains(strings.ToUpper(s.text), "RETURNING")
}

// join spells as many of the calls as go into one round trip, each followed by after.
func (w *mysqlWire) join(calls []Call, verbs, after string) (text string, count int) {
	var out []byte
	fit := map[*Statement]bool{}
	for _, call := range calls {
		if !fit[call.Statement] {
			if fit[call.Statement] = !w.travelsAlone(call.Statement, verbs); !fit[call.Statement] {
				break
			}
		}
		before := len(out)
		if out = append(appendCall(out, call), after...); len(out) > w.mostBytes {
			out = out[:before]
			break
		}
		count++
	}
	if count <= 1 {
		return row.Freeze(appendCall(nil, calls[0])), 1
	}
	return row.Freeze(out[:len(out)-1]), count
}

func (w *mysqlWire) exec(ctx context.Context, calls []Call, outcomes []Outcome) (done int, err error) {
	for done < len(calls) && err == nil {
		// After an error the driver does not tell how many statements had succeeded, so each is followed by a query.
		text, count := w.join(calls[done:], " INSERT UPDATE DELETE REPLACE ", "\n;SELECT ROW_COUNT();")
		send := w.execMany
		if count == 1 {
			send = w.execOne
		}
		count, err = send(ctx, text, outcomes[done:done+count])
		done += count
	}
	return done, w.settle(ctx, w.classify(ctx, err))
}

func (w *mysqlWire) execOne(ctx context.Context, text string, outcomes []Outcome) (int, error) {
	result, err := w.conn.ExecContext(ctx, text)
	if err != nil {
		return 0, err
	}
	key, _ := result.LastInsertId()
	outcomes[0].Key = row.Value{Int: key, Valid: key != 0}
	outcomes[0].Rows, _ = result.RowsAffected()
	return 1, nil
}

func (w *mysqlWire) execMany(ctx context.Context, text string, outcomes []Outcome) (done int, err error) {
	rows, err := w.conn.QueryContext(ctx, text)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for more := true; more && done < len(outcomes) && rows.Next(); more = rows.NextResultSet() {
		if err := rows.Scan(&outcomes[done].Rows); err != nil {
			return done, err
		}
		done++
	}
	if rows.Err() == nil && done < len(outcomes) {
		return done, fmt.Errorf("the server answered %d of %d statements", done, len(outcomes))
	}
	return done, rows.Err()
}

func (w *mysqlWire) describe(ctx context.Context, s *Statement) ([]column, error) {
	columns, err := w.probe(ctx, string(appendCall(nil, Call{s, row.NullRows(s.fields, 1).Columns, 0})), nil)
	return columns, w.settle(ctx, err)
}

func (w *mysqlWire) query(ctx context.Context, calls []Call, r *reader) (err error) {
	if r.Limit != w.limit {
		err = w.setLimit(ctx, r.Limit)
	}
	for len(calls) > 0 && err == nil {
		text, count := w.join(calls, " SELECT WITH ", "\n;")
		err = w.results(ctx, r, count, func(ctx context.Context) (*sql.Rows, error) { return w.conn.QueryContext(ctx, text) })
		calls = calls[count:]
	}
	return w.settle(ctx, err)
}

func (w *mysqlWire) setLimit(ctx context.Context, limit int64) error {
	value := "DEFAULT"
	if w.limit = limit; limit > 0 {
		value = fmt.Sprint(limit)
	}
	_, err := w.sqlWire.script(ctx, "SET sql_select_limit = "+value)
	return err
}

// begin turns off autocommit, which unlike START TRANSACTION outlasts a statement that commits by itself, as TRUNCATE does.
func (w *mysqlWire) begin(ctx context.Context) error {
	_, err := w.sqlWire.script(ctx, "SET autocommit = 0")
	return w.settle(ctx, err)
}

func (w *mysqlWire) end(ctx context.Context, commit bool) error {
	_, err := w.sqlWire.script(ctx, endSQL(commit)+"; SET autocommit = 1")
	return w.settle(ctx, err)
}
