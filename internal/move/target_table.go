package move

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/endpoint"
	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/row"
)

type tableTarget struct {
	*Move
	db    *database.Definition
	table database.Layout
	// keeps says that the table exists, and keeps its columns.
	keeps bool
}

func (m *Move) tableTarget(ctx context.Context, db *endpoint.Database, from *source) (target, error) {
	conn, err := m.connect(db, "-to")
	if err != nil {
		return nil, err
	}
	defer conn.Hangup()
	t := &tableTarget{Move: m, db: conn.Definition}
	if from.file != "" && from.file == conn.File() { // a second session that has read would keep this one from committing
		from.step.Set("-to", "connection")
	}
	t.table.Object = database.Object{Schema: cmp.Or(db.InSchema, db.Schema), Name: db.ForcedCase(cmp.Or(db.TableName, from.name))}
	if t.table.Name == "" {
		return nil, errors.New("name the table, with ?table=NAME after the database")
	} else if isMissing(t.db) {
		return t, nil
	}
	old, err := findTable(ctx, conn, t.table.Schema, t.table.Name)
	if err != nil || old == nil {
		return t, err
	}
	if err := m.mayChange(fmt.Sprintf("the table %q", old.Name), "replace, -mode=append or -mode=upsert"); err != nil {
		return nil, err
	}
	if t.table.Object, t.keeps = old.Object, m.Map != Duplicate; !t.keeps {
		return t, nil
	}
	t.table = *old
	return t, t.mayUndo(ctx, conn)
}

// mayUndo refuses to empty a table of MySQL's that has no transactions.
func (t *tableTarget) mayUndo(ctx context.Context, conn *database.Conn) error {
	if t.Mode != Replace || conn.Dialect.Family != database.MySQL {
		return nil
	}
	count, err := conn.Integer(ctx, fmt.Sprintf(`SELECT count(*) FROM information_schema.tables JOIN information_schema.engines USING (engine)
		WHERE transactions = 'NO' AND table_schema = COALESCE(NULLIF(%s, ''), DATABASE()) AND table_name = %s`,
		conn.Dialect.Literal(t.table.Schema), conn.Dialect.Literal(t.table.Name)))
	if err == nil && count.Int > 0 {
		err = fmt.Errorf("the table %q has no transactions, so a failed replace would lose its rows: add -map=duplicate", t.table.Name)
	}
	return err
}

func (t *tableTarget) layout() (columns []column) {
	if t.keeps {
		for _, c := range t.table.Columns {
			columns = append(columns, column{Field: row.NewField(c.Name, row.String), holds: c.SQLType})
		}
	}
	return columns
}

func (t *tableTarget) needsTypes() bool {
	return !t.keeps || slices.ContainsFunc(t.table.Columns, func(c database.TableColumn) bool { return c.Kind == database.KindUntyped })
}

func (t *tableTarget) plan(from *source, links []link) error {
	if err := t.planKey(from, links); err != nil {
		return err
	}
	if !t.keeps {
		if err := t.planColumns(from, links); err != nil {
			return err
		}
	}
	for n, l := range links {
		if l.from == nil {
			continue
		}
		c := l.to
		if c.holds.Kind == database.KindUntyped {
			c.holds = l.from.holds
		}
		switch c = c.typed(); {
		case t.db.Dialect.Family != database.SQLite:
		case c.Type.IsTime(): // which SQLite's own functions take as text
			c = c.in(row.String)
		case c.Type == row.Number: // a column there has no scale to round to
			c = c.in(row.Number)
		}
		links[n].to = c
	}
	return nil
}

// planKey takes the key that the user gives, or else that of the table or, for a new one, of the source.
func (t *tableTarget) planKey(from *source, links []link) error {
	find := func(name string, side func(link) *column) string {
		for _, l := range links {
			if l.from != nil && side(l).Is(name) {
				return l.to.Name
			}
		}
		return ""
	}
	names, side := t.Keys, func(l link) *column { return &l.to }
	switch {
	case len(names) > 0 && t.keeps && t.Mode != Upsert:
		return errors.New("-keys has no meaning for a table that exists, but with -mode=upsert")
	case len(names) > 0:
	case t.keeps && t.Mode != Upsert:
		return nil
	case t.keeps:
		names = t.table.Key
	default:
		names, side = from.key, func(l link) *column { return l.from }
	}
	t.table.Key = nil
	for _, name := range names {
		if t.table.Key = append(t.table.Key, find(name, side)); find(name, side) != "" {
			continue
		}
		if t.keeps || len(t.Keys) > 0 {
			return fmt.Errorf("no field goes to the key column %q", name)
		}
		t.table.Key = nil
		break
	}
	if t.Mode == Upsert && len(t.table.Key) == 0 {
		return errors.New("-mode=upsert needs a key, and the table has none: name its columns with -keys=A,B")
	}
	return nil
}

