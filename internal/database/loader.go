package database

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Loader inserts rows into one table, by the database's bulk path wherever that gives the same result as single inserts.
type Loader struct {
	conn    *Conn
	table   string
	columns []string
	insert  *Statement
	on      OnRefusal
	bulk    *bulkPath
	asText  bool       // the server is to read Strings as the types of their columns
	numbers *numbering // set from a [Blocks.Truncate] to the commit after it
}

// bulkPath is a fast way into a table. Unless it is final, a load that is refused leaves no row behind.
type bulkPath struct {
	// appendRow, which may be nil, formats one row, or gives nil for one that needs a single insert. It is safe for concurrent use.
	appendRow func(dst []byte, columns []*row.Vector, i int) []byte
	load      func(ctx context.Context, parts []Load) error
	// final says that a refused load is not to be tried again row by row.
	final bool
}

// NewLoader looks at a quoted table, and gives the way to insert values of the given fields into the named columns.
func (c *Conn) NewLoader(ctx context.Context, table string, columns []string, fields row.Fields, on OnRefusal) (*Loader, error) {
	l := &Loader{conn: c, table: table, columns: columns, on: on, insert: c.PrepareInsert(table, columns, fields, false, "")}
	return l.findBulkPath(ctx)
}

// NewKeyLoader gives a loader whose [Loader.Calls] give the keys that the database generates.
func (c *Conn) NewKeyLoader(table string, columns []string, fields row.Fields, on OnRefusal) *Loader {
	return &Loader{conn: c, table: table, columns: columns, on: on, insert: c.PrepareInsert(table, columns, fields, true, "")}
}

// Calls gives an insert for each row.
func (l *Loader) Calls(b row.Batch) []Call {
	if l.numbers != nil {
		return l.numbers.loader.Calls(l.numbers.fill(b))
	}
	return l.insert.Calls(b)
}

// NewBulkLoader is [Conn.NewLoader] for the bulk loaders of Kettle, which hand the server text: a value may go into a
// column of any type, no Number is rounded, and an empty String is not null.
func (c *Conn) NewBulkLoader(ctx context.Context, table string, columns []string, fields row.Fields, duplicates Duplicates, on OnRefusal) (*Loader, error) {
	l := &Loader{conn: c, table: table, columns: columns, asText: true, on: on}
	sql := c.InsertSQL(table, columns)
	if duplicates != RefuseDuplicates {
		if c.Dialect.insertVerbs[duplicates] == "" {
			return nil, fmt.Errorf("%s cannot replace or ignore duplicate rows in a load", c.Dialect.Name)
		}
		sql = c.Dialect.insertVerbs[duplicates] + strings.TrimPrefix(sql, "INSERT")
	}
	l.insert = c.Prepare(sql, fields)
	l.insert.untyped, l.insert.key = true, l.insert.key+" untyped"
	for n := range l.insert.params {
		p := &l.insert.params[n]
		if p.emptyIsNull, p.places = false, -1; p.letters {
			*p = param{sent: row.Boolean}
		}
	}
	return l.findBulkPath(ctx)
}

// Duplicates says what a bulk load does with a row whose key is there already.
type Duplicates uint8

// The ways to treat duplicates.
const (
	RefuseDuplicates Duplicates = iota
	ReplaceDuplicates
	IgnoreDuplicates
)

func (l *Loader) findBulkPath(ctx context.Context) (*Loader, error) {
	c, table, columns := l.conn, l.table, l.columns
	if l.insert.err != nil || c.Dialect.bulk == nil || len(columns) == 0 {
		return l, l.insert.err
	}
	var err error
	if l.bulk, err = c.Dialect.bulk(ctx, l); IsRefusal(err) {
		err = nil // an insert will tell what is wrong with the table
	}
	c.log.Detailedf("Loading %s in bulk: %t", table, l.bulk != nil)
	return l, err
}

// Load is rows that are ready to be inserted.
type Load struct {
	row.Batch
	text []byte
	ends []int // where each row's text starts, and then where the last ends
}

// Slice gives the rows from start up to end.
func (l Load) Slice(start, end int) Load {
	if l.Batch = l.Batch.Slice(start, end); l.ends != nil {
		l.ends = l.ends[start : end+1]
	}
	return l
}

// Size estimates the bytes of the rows.
func (l Load) Size() int {
	if l.ends == nil {
		return l.Batch.Size()
	}
	return len(l.formatted())
}

func (l Load) formatted() []byte { return l.text[l.ends[0]:l.ends[l.Len]] }

// Format readies decoded rows. It is safe for concurrent use, so that other cores can work while the server does.
func (l *Loader) Format(b row.Batch) Load {
	load := Load{Batch: b}
	if l.bulk == nil || l.bulk.appendRow == nil {
		return load
	}
	const sample = 16
	load.ends = make([]int, b.Len+1)
	for i := range b.Len {
		if i == sample {
			load.text = append(make([]byte, 0, min(len(load.text)/sample*b.Len*5/4, mostText)), load.text...)
		}
		if load.text = l.bulk.appendRow(load.text, b.Columns, i); load.text == nil {
			return Load{Batch: b}
		}
		load.ends[i+1] = len(load.text)
	}
	return load
}

// fewestForBulk is the number of rows below which single inserts are as quick.
const fewestForBulk = 4

// Insert inserts the rows in order, within a transaction that it opens if there is none. It gives the rows that were
// skipped, counted through all the parts, as is the index of a [*CallError].
func (l *Loader) Insert(ctx context.Context, parts []Load) (skipped row.Faults, err error) {
	if l.numbers != nil {
		return l.numbers.insert(ctx, parts)
	}
	c, rows, inBulk := l.conn, 0, l.bulk != nil
	for _, part := range parts {
		rows, inBulk = rows+part.Len, inBulk && (l.bulk.appendRow == nil || part.ends != nil)
	}
	err = c.use(ctx, func() error {
		if err := c.begin(ctx); err != nil {
			return err
		}
		if inBulk && rows >= fewestForBulk {
			load := func() error { return l.bulk.load(ctx, parts) }
			if l.on == Skip {
				err = c.guarded(ctx, load)
			} else {
				err = load()
			}
			// Single inserts find the refused rows, where the transaction lives to try them.
			if !IsRefusal(err) || l.bulk.final || l.on == Stop && c.Dialect.errorsAbort {
				return err
			}
		}
		skipped, err = l.insertEach(ctx, parts)
		return err
	})
	return skipped, err
}

func (l *Loader) insertEach(ctx context.Context, parts []Load) (skipped row.Faults, err error) {
	before := 0
	for _, part := range parts {
		outcomes, err := l.conn.exec(ctx, l.insert.Calls(part.Batch), l.on)
		if failed, ok := errors.AsType[*CallError](err); ok {
			failed.Index += before
		}
		if err != nil {
			return nil, err
		}
		for i := range outcomes {
			if outcomes[i].Err != nil {
				skipped.Add(before+i, "", outcomes[i].Err)
			}
		}
		before += part.Len
	}
	return skipped, nil
}
