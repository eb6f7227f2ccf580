package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/run"
)

// Layout is a table's columns and primary key. All names are as the database stores them, with no quotes.
type Layout struct {
	Object
	Columns []TableColumn
	Key     []string
}

// TableColumn is a column of a table or of a query.
type TableColumn struct {
	Name string
	SQLType
}

// Column finds a column by its name or else by that in another case, or gives nil.
func (l *Layout) Column(name string) *TableColumn {
	n := slices.IndexFunc(l.Columns, func(c TableColumn) bool { return c.Name == name })
	if n < 0 {
		n = slices.IndexFunc(l.Columns, func(c TableColumn) bool { return strings.EqualFold(c.Name, name) })
	}
	if n < 0 {
		return nil
	}
	return &l.Columns[n]
}

// Names lists the names of the columns.
func (l *Layout) Names() []string {
	names := make([]string, len(l.Columns))
	for n, c := range l.Columns {
		names[n] = c.Name
	}
	return names
}

// LongestName gives the most bytes in the name of a column, or 0 if there is no limit.
func (d *Dialect) LongestName() int { return d.schema.longestName }

// FirstRows gives what follows ORDER BY in a query that is to give at most so many rows.
func (d *Dialect) FirstRows(most int) string { return fmt.Sprintf(d.schema.firstRows, most) }

// RefuseLayouts gives an error for a database whose tables can be neither described nor made.
func (d *Dialect) RefuseLayouts() error {
	if d.schema.tables == "" {
		return run.Unsupportedf("the layout of a table cannot be read in %s: use Table input and Table output", d.Name)
	}
	return nil
}

func (c *Conn) ask(ctx context.Context, query string, o Object) ([][]string, error) {
	return c.Texts(ctx, fmt.Sprintf(query, c.Dialect.Literal(o.Schema), c.Dialect.Literal(o.Name)))
}

// FindTables gives the tables and views that have a name in any case, the one that is spelt so first.
func (c *Conn) FindTables(ctx context.Context, schema, name string) ([]Object, error) {
	if err := c.Dialect.RefuseLayouts(); err != nil {
		return nil, err
	}
	rows, err := c.ask(ctx, c.Dialect.schema.tables, Object{Schema: cmp.Or(schema, c.Schema), Name: name})
	var found []Object
	for _, r := range rows {
		if o := (Object{Schema: r[0], Name: r[1]}); o.Name == name && (schema == "" || o.Schema == schema) {
			found = slices.Insert(found, 0, o)
		} else {
			found = append(found, o)
		}
	}
	return found, err
}

// Layout reads the layout of a table or view that [Conn.FindTables] gave.
func (c *Conn) Layout(ctx context.Context, table Object) (*Layout, error) {
	syntax, l := c.Dialect.schema, &Layout{Object: table}
	columns, err := c.ask(ctx, syntax.columns, table)
	if err != nil {
		return nil, err
	}
	for _, r := range columns {
		l.Columns = append(l.Columns, TableColumn{r[0], c.Dialect.ParseType(r[1])})
	}
	key, err := c.ask(ctx, syntax.key, table)
	for _, r := range key {
		l.Key = append(l.Key, r[0])
	}
	return l, err
}

// QueryColumns gives the columns of a query. Some servers do not tell the length of a text.
func (c *Conn) QueryColumns(ctx context.Context, query string) ([]TableColumn, error) {
	if err := c.Dialect.RefuseLayouts(); err != nil {
		return nil, err
	}
	var described []column
	err := c.use(ctx, func() (err error) {
		if described, err = c.wire.describe(ctx, c.Prepare(query, nil)); errors.Is(err, ErrMustRun) && described != nil {
			return nil
		}
		return err
	})
	if errors.Is(err, ErrMustRun) { // running it tells what is wrong
		_, err = c.Run(ctx, "SELECT * FROM ("+query+"\n) q WHERE 1 = 0")
		return nil, cmp.Or(err, ErrMustRun)
	}
	columns := make([]TableColumn, len(described))
	for n := 0; n < len(described) && err == nil; n++ {
		declared := described[n].declared
		if c.Dialect.Family == Postgres {
			var name [][]string
			oid, _, _ := strings.Cut(declared, ",")
			sql := "SELECT CASE typnamespace WHEN 11 THEN format_type(" + declared + ") ELSE 'text' END FROM pg_type WHERE oid = " + oid
			if name, err = c.Texts(ctx, sql); len(name) > 0 {
				declared = name[0][0]
			}
		}
		columns[n] = TableColumn{described[n].Name, c.Dialect.ParseType(declared)}
	}
	return columns, err
}

// declaredType spells what a driver knows of a column of a result, which it has as c.
func declaredType(t *sql.ColumnType, c column) string {
	name, unsigned := strings.CutPrefix(t.DatabaseTypeName(), "UNSIGNED ")
	switch digits, scale, sized := t.DecimalSize(); {
	case c.zoned:
		return "timestamptz(9)"
	case c.Type.IsTime() && name != "DATE" && name != "TIME" && name != "YEAR":
		return "datetime2(6)"
	case name == "TIME":
		return "time(6)"
	case name == "CHAR" || name == "NCHAR" || name == "VARCHAR" || name == "NVARCHAR":
		return "text"
	case unsigned && name != "DECIMAL":
		return name + " unsigned"
	case sized && (name == "DECIMAL" || name == "NUMBER" && scale >= 0 && scale <= 127):
		return fmt.Sprintf("%s(%d,%d)", name, digits, scale)
	}
	return name
}

// OpenTransactions names the transactions of other sessions that may yet commit rows. A name is not used again while
// the server runs. The error is a [Refusal] if the user may not see them.
func (c *Conn) OpenTransactions(ctx context.Context) (names []string, err error) {
	query := c.Dialect.schema.openTransactions
	if query == "" {
		return nil, nil
	}
	rows, err := c.Texts(ctx, query)
	for _, r := range rows {
		if c.Dialect.Family != MySQL {
			names = append(names, r[0])
			continue
		}
		for _, match := range regexp.MustCompile(`(?m)^---TRANSACTION (\d+), ACTIVE`).FindAllStringSubmatch(r[len(r)-1], -1) {
			names = append(names, match[1])
		}
	}
	return names, err
}
