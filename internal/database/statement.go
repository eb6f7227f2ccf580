package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Statement is SQL whose ? marks are bound from rows, by Kettle's rules: an empty String is null, a Number is rounded
// to its field's precision, and a Boolean is Y or N unless the connection has that type. It needs no closing.
type Statement struct {
	conn   *Conn
	parts  []string // the SQL around its marks
	text   string   // with the dialect's marks
	key    string   // is equal for statements that a server can take for the same
	fields row.Fields
	params []param
	// returnsKey says that the statement is an insert that gives its generated key.
	returnsKey bool
	untyped    bool // the server is to choose the types of String parameters
	err        error
}

// Prepare gives a statement with one parameter for each field. It reaches no server: errors come when it is used.
func (c *Conn) Prepare(sql string, params row.Fields) *Statement {
	s := &Statement{conn: c, parts: []string{c.Dialect.bare(sql)}, fields: params}
	if len(params) > 0 {
		s.parts = c.Dialect.cut(s.parts[0], '?')
	}
	s.text = c.Dialect.numbered(s.parts)
	s.params, s.err = c.params(params)
	if marks := len(s.parts) - 1; marks != len(params) {
		s.err = fmt.Errorf("the SQL has %d ? marks, and %d values are given for them", marks, len(params))
	}
	types := make([]byte, len(s.params))
	for n := range s.params {
		types[n] = byte(s.params[n].sent)
	}
	s.key = s.text + string(types)
	return s
}

// PrepareInsert gives the statement that inserts a row into the named columns of a quoted table. With returnKey, each
// [Outcome] has the key that the database generated: that in keyColumn or, if that is empty, the table's own.
func (c *Conn) PrepareInsert(table string, columns []string, params row.Fields, returnKey bool, keyColumn string) *Statement {
	sql := c.InsertSQL(table, columns)
	if returnKey && c.Dialect.returning != nil {
		if keyColumn != "" {
			keyColumn = c.Quote(keyColumn)
		}
		if sql = c.Dialect.returning(sql, keyColumn); sql == "" {
			return &Statement{conn: c, err: fmt.Errorf("generated keys are not supported on %s", c.Dialect.Name)}
		}
	}
	s := c.Prepare(sql, params)
	s.returnsKey = returnKey
	return s
}

// SQL gives the statement as the server gets it.
func (s *Statement) SQL() string { return s.text }

// ErrMustRun is the error of [Statement.Describe] for a query whose fields only running it can tell.
var ErrMustRun = errors.New("the fields of the query are known only once it runs")

// Describe gives the fields of a query without running it, or [ErrMustRun].
func (s *Statement) Describe(ctx context.Context) (row.Fields, error) {
	columns, err := s.columns(ctx)
	if err != nil {
		return nil, err
	}
	return s.conn.fields(columns), nil
}

func (s *Statement) columns(ctx context.Context) (columns []column, err error) {
	if s.err != nil {
		return nil, s.err
	}
	c := s.conn
	err = c.use(ctx, func() error {
		return c.guarded(ctx, func() (err error) {
			columns, err = c.wire.describe(ctx, s)
			return err
		})
	})
	return columns, err
}

// Fields is [Statement.Describe], but where it has to it runs the query, with nulls for parameters, and undoes that.
func (s *Statement) Fields(ctx context.Context) (row.Fields, error) {
	fields, err := s.Describe(ctx)
	if !errors.Is(err, ErrMustRun) {
		return fields, err
	}
	if !s.conn.transactional && !s.conn.inTransaction && s.conn.Dialect.Verb(s.text) != "SELECT" {
		if err := s.conn.Begin(ctx); err != nil {
			return nil, err
		}
		defer s.conn.Rollback(ctx)
	}
	err = s.Query(ctx, row.NullRows(s.fields, 1), Reading{Limit: 1}, func(r Result) error {
		fields = r.Fields
		return nil
	})
	return fields, err
}

// Once is the parameters of a statement that has none, and is to run once.
func Once() row.Batch { return row.Batch{Len: 1} }

