package database

import (
	"context"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// redshiftBulk inserts many rows with each statement. Redshift has no triggers or rules.
func redshiftBulk(_ context.Context, l *Loader) (*bulkPath, error) {
	if l.on == Skip {
		return nil, nil
	}
	return &bulkPath{final: true, load: func(ctx context.Context, parts []Load) error {
		return l.insertMany(ctx, parts, 32767)
	}}, nil
}

// insertMany inserts rows by statements of many rows each, which have at most so many parameters.
func (l *Loader) insertMany(ctx context.Context, parts []Load, mostParams int) error {
	marks := ", (?" + strings.Repeat(", ?", len(l.columns)-1) + ")"
	return l.insertGroups(ctx, parts, min(max(mostParams/len(l.columns), 1), 500), func(rows int) string {
		return l.conn.InsertSQL(l.table, l.columns) + strings.Repeat(marks, rows-1)
	})
}

// insertGroups inserts up to most rows at a time, by the statement that spell gives for their number.
func (l *Loader) insertGroups(ctx context.Context, parts []Load, most int, spell func(rows int) string) error {
	c, statements := l.conn, map[int]*Statement{}
	for _, part := range parts {
		for start := 0; start < part.Len; start += most {
			rows := min(most, part.Len-start)
			var params []*row.Vector
			for i := range rows {
				params = append(params, part.Batch.Slice(start+i, start+i+1).Columns...)
			}
			if statements[rows] == nil {
				statements[rows] = c.Prepare(spell(rows), slices.Repeat(l.insert.fields, rows))
			}
			if _, err := c.wire.exec(ctx, []Call{{statements[rows], params, 0}}, make([]Outcome, 1)); err != nil {
				return err
			}
		}
	}
	return nil
}
