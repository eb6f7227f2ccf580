package rejects

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/endpoint"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// table has a session of its own, so that its records outlive the transactions of the run.
type table struct {
	ctx    context.Context
	conn   *database.Conn
	loader *database.Loader
	fields row.Fields
	// held, if set, keeps the records to the end: the database has one writer at a time, which may be a step.
	held *spill.List
}

func openTable(ctx context.Context, call *run.Call, doc *run.Document, destination string) (*table, error) {
	db, err := endpoint.Open(call, doc, "reject", destination)
	if err != nil {
		return nil, err
	}
	if db.TableName == "" {
		return nil, errors.New("?table= names no table")
	}
	t := &table{ctx: context.WithoutCancel(ctx), conn: db.NewConn()}
	for _, name := range columns {
		t.fields = append(t.fields, row.NewField(name, row.String))
	}
	name := db.Table(db.InSchema, db.TableName)
	if err := t.prepare(ctx, name); err != nil {
		t.conn.Close()
		return nil, fmt.Errorf("table %s: %w", name, err)
	}
	if db.Dialect.ReadersBlockWriters {
		t.held = call.Env.Engine.Memory.NewList()
	}
	return t, nil
}

func (t *table) prepare(ctx context.Context, name string) error {
	exists, err := t.conn.TableExists(ctx, name)
	if err == nil && !exists {
		_, err = t.conn.Run(ctx, t.conn.CreateTableSQL(name, t.fields))
	}
	if err != nil {
		return err
	}
	has, err := t.conn.TableFields(ctx, name)
	if err != nil {
		return err
	}
	for _, column := range columns {
		if has.Index(column) < 0 {
			return fmt.Errorf("it has no column %s, and needs %s", column, strings.Join(columns[:], ", "))
		}
	}
	t.loader, err = t.conn.NewLoader(ctx, name, columns[:], t.fields, database.Stop)
	return err
}

func (t *table) add(records []record) error {
	rows := row.NewBatchBuilder(t.fields)
	var values [len(columns)]row.Value
	for _, r := range records {
		for n, text := range r {
			values[n] = row.TextOrNull(database.Storable(text))
		}
		rows.Append(values[:]...)
	}
	if t.held != nil {
		return t.held.Append(rows.Batch())
	}
	if err := t.insert(rows.Batch()); err != nil {
		t.conn.Rollback(t.ctx)
		return err
	}
	return t.conn.Commit(t.ctx)
}

func (t *table) insert(b row.Batch) error {
	_, err := t.loader.Insert(t.ctx, []database.Load{t.loader.Format(b)})
	return err
}

func (t *table) close() error {
	defer t.conn.Close()
	if t.held == nil {
		return nil
	}
	defer t.held.Close()
	if err := t.held.Drain(t.insert); err != nil {
		return err
	}
	return t.conn.Commit(t.ctx)
}
