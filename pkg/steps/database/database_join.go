package database

import (
	"errors"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Join runs a query for each row, with fields for its ? marks, and joins the row to each row of the result.
type Join struct {
	Connection string `kettle:"connection"`   // the connection
	SQL        string `kettle:"sql"`          // the query
	Variables  bool   `kettle:"replace_vars"` // replace variables in the query
	Limit      int64  `kettle:"rowlimit"`     // the most rows to take from each result; 0 for all
	Outer      bool   `kettle:"outer_join"`   // keep, with nulls, a row whose result is empty
	Parameters []struct {
		Field string `kettle:"name"` // field for the next mark
		_     string `kettle:"type,inert"`
	} `kettle:"parameter>field"`
}

func init() { trans.Register[Join]("DBJoin", "Database join") }

// Plan implements [trans.Step].
func (s *Join) Plan(p *trans.Planner) (engine.Operator, error) {
	db, in := dbstep.Open(p, s.Connection), p.Input()
	p.ErrorCode("DBJOIN001")
	p.KeepsOrder()
	var params trans.Columns
	for _, parameter := range s.Parameters {
		params = append(params, in.Column(parameter.Field))
	}
	query := db.Prepare(sqlText(p, s.SQL, s.Variables), params.Fields())
	fields, ok := db.Describe(query)
	if !ok {
		p.OutputUnknown()
		return nil, nil
	}
	p.Output(in.Fields().With(fields...))
	return func(t *engine.Task) error {
		var pace rounds // each ends at a query that is refused
		return in.Each(func(b row.Batch) error {
			return pace.each(b, func(part row.Batch) (int, error) {
				j := joiner{task: t, left: part, fields: fields, outer: s.Outer}
				err := db.Stream(t, query, params.In(part), database.Reading{Limit: s.Limit, As: fields},
					func(r database.Result) error { return j.send(r.Rows, func(n int) int { return int(r.Of[n]) }) })
				if failed, ok := errors.AsType[*database.CallError](err); ok && database.IsRefusal(err) {
					err = j.reject(failed.Index, failed.Err)
				} else if err == nil {
					err = j.skipTo(part.Len)
				}
				return j.next, err
			})
		})
	}, nil
}

// joiner joins the rows of a batch to their results, which come in order.
type joiner struct {
	task   *engine.Task
	left   row.Batch
	fields row.Fields // of the results
	outer  bool
	next   int // the first row that has had no result
}

// send joins rows of results, of which of gives the rows that they answer.
func (j *joiner) send(results row.Batch, of func(n int) int) error {
	left, right := make([]int32, 0, results.Len), make([]int32, 0, results.Len)
	for n := range results.Len {
		i := of(n)
		for ; j.outer && j.next < i; j.next++ {
			left, right = append(left, int32(j.next)), append(right, -1)
		}
		left, right, j.next = append(left, int32(i)), append(right, int32(n)), i+1
	}
	j.task.Counters.Input.Add(int64(results.Len))
	if len(right) > results.Len {
		results = results.Take(right)
	}
	return j.task.Send(j.left.Take(left).With(results.Columns...))
}

// skipTo notes that the rows before row i have had all their results.
func (j *joiner) skipTo(i int) error {
	start := j.next
	if j.next = max(i, start); !j.outer || start >= i {
		return nil
	}
	return j.task.Send(j.left.Slice(start, i).With(row.NullRows(j.fields, i-start).Columns...))
}

func (j *joiner) reject(i int, cause error) error {
	if err := j.skipTo(i); err != nil {
		return err
	}
	j.next = i + 1
	return j.task.Reject(j.left, row.Faults{{Row: i, Err: cause}})
}
