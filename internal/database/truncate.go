package database

import (
	"context"
	"fmt"
)

// Truncate empties a quoted table. In a transactional session it deletes the rows, which can be undone everywhere.
func (c *Conn) Truncate(ctx context.Context, table string) error {
	sql := c.TruncateSQL(table)
	if c.transactional || c.Dialect.emptiesByDelete {
		sql = "DELETE FROM " + table
	}
	_, err := c.Run(ctx, sql)
	return err
}

// commit commits a block.
type commit func(ctx context.Context) error

// emptying takes the place of a TRUNCATE that commits by itself. It readies the open transaction so that the loader's
// table is as after a TRUNCATE and a block of up to blockSize rows once the commit that it gives has been called, and
// keeps its old rows until then. It gives nil, or a [Refusal], where it cannot.
type emptying func(ctx context.Context, l *Loader, schema, name string, blockSize int) (commit, error)

// TruncateCommits reports whether a TRUNCATE cannot be undone, so that [Blocks.Truncate] has to find another way.
func (c *Conn) TruncateCommits() bool { return c.Dialect.empty != nil && !c.transactional }

// Truncate empties the loader's table, which a step names by schema and name, as a part of the first block: the old
// rows stay unless that is committed. Where no way to do so gives the result of a TRUNCATE, they go at once.
func (b *Blocks) Truncate(ctx context.Context, l *Loader, schema, name string) error {
	c := b.conn
	err := c.Begin(ctx)
	if err == nil && c.TruncateCommits() {
		var first commit
		if first, err = c.Dialect.empty(ctx, l, schema, name, b.size); err == nil && first != nil {
			b.next = first
			return nil
		}
	}
	if err != nil && !IsRefusal(err) {
		return err
	}
	return c.Truncate(ctx, l.table)
}

// oracleSideEffects gives a row if a DELETE would fire a trigger, or could reach the rows of another table.
const oracleSideEffects = `SELECT 1 FROM all_triggers
	WHERE table_owner = %[1]s AND table_name = %[2]s AND status = 'ENABLED' AND triggering_event LIKE '%%DELETE%%'
	UNION ALL SELECT 1 FROM all_constraints f JOIN all_constraints k ON k.owner = f.r_owner AND k.constraint_name = f.r_constraint_name
	WHERE k.owner = %[1]s AND k.table_name = %[2]s AND f.status = 'ENABLED' AND f.delete_rule <> 'NO ACTION'`

// oracleEmptying deletes the old rows, unless they are so many that the server could run out of room to undo that.
func oracleEmptying(ctx context.Context, l *Loader, schema, name string, _ int) (commit, error) {
	const mostRows = 1_000_000
	c := l.conn
	tables, err := c.findNamed(ctx, schema, name)
	if len(tables) == 0 {
		return nil, err
	}
	if effects, err := c.ask(ctx, oracleSideEffects, tables[0]); err != nil || len(effects) > 0 {
		return nil, err
	}
	rows, err := c.Integer(ctx, fmt.Sprintf("SELECT COUNT(*) FROM %s WHERE ROWNUM <= %d", l.table, mostRows+1))
	if err != nil || rows.Int > mostRows {
		return nil, err
	}
	_, err = c.Run(ctx, "DELETE FROM "+l.table)
	return c.Commit, err
}
