package database

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// insertEach writes rows that each name their table, or need their generated keys.
func (w *tableWriter) insertEach(t *engine.Task, schema string, tableOf trans.Kernel, keyed bool) error {
	callsOf := w.callsByTable(schema, tableOf, keyed)
	if tableOf == nil {
		w.loader = w.db.NewKeyLoader(w.table, w.written.columns, w.written.fields.Fields(), w.on)
		callsOf = func(b row.Batch) ([]database.Call, error) { return w.loader.Calls(w.written.fields.In(b)), nil }
	}
	return w.run(t, func(ctx context.Context) error {
		if err := w.in.Each(func(b row.Batch) error { return w.exec(ctx, b, callsOf, keyed) }); err != nil {
			return err
		}
		return w.truncate(ctx, false)
	})
}

// inserts gives the insert of each row.
type inserts func(b row.Batch) ([]database.Call, error)

func (w *tableWriter) callsByTable(schema string, tableOf trans.Kernel, keyed bool) inserts {
	statements := map[string]*database.Statement{}
	return func(b row.Batch) ([]database.Call, error) {
		var bad row.Faults
		names, calls, params := tableOf(b, &bad), make([]database.Call, b.Len), w.written.fields.In(b).Columns
		for i := range calls {
			name := names.Text(i)
			if name == "" {
				bad.Add(i, "", errors.New("the name of its table is empty"))
			} else if statements[name] == nil {
				statements[strings.Clone(name)] = w.db.PrepareInsert(w.db.Table(schema, name), w.written.columns, w.written.fields.Fields(), keyed, "")
			}
			calls[i] = database.Call{Statement: statements[name], Params: params, Row: i}
		}
		if len(bad) > 0 {
			return nil, engine.RowError(b, bad.First())
		}
		return calls, nil
	}
}

func (w *tableWriter) exec(ctx context.Context, b row.Batch, callsOf inserts, keyed bool) error {
	for start := 0; start < b.Len; {
		end := start + min(b.Len-start, w.blocks.Room())
		part := b.Slice(start, end)
		if err := cmp.Or(w.truncate(ctx, true), w.db.Begin(ctx)); err != nil {
			return err
		}
		calls, err := callsOf(part)
		if err != nil {
			return err
		}
		outcomes, err := w.db.Exec(ctx, calls, w.on)
		if err != nil {
			return dbstep.AtRow(part, err)
		}
		image, bad := part, dbstep.Refused(outcomes)
		if keyed {
			keys := row.NewBuilder(row.Integer, part.Len)
			for i, outcome := range outcomes {
				if keys.Append(outcome.Key); !outcome.Key.Valid && outcome.Err == nil {
					return engine.RowError(part, row.Fault{Row: i, Err: errors.New("the database generated no key for it")})
				}
			}
			image = part.With(keys.Vector())
		}
		if err := w.passOn(part, image, bad, &w.task.Output); err != nil {
			return err
		}
		if err := w.count(ctx, part.Len-len(bad), &w.task.Output); err != nil {
			return err
		}
		start = end
	}
	return nil
}
