package database

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// postgresWire pipelines the protocol's own messages, which alone can limit the rows of each query of a round trip.
type postgresWire struct {
	*postgresSettings
	pg        *pgconn.PgConn
	prepared  map[string]string // the names of statements, by their keys
	out       []byte
	owesBegin bool // a transaction is to start with the next round trip
}

// mostPrepared is how many statements a session keeps prepared.
const mostPrepared = 200

func dialPostgres(ctx context.Context, s *postgresSettings, password string) (wire, error) {
	var keywords strings.Builder
	for key, value := range s.keywords {
		fmt.Fprintf(&keywords, "%s='%s' ", key, strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value))
	}
	config, err := pgconn.ParseConfig(keywords.String())
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err)
	}
	config.Password = cmp.Or(password, config.Password)
	maps.Copy(config.RuntimeParams, s.parameters)
	config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		return pgproto3.NewFrontend(bufio.NewReaderSize(r, 128<<10), w)
	}
	if dial := config.DialFunc; s.patience > 0 {
		config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dial(ctx, network, address)
			return &impatientConn{conn, s.patience}, err
		}
	}
	pg, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	return &postgresWire{postgresSettings: s, pg: pg, prepared: map[string]string{}}, nil
}

// impatientConn gives up when the server has been silent, both ways, for a time.
type impatientConn struct {
	net.Conn
	patience time.Duration
}

func (c *impatientConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience))
	return c.Conn.Read(p)
}

func (c *impatientConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience))
	return c.Conn.Write(p)
}

// watch has the server stop its work when ctx ends. The function that it gives ends the watch, and words the error.
func (w *postgresWire) watch(ctx context.Context) func(error) error {
	cancelled := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(cancelled)
		w.cancel()
	})
	return func(err error) error {
		if !stop() {
			<-cancelled
			return ctx.Err()
		}
		return postgresError(err)
	}
}

func (w *postgresWire) cancel() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	_ = w.pg.CancelRequest(ctx) // a server that cannot be told finds the session closed
	w.pg.Conn().Close()
}

// serverError is PostgreSQL's error in one line.
type serverError struct{ *pgconn.PgError }

func (e serverError) Error() string {
	text := e.Message
	for _, more := range []string{e.Detail, e.Hint} {
		if more != "" {
			text += "; " + strings.TrimSuffix(more, ".")
		}
	}
	return strings.ReplaceAll(text, "\n", " ") + " (SQLSTATE " + e.Code + ")"
}

// fatalClasses are those of SQLSTATE for which no row is to blame: connections, transactions, locks and resources.
const fatalClasses = "08 25 40 53 55 57 58 XX"

func postgresError(err error) error {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case err == nil:
		return nil
	case !ok:
		return fmt.Errorf("the connection was lost: %w", err)
	case failure.Severity == "FATAL" || len(failure.Code) < 2 || strings.Contains(fatalClasses, failure.Code[:2]):
		return serverError{failure}
	}
	return &Refusal{serverError{failure}}
}

func (w *postgresWire) script(ctx context.Context, sql string) (rows int64, err error) {
	w.out, _ = (&pgproto3.Query{String: sql}).Encode(w.out[:0])
	err = w.exchange(ctx, func(message pgproto3.BackendMessage) error {
		switch m := message.(type) {
		case *pgproto3.CommandComplete:
			rows += rowsOfTag(m.CommandTag)
		case *pgproto3.CopyInResponse:
			return errors.New("COPY FROM STDIN has no rows to read here; use Table output")
		}
		return nil
	})
	return rows, err
}

func rowsOfTag(tag []byte) int64 {
	text := row.Freeze(tag)
	if n, ok := shortInteger(text[strings.LastIndexByte(text, ' ')+1:]); ok {
		return n
	}
	return 0
}

// exchange sends w.out, and shows the answers to take, up to the first error.
func (w *postgresWire) exchange(ctx context.Context, take func(pgproto3.BackendMessage) error) error {
	finish := w.watch(ctx)
	sent := make(chan error, 1)
	out, answers := net.Buffers{w.out}, 1
	if w.owesBegin {
		begin, _ := (&pgproto3.Query{String: "BEGIN"}).Encode(nil)
		out, answers, w.owesBegin = net.Buffers{begin, w.out}, 2, false
	}
	send := func() {
		_, err := out.WriteTo(w.pg.Conn())
		sent <- err
	}
	// The server may stop reading until its answers are read.
	if len(w.out) > 8<<10 {
		go send()
	} else {
		send()
	}
	var failure error
	for {
		message, err := w.pg.ReceiveMessage(context.Background())
		switch m := message.(type) {
		case nil:
			w.pg.Conn().Close()
			<-sent
			return finish(err)
		case *pgproto3.ErrorResponse:
			failure = cmp.Or[error](failure, pgconn.ErrorResponseToPgError(m))
		case *pgproto3.ReadyForQuery:
			if answers--; answers == 0 {
				return finish(cmp.Or(<-sent, failure))
			}
		default:
			if answers > 1 {
				continue
			}
			if err := take(message); err != nil {
				w.cancel()
				<-sent
				return cmp.Or(finish(nil), err)
			}
		}
	}
}

