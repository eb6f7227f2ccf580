package database

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Counts are the rows that a script's statements touched, which Kettle tells apart by each one's first word.
type Counts struct{ Inserted, Updated, Deleted, Read int64 }

func (c *Counts) add(verb string, rows int64) {
	switch verb {
	case "INSERT":
		c.Inserted += rows
	case "UPDATE":
		c.Updated += rows
	case "DELETE":
		c.Deleted += rows
	case "SELECT", "SHOW":
		c.Read += rows
	}
}

// Script is SQL statements, each of which takes all of the script's parameters, or none if it has no ? marks.
type Script struct {
	conn       *Conn
	statements []*Statement
}

// PrepareScript splits sql at its semicolons, unless it is to be sent whole.
func (c *Conn) PrepareScript(sql string, whole bool, params row.Fields) *Script {
	texts, s := c.Dialect.Split(sql), &Script{conn: c}
	if whole && len(texts) > 0 {
		texts = []string{sql}
	}
	for _, text := range texts {
		if len(params) > 0 && c.Dialect.Marks(text) > 0 {
			s.statements = append(s.statements, c.Prepare(text, params))
		} else {
			s.statements = append(s.statements, c.Prepare(text, nil))
		}
	}
	return s
}

// Run runs the statements with the first row of params, up to one that fails. A [Refusal] leaves an open transaction
// fit for use.
func (s *Script) Run(ctx context.Context, params row.Batch) (counts Counts, err error) {
	for n, statement := range s.statements {
		var rows int64
		if len(statement.params) == 0 {
			rows, err = s.conn.Run(ctx, statement.text)
		} else if outcomes, failure := s.conn.Exec(ctx, statement.Calls(params.Slice(0, 1)), Skip); failure == nil {
			rows, err = outcomes[0].Rows, outcomes[0].Err
		} else {
			err = failure
		}
		if err != nil {
			if len(s.statements) > 1 {
				err = fmt.Errorf("statement %d, %s: %w", n+1, row.Quote(statement.text), err)
			}
			return counts, err
		}
		counts.add(s.conn.Dialect.Verb(statement.text), rows)
	}
	return counts, nil
}

// Call gives the script as a call with row i of params, if it is one change of rows, and the session can send many such
// at once.
func (s *Script) Call(params row.Batch, i int) (Call, bool) {
	d := s.conn.Dialect
	if len(s.statements) != 1 || d.noSavepoints || !slices.Contains([]Family{Postgres, MySQL, SQLite}, d.Family) {
		return Call{}, false
	}
	one := s.statements[0]
	// A text that leaves a quote or a comment open would take in the statements after it.
	isClosed := len(d.cut(one.text+"\n;", ';')) == 2 && (!d.backslashes || !strings.Contains(one.text, `\`))
	return Call{one, params.Columns, i}, isClosed && one.err == nil && slices.Contains([]string{"INSERT", "UPDATE", "DELETE"}, d.Verb(one.text))
}

// Counts gives those of the call's outcome.
func (c Call) Counts(outcome Outcome) (counts Counts) {
	counts.add(c.Statement.conn.Dialect.Verb(c.Statement.text), outcome.Rows)
	return counts
}
