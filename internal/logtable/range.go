package logtable

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// rangeRules are the settings of a transformation that narrow or widen its date range.
type rangeRules struct {
	Latest       dateColumn   `kettle:"maxdate"`                 // the range ends at its greatest value
	Offset       float64      `kettle:"maxdate>offset"`          // and so many seconds later
	Longest      float64      `kettle:"maxdate>maxdiff"`         // seconds that the range may span; 0 for any
	Dependencies []dateColumn `kettle:"dependencies>dependency"` // a new value in one makes the range start anew
}

// dateColumn names dates in a database. Its table and field are SQL text, as in Kettle.
type dateColumn struct {
	Connection string `kettle:"connection"`
	Table      string `kettle:"table"`
	Field      string `kettle:"field"`

	db *database.Definition
}

func (r *rangeRules) read(call *run.Call, doc *run.Document) (err error) {
	if err := new(settings.Decoder).Decode(doc.Root.Child("info"), r); err != nil {
		return run.Definite(err)
	}
	if c := &r.Latest; c.Connection != "" && c.Table != "" && c.Field != "" {
		if c.db, err = database.Find(call, doc, c.Connection); err != nil {
			return fmt.Errorf("<maxdate>: %w", err)
		}
	}
	for n, c := range r.Dependencies {
		if r.Dependencies[n].db, err = database.Find(call, doc, c.Connection); err != nil {
			return fmt.Errorf("the dependency on %s: %w", c.Table, err)
		}
	}
	return nil
}

// firstDates runs a query for dates, and gives its first row. A null, or no row, gives the zero time.
func firstDates(ctx context.Context, s *database.Statement, params row.Batch, into ...*time.Time) error {
	as := slices.Repeat(row.Fields{row.NewField("date", row.Date)}, len(into))
	result, err := s.All(ctx, params, database.Reading{Limit: 1, As: as})
	for n := 0; err == nil && result.Rows.Len > 0 && n < len(into); n++ {
		if value := result.Rows.Columns[n].Value(0); value.Valid {
			*into[n] = value.Time()
		}
	}
	return err
}

func (c *dateColumn) greatest(ctx context.Context) (t time.Time, err error) {
	conn := c.db.NewConn()
	defer conn.Close()
	if err = firstDates(ctx, conn.Prepare("SELECT MAX("+c.Field+") FROM "+c.Table, nil), database.Once(), &t); err != nil {
		return t, fmt.Errorf("the latest %s of %s: %w", c.Field, c.Table, err)
	}
	return t, nil
}

// lastGoodRun sets from to where the file's last good run ended, and depends to its date of the dependencies.
func (t *table) lastGoodRun(ctx context.Context, owner string, from, depends *time.Time) error {
	if slices.ContainsFunc([]string{"ENDDATE", "ERRORS", "STATUS", t.owner}, func(id string) bool { return !t.has(id) }) {
		return nil
	}
	list, into, order := t.column("ENDDATE"), []*time.Time{from}, t.column("ENDDATE")+" DESC"
	if t.has("DEPDATE") {
		list, into = list+", "+t.column("DEPDATE"), append(into, depends)
	}
	if t.has(t.date) {
		order = t.column(t.date) + " DESC, " + order
	}
	sql := fmt.Sprintf("SELECT %s FROM %s WHERE %s = 0 AND %s = 'end' AND %s = ? ORDER BY %s",
		list, t.name, t.column("ERRORS"), t.column("STATUS"), t.column(t.owner), order)
	fields, params := bind([]column{{id: t.owner}}, record{t.owner: row.Text(owner)})
	return t.use(func(conn *database.Conn) error { return firstDates(ctx, conn.Prepare(sql, fields), params, into...) })
}

// findRange works out the dates that the run is to cover.
func (r *recorder) findRange(ctx context.Context) error {
	batch, rules := &r.frame.Batch, &r.rules
	r.depends = run.Earliest()
	if err := r.main.lastGoodRun(ctx, r.frame.Name, &batch.From, &r.depends); err != nil {
		return err
	}
	if rules.Latest.db != nil {
		latest, err := rules.Latest.greatest(ctx)
		if err != nil {
			return err
		}
		if !latest.IsZero() {
			batch.To = latest.Add(seconds(rules.Offset))
		}
	}
	if len(rules.Dependencies) == 0 {
		r.depends = r.frame.Started
	}
	for _, c := range rules.Dependencies {
		latest, err := c.greatest(ctx)
		switch {
		case err != nil:
			return err
		case latest.IsZero():
			return errors.New("the transformation depends on " + c.Table + ", which has no " + c.Field)
		case latest.After(r.depends):
			r.depends, batch.From = latest, run.Earliest()
		}
	}
	if end := batch.From.Add(seconds(rules.Longest)); rules.Longest > 0 && batch.From.After(run.Earliest()) && batch.To.After(end) {
		batch.To = end
	}
	return nil
}

func seconds(n float64) time.Duration {
	return time.Duration(max(min(n, 9e9), -9e9) * float64(time.Second))
}
