package database

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// DynamicSQLRow runs the query that a field holds, and joins the row to each row of the result.
type DynamicSQLRow struct {
	Connection string `kettle:"connection"`           // the connection
	SQLField   string `kettle:"sql_fieldname"`        // field with the query
	Template   string `kettle:"sql"`                  // a query whose columns all the queries have
	Variables  bool   `kettle:"replace_vars"`         // replace variables in the queries
	Limit      int64  `kettle:"rowlimit"`             // the most rows to take from each result; 0 for all
	Outer      bool   `kettle:"outer_join"`           // keep, with nulls, a row whose result is empty
	OnChange   bool   `kettle:"query_only_on_change"` // use the last result again while the query stays the same
}

func init() { trans.Register[DynamicSQLRow]("DynamicSQLRow", "Dynamic SQL row") }

// Plan implements [trans.Step].
func (s *DynamicSQLRow) Plan(p *trans.Planner) (engine.Operator, error) {
	db, in := dbstep.Open(p, s.Connection), p.Input()
	p.ErrorCode("DynamicSQLRow001")
	p.KeepsOrder()
	queriesOf := p.As(in.Column(s.SQLField), row.String)
	fields, ok := db.Describe(db.Prepare(sqlText(p, s.Template, s.Variables), nil))
	if !ok {
		p.OutputUnknown()
		return nil, nil
	}
	p.Output(in.Fields().With(fields...))
	return func(t *engine.Task) error {
		q := &dynamicQueries{DynamicSQLRow: s, db: db, expand: p.Vars.Expand, kept: t.Memory().NewList()}
		defer func() { q.kept.Close() }()
		return in.Each(func(b row.Batch) error {
			j, queries := &joiner{task: t, left: b, fields: fields, outer: s.Outer}, queriesOf(b, &row.Faults{})
			for i := range b.Len {
				err := q.join(j, i, queries.Text(i))
				if database.IsRefusal(err) {
					err = j.reject(i, err)
				}
				if err != nil {
					return err
				}
			}
			return j.skipTo(b.Len)
		})
	}, nil
}

type dynamicQueries struct {
	*DynamicSQLRow
	db     *dbstep.Session
	expand func(string) (string, error)
	last   string // the query whose result is kept
	kept   *spill.List
}

// join joins row i to the result of its query. The row's own errors are refusals.
func (q *dynamicQueries) join(j *joiner, i int, sql string) (err error) {
	if q.Variables {
		if sql, err = q.expand(sql); err != nil {
			return &database.Refusal{Err: err}
		}
	}
	if strings.TrimSpace(sql) == "" {
		return &database.Refusal{Err: errors.New("its query is empty")}
	}
	send := func(results row.Batch) error { return j.send(results, func(int) int { return i }) }
	if sql == q.last {
		for n := 0; n < q.kept.Len() && err == nil; n++ {
			var results row.Batch
			if results, err = q.kept.At(n); err == nil {
				err = send(results)
			}
		}
		return err
	}
	q.kept.Close()
	q.last, q.kept = "", j.task.Memory().NewList()
	// An error from within the query would end the session.
	var unfit error
	sql = strings.Clone(sql)
	err = q.db.Stream(j.task, q.db.Prepare(sql, nil), database.Once(), database.Reading{Limit: q.Limit}, func(r database.Result) error {
		if r.Rows.Len == 0 || unfit != nil {
			return nil
		}
		if unfit = fitTemplate(r, j.fields); unfit != nil {
			return nil
		}
		if q.OnChange {
			return errors.Join(q.kept.Append(r.Rows), send(r.Rows))
		}
		return send(r.Rows)
	})
	if err == nil && unfit != nil {
		err = &database.Refusal{Err: unfit}
	}
	if err == nil && q.OnChange {
		q.last = sql
	}
	return err
}

// fitTemplate says how a result differs from the template. A column of nulls, whose type a database may have to guess,
// takes the template's.
func fitTemplate(r database.Result, template row.Fields) error {
	if len(r.Fields) != len(template) {
		return fmt.Errorf("its query gives %d columns, and the template %d", len(r.Fields), len(template))
	}
	for n, f := range r.Fields {
		switch nulls := r.Rows.Columns[n].Nulls(); {
		case f.Type == template[n].Type:
		case nulls == nil || slices.Contains(nulls, false):
			return fmt.Errorf("column %q of its query is of type %s, and %q of the template of type %s", f.Name, f.Type, template[n].Name, template[n].Type)
		default:
			r.Rows.Columns[n] = row.Repeat(template[n].Type, row.Value{}, r.Rows.Len)
		}
	}
	return nil
}