// Reading says how to read the rows of a query. The zero value reads them all, as the types that Kettle gives them.
type Reading struct {
	// Limit, unless 0, is the most rows to read for each row of parameters.
	Limit int64
	// BatchSize is the most rows in a [Result].
	BatchSize int
	// As gives the types to read the columns as, in order, such as those of [Statement.Fields].
	As row.Fields
	// Numbered says that the first column has the number by which to name each row: see [Narrowed].
	Numbered bool
}

// Result is some rows of a query.
type Result struct {
	Fields row.Fields
	Rows   row.Batch
	// Of gives for each row the index of the row of parameters that it answers. It never falls.
	Of []int32
}

// Query runs the query for each row of params, in order and in as few round trips as it can, and streams the rows to
// emit: at least once, if params has rows. emit must not use the Conn, and its error ends the session. When the
// database refuses a query, the rows of those before it have been emitted, and the error is a [*CallError].
func (s *Statement) Query(ctx context.Context, params row.Batch, how Reading, emit func(Result) error) error {
	if s.err != nil || params.Len == 0 {
		return s.err
	}
	c := s.conn
	return c.use(ctx, func() error {
		r := &reader{def: c.Definition, Reading: how, emit: emit}
		r.BatchSize = cmp.Or(r.BatchSize, 4096)
		query := func() error { return c.wire.query(ctx, s.Calls(params), r) }
		err := c.guarded(ctx, query)
		if IsRefusal(err) {
			err = &CallError{int(r.call), err}
			if r.columns == nil {
				return err
			}
		} else if err != nil {
			return err
		}
		return cmp.Or(r.flush(), err)
	})
}

// All is [Statement.Query] for a result that is known to be small, which it gives whole.
func (s *Statement) All(ctx context.Context, params row.Batch, how Reading) (Result, error) {
	var all Result
	var batches []row.Batch
	err := s.Query(ctx, params, how, func(r Result) error {
		all.Fields, all.Of, batches = r.Fields, append(all.Of, r.Of...), append(batches, r.Rows)
		return nil
	})
	if len(batches) == 1 {
		all.Rows = batches[0]
	} else if len(batches) > 1 {
		all.Rows = row.Concat(batches)
	}
	return all, err
}

// Integer runs a query that has no parameters, and gives the first value of its first row, or a null.
func (c *Conn) Integer(ctx context.Context, sql string) (row.Value, error) {
	how := Reading{Limit: 1, As: row.Fields{row.NewField("n", row.Integer)}}
	result, err := c.Prepare(sql, nil).All(ctx, Once(), how)
	if err != nil || result.Rows.Len == 0 {
		return row.Value{}, err
	}
	return result.Rows.Columns[0].Value(0), nil
}

// TableFields gives the columns of a quoted table or view. The error for one that is missing is a [Refusal].
func (c *Conn) TableFields(ctx context.Context, table string) (row.Fields, error) {
	return c.Prepare("SELECT * FROM "+table+" WHERE 1 = 0", nil).Fields(ctx)
}

// TableExists reports whether a quoted table or view is there.
func (c *Conn) TableExists(ctx context.Context, table string) (bool, error) {
	_, err := c.TableFields(ctx, table)
	if IsRefusal(err) {
		return false, nil
	}
	return err == nil, err
}

// ColumnExists reports whether a quoted table is there, and has a column.
func (c *Conn) ColumnExists(ctx context.Context, table, column string) (bool, error) {
	fields, err := c.TableFields(ctx, table)
	if IsRefusal(err) {
		return false, nil
	}
	return fields.Index(c.Dialect.stored(c.Quote(column))) >= 0, err
}

// Texts runs a query whose result is small, and gives its rows as texts, with the empty one for null.
func (c *Conn) Texts(ctx context.Context, sql string, args ...string) ([][]string, error) {
	fields, params := make(row.Fields, len(args)), Once()
	for n, arg := range args {
		fields[n] = row.NewField("", row.String)
		params.Columns = append(params.Columns, row.Repeat(row.String, row.Text(arg), 1))
	}
	result, err := c.Prepare(sql, fields).All(ctx, params, Reading{})
	rows := make([][]string, result.Rows.Len)
	for i := range rows {
		rows[i] = make([]string, len(result.Fields))
		for n, v := range result.Rows.Columns {
			if !v.IsNull(i) {
				rows[i][n] = string(row.AppendPlain(nil, v, i))
			}
		}
	}
	return rows, err
}
