package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"sync"

	vertigo "github.com/vertica/vertica-sql-go"
	"github.com/vertica/vertica-sql-go/logger"
)

// verticaConnector opens sessions of Vertica's own driver, and keeps them from its surprises: it prints to the standard
// output, reads the standard input for a COPY, holds a whole result in memory, and panics on a statement that gives text.
type verticaConnector string

var silenceVertica = sync.OnceFunc(func() { logger.SetLogLevel(logger.NONE) })

func (verticaConnector) Driver() driver.Driver { return &vertigo.Driver{} }

func (address verticaConnector) Connect(context.Context) (driver.Conn, error) {
	silenceVertica()
	opened, err := address.Driver().Open(string(address))
	if err != nil {
		return nil, err
	} else if conn, ok := opened.(transactingConn); ok {
		return verticaConn{conn}, nil
	}
	return nil, errOtherDriver
}

type transactingConn interface {
	driver.Conn
	driver.ConnBeginTx
}

type verticaConn struct{ transactingConn }

type queryingStmt interface {
	driver.Stmt
	driver.StmtQueryContext
}

func (c verticaConn) Prepare(query string) (driver.Stmt, error) {
	prepared, err := c.transactingConn.Prepare(query)
	if err != nil {
		return nil, err
	} else if s, ok := prepared.(queryingStmt); ok {
		return verticaStmt{s}, nil
	}
	return nil, errOtherDriver
}

type verticaStmt struct{ queryingStmt }

// NumInput leaves counting to the server: the driver finds no marks in a statement that holds a mail address.
func (verticaStmt) NumInput() int { return -1 }

// copyInput is the key under which a context has the io.Reader for a COPY.
type copyInput struct{}

type noInput struct{}

func (noInput) Read([]byte) (int, error) {
	return 0, errors.New("only a loading step can COPY from STDIN")
}

// verticaRowsInMemory is how many rows of a result the driver holds before it uses a temporary file.
const verticaRowsInMemory = 10_000

func (s verticaStmt) run(ctx context.Context, args []driver.NamedValue, rowsInMemory int) (driver.Rows, error) {
	input, found := ctx.Value(copyInput{}).(io.Reader)
	if !found {
		input = noInput{}
	}
	own := vertigo.NewVerticaContext(ctx)
	if err := errors.Join(own.SetCopyInputStream(input), own.SetInMemoryResultRowLimit(rowsInMemory)); err != nil {
		return nil, err
	}
	return s.queryingStmt.QueryContext(own, args)
}

func (s verticaStmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return s.run(ctx, args, verticaRowsInMemory)
}

// ExecContext reads the count of changed rows, which the server gives as a result.
func (s verticaStmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	rows, err := s.run(ctx, args, 0)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	count, values := 0, make([]driver.Value, len(rows.Columns()))
	if len(values) == 1 && rows.Next(values) == nil {
		count, _ = values[0].(int)
	}
	return driver.RowsAffected(count), nil
}
