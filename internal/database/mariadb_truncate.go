package database

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// fewRows are deleted in a moment. Deleting a row takes longer than loading one.
const fewRows = 50_000

// mariadbTraits gives a row for a base table that TRUNCATE would not refuse for a reference to it: see [mariadbTable].
const mariadbTraits = `SELECT engine = 'InnoDB',
	(SELECT GROUP_CONCAT(DISTINCT action_timing, ' ', event_manipulation) FROM information_schema.triggers
		WHERE event_object_schema = %[1]s AND event_object_table = %[2]s),
	EXISTS (SELECT 1 FROM information_schema.referential_constraints WHERE constraint_schema = %[1]s AND table_name = %[2]s),
	auto_increment, @@sql_mode NOT LIKE '%%NO_AUTO_VALUE_ON_ZERO%%', @@auto_increment_increment = 1
	FROM information_schema.tables WHERE table_schema = %[1]s AND table_name = %[2]s AND table_type = 'BASE TABLE'
	AND NOT (@@foreign_key_checks AND EXISTS (SELECT 1 FROM information_schema.referential_constraints
		WHERE unique_constraint_schema = %[1]s AND referenced_table_name = %[2]s AND (constraint_schema, table_name) <> (%[1]s, %[2]s)))`

const mariadbStoredColumns = `SELECT column_name, extra LIKE '%%auto_increment%%' FROM information_schema.columns
	WHERE table_schema = %[1]s AND table_name = %[2]s AND extra NOT REGEXP '(VIRTUAL|STORED) GENERATED'`

// mariadbTable is what decides how a table's old rows can be kept.
type mariadbTable struct {
	*Loader
	schema          string
	canUndo, refers bool
	triggers        string   // such as BEFORE INSERT,AFTER DELETE
	stored          []string // the columns that are not computed
	// numbered is the AUTO_INCREMENT column, or empty. zeroAsks says that 0 asks for its next number, as a null does.
	numbered, nextNumber  string
	zeroAsks, countsByOne bool
}

// mariadbEmptying tries the ways that suit the table, of which each needs rights that the user may lack.
func mariadbEmptying(ctx context.Context, l *Loader, schema, name string, blockSize int) (commit, error) {
	t, err := readMariaDBTable(ctx, l, schema, name)
	if t == nil {
		return nil, err
	}
	beyond, err := l.conn.Texts(ctx, fmt.Sprintf("SELECT 1 FROM %s LIMIT 1 OFFSET %d", l.table, max(fewRows, blockSize)))
	if err != nil {
		return nil, err
	}
	var ways []func(context.Context) (commit, error)
	if t.canUndo && !strings.Contains(t.triggers, "DELETE") {
		ways = append(ways, t.deleteRows)
	}
	// A copy of the table has neither its triggers nor its foreign keys.
	switch isAlike := !t.refers && !strings.Contains(t.triggers, "INSERT"); {
	case isAlike && (len(beyond) > 0 || t.numbered != "" && (l.on == Skip || !t.countsByOne || !l.canNumber(t.numbered))):
		ways = slices.Insert(ways, 0, t.fillCopy)
	case isAlike, l.on == Stop && !strings.Contains(t.triggers, "BEFORE INSERT"):
		ways = append(ways, t.fillCopy)
	}
	for _, way := range ways {
		if commit, err := way(ctx); !IsRefusal(err) {
			return commit, err
		}
	}
	return nil, nil
}

// readMariaDBTable gives nil for a table that has no rows to keep, or that TRUNCATE will refuse.
func readMariaDBTable(ctx context.Context, l *Loader, schema, name string) (*mariadbTable, error) {
	c := l.conn
	if rows, err := c.Texts(ctx, "SELECT 1 FROM "+l.table+" LIMIT 1"); len(rows) == 0 {
		return nil, err
	}
	tables, err := c.findNamed(ctx, schema, name)
	if len(tables) == 0 {
		return nil, err
	}
	traits, err := c.ask(ctx, mariadbTraits, tables[0])
	if len(traits) == 0 {
		return nil, err
	}
	r := traits[0]
	t := &mariadbTable{
		Loader: l, schema: tables[0].Schema, canUndo: r[0] == "1", triggers: r[1], refers: r[2] == "1",
		nextNumber: r[3], zeroAsks: r[4] == "1", countsByOne: r[5] == "1",
	}
	columns, err := c.ask(ctx, mariadbStoredColumns, tables[0])
	if err != nil {
		return nil, err
	}
	for _, column := range columns {
		if t.stored = append(t.stored, column[0]); column[1] == "1" {
			t.numbered = column[0]
		}
	}
	return t, nil
}

// deleteRows deletes the old rows within the block.
func (t *mariadbTable) deleteRows(ctx context.Context) (commit, error) {
	c, setCounter := t.conn, "ALTER TABLE "+t.table+" AUTO_INCREMENT = "
	if t.numbered != "" { // this changes nothing, and shows that the user may set the counter back later
		if _, err := c.Run(ctx, setCounter+t.nextNumber); err != nil {
			return nil, err
		}
	}
	// As with TRUNCATE, no cascade is to reach another table.
	if _, err := c.Run(ctx, "SET STATEMENT foreign_key_checks = 0 FOR DELETE FROM "+t.table); err != nil || t.numbered == "" {
		return c.Commit, err
	}
	if t.countsByOne && t.canNumber(t.numbered) {
		if err := t.startNumbering(ctx, t.numbered, t.zeroAsks); err != nil {
			return nil, fatal(err)
		}
	}
	return func(ctx context.Context) error {
		t.numbers = nil
		err := c.Commit(ctx)
		if err == nil {
			_, err = c.Run(ctx, setCounter+"1") // the server goes on from the greatest
		}
		return err
	}, nil
}

// fillCopy has the block go into a temporary copy of the table, which hides it from this session by having its name.
// The commit is then one statement that truncates the table and moves the rows, and which the server runs to its end
// whatever becomes of its client.
func (t *mariadbTable) fillCopy(ctx context.Context) (commit, error) {
	c := t.conn
	first, aside := c.ExactName(Object{Schema: t.schema, Name: "gooseneck_copy"}), c.ExactName(Object{Schema: t.schema, Name: "gooseneck_block"})
	rename := func(from, to string) string { return "ALTER TABLE " + from + " RENAME " + to }
	// The detour shows that the user may give the copy that name again later.
	if _, err := c.Run(ctx, compound("CREATE TEMPORARY TABLE "+first+" LIKE "+t.table, rename(first, aside), rename(aside, t.table))); err != nil {
		return nil, err
	}
	columns := c.Dialect.ExactList(t.stored)
	replace := compound(rename(t.table, aside), c.TruncateSQL(t.table),
		"INSERT INTO "+t.table+" ("+columns+") SELECT "+columns+" FROM "+aside+" USE INDEX ()", "COMMIT", "DROP TEMPORARY TABLE "+aside)
	return func(ctx context.Context) error {
		// The wire's own script would have the server stop when ctx ends.
		if err := c.use(ctx, func() error {
			_, err := c.wire.(*mysqlWire).sqlWire.script(ctx, replace)
			return fatal(err)
		}); err != nil {
			return err
		}
		return c.Commit(ctx)
	}, nil
}

func compound(statements ...string) string {
	return "BEGIN NOT ATOMIC " + strings.Join(statements, "; ") + "; END"
}
