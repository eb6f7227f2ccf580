package database

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Translate gives the layout that holds the rows of l in this dialect, with each type declared. A type that is declared
// already is kept.
func (d *Dialect) Translate(l Layout) Layout {
	names := d.schema.types
	l.Columns = slices.Clone(l.Columns)
	room := names.longestVarchar // MySQL limits the sum of them in a row
	for n := range l.Columns {
		c := &l.Columns[n]
		inKey, keyRoom := slices.Contains(l.Key, c.Name), names.keyBytes/max(len(l.Key), 1)
		switch {
		case c.Declared != "" || c.Kind == KindUntyped && d.Family == SQLite:
			continue
		case inKey && keyRoom > 0 && c.Kind == KindBinary:
			c.Declared = fmt.Sprintf(names.keyBinary, min(keyRoom, 900))
		case inKey && keyRoom > 0 && (c.Kind == KindText || c.Kind == KindOther || c.Kind == KindUntyped):
			c.Kind, c.Size = KindText, min(cmp.Or(c.Size, keyRoom), keyRoom/4)
		case d.Family == MySQL && c.Kind == KindText && c.Size > room-len(l.Columns)*4-names.keyBytes/4:
			c.Size = 0
		case c.Kind == KindText:
			room -= c.Size
		}
		c.SQLType = d.ParseType(cmp.Or(c.Declared, d.SpellType(c.SQLType)))
	}
	return l
}

// columnSQL gives what follows a column's name in its definition. The text of a key compares by its bytes, so that keys
// which differ only in case or in spaces at their end stay apart.
func (c *Conn) columnSQL(ctx context.Context, column TableColumn, inKey bool) (string, error) {
	sql := column.Declared
	switch family := c.Dialect.Family; {
	case column.Kind != KindText:
	case family == SQLServer && inKey:
		sql += " COLLATE Latin1_General_100_BIN2"
	case family == MySQL && !inKey:
		sql += " CHARACTER SET utf8mb4"
	case family == MySQL:
		// Either type of connection may lead to either server.
		found, err := c.Texts(ctx, `SELECT collation_name FROM information_schema.collations
			WHERE collation_name IN ('utf8mb4_nopad_bin', 'utf8mb4_0900_bin', 'utf8mb4_bin') ORDER BY collation_name = 'utf8mb4_bin'`)
		if err != nil {
			return "", err
		}
		sql += " CHARACTER SET utf8mb4 COLLATE " + found[0][0]
	}
	if inKey {
		sql += " NOT NULL"
	}
	return sql, nil
}

// KeysLast reports whether a table fills quicker without its key, and [Conn.AddKey] should follow the load.
func (d *Dialect) KeysLast() bool { return d.Family == Postgres }

// CreateTable makes a table, and its schema if that is missing. The layout comes from [Dialect.Translate].
func (c *Conn) CreateTable(ctx context.Context, l Layout) error {
	parts := make([]string, len(l.Columns))
	for n, column := range l.Columns {
		sql, err := c.columnSQL(ctx, column, slices.Contains(l.Key, column.Name))
		if err != nil {
			return err
		}
		parts[n] = c.Dialect.QuoteExactly(column.Name) + " " + sql
	}
	if len(l.Key) > 0 {
		parts = append(parts, "PRIMARY KEY ("+c.Dialect.ExactList(l.Key)+")")
	}
	create := "CREATE TABLE " + c.ExactName(l.Object) + " (" + strings.Join(parts, ", ") + ")"
	_, err := c.Run(ctx, create)
	if IsRefusal(err) && l.Schema != "" {
		if _, refused := c.Run(ctx, "CREATE SCHEMA "+c.Dialect.QuoteExactly(l.Schema)); refused == nil {
			_, err = c.Run(ctx, create)
		}
	}
	return err
}

// AddKey gives a table that has none its key. In SQLite that is a unique index.
func (c *Conn) AddKey(ctx context.Context, l Layout) error {
	sql := "ALTER TABLE " + c.ExactName(l.Object) + " ADD PRIMARY KEY"
	if c.Dialect.Family == SQLite {
		sql = "CREATE UNIQUE INDEX IF NOT EXISTS " + c.Dialect.QuoteExactly(l.Name+" key") + " ON " + c.ExactName(l.Object)
	}
	_, err := c.Run(ctx, sql+" ("+c.Dialect.ExactList(l.Key)+")")
	return err
}