// pointedInSQLite is the declared type of a pointed column. It is a REAL, since SQLite takes no notice of the size.
const pointedInSQLite = "REAL(17,1)"

func (t *tableTarget) planColumns(from *source, links []link) error {
	dialect := t.db.Dialect
	for n := range links {
		c := &links[n].to
		if c.Name = t.db.ForcedCase(c.Name); dialect.LongestName() > 0 && len(c.Name) > dialect.LongestName() {
			return fmt.Errorf("the name %q is longer than the %d bytes that %s allows: give another with -pair", c.Name, dialect.LongestName(), dialect.Name)
		}
		if from.family != dialect.Family {
			c.holds.Declared = ""
		}
		if c.pointed && dialect.Family == database.SQLite {
			c.holds.Declared = pointedInSQLite
		} else {
			*c = c.withItsDigits()
		}
		// A decimal of unknown size is kept as text where the database would give it one.
		if sized := dialect.ParseType(dialect.SpellType(c.holds)); c.holds.Declared == "" && c.holds.Kind == database.KindDecimal &&
			(sized.Size != c.holds.Size || dialect.Family == database.SQLite && c.typed().Type == row.BigNumber) {
			c.holds = textType
		}
		t.table.Columns = append(t.table.Columns, database.TableColumn{Name: c.Name, SQLType: c.holds})
	}
	for n, name := range t.table.Key {
		t.table.Key[n] = t.db.ForcedCase(name)
	}
	t.table = dialect.Translate(t.table)
	for n := range links {
		links[n].to.holds = t.table.Columns[n].SQLType
	}
	return nil
}

func (t *tableTarget) addSteps(links []link) {
	links = slices.DeleteFunc(slices.Clone(links), func(l link) bool { return l.from == nil })
	name, swaps := t.table.Name, t.Mode == Replace && t.Map == Duplicate
	if swaps {
		name = fmt.Sprintf("gooseneck_new_%08x", crc32.ChecksumIEEE([]byte(name)))
	}
	if !t.keeps {
		t.add("table", t.creation(name, swaps))
	}
	// One transaction makes a failed move change nothing.
	empties := t.Mode == Replace && !swaps
	t.root.Set(yes(empties || t.Mode == Upsert), "info", "unique_connections")
	quote, schema := t.db.Dialect.QuoteExactly, ""
	if t.table.Schema != "" {
		schema = quote(t.table.Schema)
	}
	if t.Mode != Upsert {
		t.add("target", step("TableOutput", "connection", "-to", "schema", schema, "table", quote(name),
			"commit", "0", "truncate", yes(empties), "use_batch", "Y", "specify_fields", "Y").With(
			fields(links, func(l link) []string { return []string{"column_name", quote(l.to.Name), "stream_name", l.to.Name} })))
		return
	}
	lookup := settings.New("lookup", "schema", schema, "table", quote(name))
	for _, key := range t.table.Key {
		lookup.Add("key", "name", key, "field", quote(key), "condition", "=")
	}
	for _, l := range links {
		lookup.Add("value", "name", quote(l.to.Name), "rename", l.to.Name, "update", yes(!slices.Contains(t.table.Key, l.to.Name)))
	}
	t.add("target", step("InsertUpdate", "connection", "-to", "commit", "10000").With(lookup))
}

func (t *tableTarget) creation(name string, swaps bool) *settings.Node {
	create := step("CreateTable", "connection", "-to", "schema", t.table.Schema, "table", name, "keep_existing", yes(t.Mode != "" && !swaps))
	if swaps {
		create.Set(t.table.Name, "replaces")
	}
	for _, key := range t.table.Key {
		create.Add("key").Text = key
	}
	return create.With(fields(t.table.Columns, func(c database.TableColumn) []string { return []string{"name", c.Name, "sql_type", c.Declared} }))
}