// pipeline runs calls in one round trip.
func (w *postgresWire) pipeline(ctx context.Context, calls []Call, describe bool, limit int64, take func(pgproto3.BackendMessage) error) error {
	if w.out = w.out[:0]; w.forgets || len(w.prepared) > mostPrepared {
		clear(w.prepared)
	}
	var parsing []string
	var last *Statement
	var name string
	for n, call := range calls {
		if s := call.Statement; s != last {
			if last, name = s, w.prepared[s.key]; name == "" {
				name = "g" + strconv.Itoa(len(w.prepared))
				w.prepared[s.key], parsing = name, append(parsing, s.key)
				w.appendParse(name, s)
			}
		}
		w.appendBind(name, call)
		if describe && n == 0 {
			w.out = append(w.out, 'D', 0, 0, 0, 6, 'P', 0)
		}
		w.out = binary.BigEndian.AppendUint32(append(w.out, 'E', 0, 0, 0, 9, 0), uint32(min(max(limit, 0), 1<<31-1)))
	}
	w.out = append(w.out, 'S', 0, 0, 0, 4)
	err := w.exchange(ctx, func(message pgproto3.BackendMessage) error {
		if _, parsed := message.(*pgproto3.ParseComplete); parsed {
			parsing = parsing[1:]
		}
		return take(message)
	})
	for _, key := range parsing {
		delete(w.prepared, key)
	}
	return err
}

func (w *postgresWire) appendParse(name string, s *Statement) {
	parse := pgproto3.Parse{Name: name, Query: s.text}
	for n := range s.params {
		parse.ParameterOIDs = append(parse.ParameterOIDs, postgresType(s.params[n].sent, w.untypedStrings || s.untyped))
	}
	w.out, _ = (&pgproto3.Close{ObjectType: 'S', Name: name}).Encode(w.out)
	w.out, _ = parse.Encode(w.out)
}

func (w *postgresWire) appendBind(name string, call Call) {
	start := len(w.out) + 1
	out := append(append(append(w.out, 'B', 0, 0, 0, 0, 0), name...), 0, 0, 0)
	out = binary.BigEndian.AppendUint16(out, uint16(len(call.Statement.params)))
	for n := range call.Statement.params {
		p, v := &call.Statement.params[n], call.Params[n]
		if out = append(out, 0xff, 0xff, 0xff, 0xff); !p.isNull(v, call.Row) {
			at := len(out)
			out = p.appendText(out, v, call.Row, true)
			binary.BigEndian.PutUint32(out[at-4:], uint32(len(out)-at))
		}
	}
	out = append(out, 0, 0)
	binary.BigEndian.PutUint32(out[start:], uint32(len(out)-start))
	w.out = out
}

func postgresColumns(description *pgproto3.RowDescription) []column {
	columns := make([]column, len(description.Fields))
	for n, f := range description.Fields {
		columns[n] = postgresColumn(f.DataTypeOID, int(f.TypeModifier))
		columns[n].Name, columns[n].declared = string(f.Name), fmt.Sprint(f.DataTypeOID, ", ", f.TypeModifier)
	}
	return columns
}

func (w *postgresWire) describe(ctx context.Context, s *Statement) (columns []column, err error) {
	w.out = w.out[:0]
	w.appendParse("", s)
	w.out = append(w.out, 'D', 0, 0, 0, 6, 'S', 0, 'S', 0, 0, 0, 4)
	err = w.exchange(ctx, func(message pgproto3.BackendMessage) error {
		if description, ok := message.(*pgproto3.RowDescription); ok {
			columns = postgresColumns(description)
		}
		return nil
	})
	return columns, err
}

func (w *postgresWire) exec(ctx context.Context, calls []Call, outcomes []Outcome) (done int, err error) {
	err = w.pipeline(ctx, calls, false, 0, func(message pgproto3.BackendMessage) error {
		switch m := message.(type) {
		case *pgproto3.DataRow:
			if calls[done].Statement.returnsKey && len(m.Values) > 0 {
				key, err := strconv.ParseInt(string(m.Values[0]), 10, 64)
				outcomes[done].Key = row.Value{Int: key, Valid: err == nil}
			}
		case *pgproto3.CommandComplete:
			outcomes[done].Rows = rowsOfTag(m.CommandTag)
			done++
		case *pgproto3.EmptyQueryResponse:
			done++
		}
		return nil
	})
	if err != nil && done == len(calls) {
		done-- // its own commit failed
	}
	return done, err
}

func (w *postgresWire) query(ctx context.Context, calls []Call, r *reader) error {
	for start := 0; start < len(calls); start += mostCalls {
		err := w.pipeline(ctx, calls[start:min(start+mostCalls, len(calls))], true, r.Limit, func(message pgproto3.BackendMessage) error {
			switch m := message.(type) {
			case *pgproto3.DataRow:
				return r.addTexts(m.Values)
			case *pgproto3.RowDescription:
				return r.start(postgresColumns(m))
			case *pgproto3.NoData:
				return r.start(nil)
			case *pgproto3.CommandComplete, *pgproto3.PortalSuspended, *pgproto3.EmptyQueryResponse:
				r.endQuery()
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// addTexts adds a row of values as text, with nil for null.
func (r *reader) addTexts(values [][]byte) error {
	for n, value := range values {
		if value == nil {
			r.columns[n].AppendNull()
		} else if err := r.columns[n].text(value); err != nil {
			return r.badValue(n, err)
		}
	}
	return r.endRow()
}

func (w *postgresWire) begin(context.Context) error {
	w.owesBegin = true
	return nil
}

func (w *postgresWire) end(ctx context.Context, commit bool) error {
	// The server answers a COMMIT after an error by rolling back, and calls that a success.
	if commit && w.pg.TxStatus() == 'E' {
		return errors.New("the database has rolled back the transaction after an error")
	}
	_, err := w.script(ctx, endSQL(commit))
	return err
}

func (w *postgresWire) reset(ctx context.Context) error {
	clear(w.prepared)
	_, err := w.script(ctx, "DISCARD ALL")
	return err
}

func (w *postgresWire) ping(ctx context.Context) error {
	_, err := w.script(ctx, "")
	return err
}

func (w *postgresWire) close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	w.pg.Close(ctx)
}