// AddColumn adds a column, whose type is declared.
func (c *Conn) AddColumn(ctx context.Context, table Object, column TableColumn) error {
	return c.alter(ctx, c.Dialect.schema.addColumn, table, column, false)
}

func (c *Conn) alter(ctx context.Context, statement string, table Object, column TableColumn, inKey bool) error {
	sql, err := c.columnSQL(ctx, column, inKey)
	if err == nil {
		_, err = c.Run(ctx, fmt.Sprintf(statement, c.ExactName(table), c.Dialect.QuoteExactly(column.Name), sql))
	}
	return err
}

// ChangeType gives a column of a table another declared type, and converts its values.
func (c *Conn) ChangeType(ctx context.Context, l *Layout, column TableColumn) error {
	statement, inKey := c.Dialect.schema.changeType, slices.Contains(l.Key, column.Name)
	switch c.Dialect.Family {
	case SQLite:
		return c.rebuild(ctx, l, column)
	case Postgres, Oracle: // which change just the type
		if inKey = false; l.Column(column.Name).Kind == KindBoolean {
			statement = strings.Replace(statement, "::", "::int::", 1)
		}
	}
	return c.alter(ctx, statement, l.Object, column, inKey)
}

// rebuild makes an SQLite table anew with another type for one column, since nothing else changes a type there.
func (c *Conn) rebuild(ctx context.Context, l *Layout, column TableColumn) error {
	made, err := c.ask(ctx, "SELECT sql FROM sqlite_schema WHERE tbl_name = %[2]s AND sql NOT NULL ORDER BY type <> 'table'", l.Object)
	if err != nil {
		return err
	}
	name := regexp.QuoteMeta(strings.ReplaceAll(column.Name, `"`, `""`))
	old := regexp.QuoteMeta(l.Column(column.Name).Declared)
	at := regexp.MustCompile(`(?i)[(,](?:\s|--.*\n)*[\x60"'\[]?` + name + `[\x60"'\]]?\s+(` + old + `)`).FindStringSubmatchIndex(made[0][0])
	if at == nil {
		return fmt.Errorf("the type of column %q cannot be found in the table's definition", column.Name)
	}
	table, aside, columns := c.ExactName(l.Object), c.Dialect.QuoteExactly(l.Name+" before"), c.Dialect.ExactList(l.Names())
	statements := []string{
		"ALTER TABLE " + table + " RENAME TO " + aside, made[0][0][:at[2]] + column.Declared + made[0][0][at[3]:],
		"INSERT INTO " + table + " (" + columns + ") SELECT " + columns + " FROM " + aside, "DROP TABLE " + aside,
	}
	for _, indexOrTrigger := range made[1:] {
		statements = append(statements, indexOrTrigger[0])
	}
	// Or the references of other tables would follow the old one, and their rows go with it.
	if _, err := c.Run(ctx, "PRAGMA foreign_keys = OFF"); err != nil {
		return err
	}
	return c.Together(ctx, statements...)
}

// Together runs statements in one transaction.
func (c *Conn) Together(ctx context.Context, statements ...string) error {
	err := c.Begin(ctx)
	for n := 0; n < len(statements) && err == nil; n++ {
		_, err = c.Run(ctx, statements[n])
	}
	if err != nil {
		c.Rollback(ctx)
		return err
	}
	return c.Commit(ctx)
}

// Publish gives a table the name of another in its schema. If that exists it is dropped, and readers see the one or the
// other, except in Oracle. MySQL needs a spare name, under which a run that is killed may leave the old table.
func (c *Conn) Publish(ctx context.Context, table, as, spare Object, exists bool) error {
	from, to := c.ExactName(table), c.ExactName(as)
	var rename string
	switch c.Dialect.Family {
	case MySQL:
		if rename = "RENAME TABLE " + from + " TO " + to; exists {
			aside := c.ExactName(spare)
			return c.Together(ctx, "RENAME TABLE "+to+" TO "+aside+", "+from+" TO "+to, "DROP TABLE "+aside)
		}
	case SQLServer:
		rename = "EXEC sp_rename N" + sqlString(from) + ", N" + sqlString(as.Name)
	default:
		rename = fmt.Sprintf(c.Dialect.schema.rename, from, c.Dialect.QuoteExactly(as.Name))
	}
	if exists {
		return c.Together(ctx, "DROP TABLE "+to, rename)
	}
	return c.Together(ctx, rename)
}
