package database

import (
	"errors"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// DBProc calls a stored procedure or function for each row, or once if no hop leads to it.
type DBProc struct {
	Connection string `kettle:"connection"`     // the connection
	Procedure  string `kettle:"procedure,vars"` // its name, as SQL has it
	Arguments  []struct {
		Name      string   `kettle:"name"`                                        // field that it comes from or goes to
		Direction string   `kettle:"direction" oneof:"IN,OUT,INOUT" default:"IN"` // which way it goes
		Type      row.Type `kettle:"type"`                                        // type of an OUT argument
	} `kettle:"lookup>arg"`
	Result     string   `kettle:"result>name"`             // new field for a function's result
	ResultType row.Type `kettle:"result>type"`             // its type
	AutoCommit bool     `kettle:"auto_commit" default:"Y"` // commit each call, and not all at the end
}

func init() { trans.Register[DBProc]("DBProc", "Call DB procedure") }

// procedureCall is the work of Call DB procedure.
type procedureCall struct {
	*database.Procedure
	db         *dbstep.Session
	autoCommit bool
	from       []int // the column of each argument, or -1
	to         []int // the column of the output for each of the procedure's
	width      int   // of the output
}

// Plan implements [trans.Step].
func (s *DBProc) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	c := &procedureCall{db: dbstep.OpenToWrite(p, s.Connection), autoCommit: s.AutoCommit}
	signature, out := database.Signature{Name: s.Procedure}, in.BindAll().Fields()
	add := func(name string, t row.Type) row.Field {
		if t == row.None {
			p.Failf("field %q has no type", name)
		}
		c.to, out = append(c.to, len(out)), out.With(p.Rules.NewField(name, t))
		return out[len(out)-1]
	}
	if s.Result != "" {
		signature.Result = new(add(s.Result, s.ResultType))
	}
	for _, a := range s.Arguments {
		argument, from := database.Argument{In: a.Direction != "OUT", Out: a.Direction != "IN"}, -1
		if argument.In {
			column := in.Column(a.Name)
			if argument.Field, from = column.Field, column.Index; argument.Out {
				c.to = append(c.to, from)
			}
		} else {
			argument.Field = add(a.Name, a.Type)
		}
		signature.Arguments, c.from = append(signature.Arguments, argument), append(c.from, from)
	}
	for n := range out {
		out[n].Lazy = false
	}
	c.width = len(out)
	p.Output(out)
	p.ErrorCode("DBP001")
	var err error
	c.Procedure, err = c.db.PrepareProcedure(signature)
	hasInput := p.HasInput()
	return func(t *engine.Task) error {
		writer, blocks := t.NewRowWriter(out), c.db.Blocks(0)
		each := func(b row.Batch) error { return c.callEach(t, b, writer) }
		var err error
		if hasInput {
			err = in.Each(each)
		} else {
			err = each(database.Once())
		}
		if s.AutoCommit {
			return err
		}
		return blocks.Finish(t.Context(), err)
	}, err
}

func (c *procedureCall) callEach(t *engine.Task, b row.Batch, writer *engine.RowWriter) error {
	arguments := row.Batch{Len: b.Len}
	for _, n := range c.from {
		if n < 0 {
			arguments = arguments.With(row.Repeat(row.String, row.Value{}, b.Len))
		} else {
			arguments = arguments.With(b.Columns[n])
		}
	}
	if !c.autoCommit {
		if err := c.db.Begin(t.Context()); err != nil {
			return err
		}
	}
	for i := range b.Len {
		outputs, err := c.Call(t.Context(), arguments.Slice(i, i+1))
		if refusal, ok := errors.AsType[*database.Refusal](err); ok {
			err = &engine.BadRow{Err: refusal}
		} else if err == nil {
			values := b.AppendRow(make([]row.Value, 0, c.width), i)[:c.width]
			for n, to := range c.to {
				values[to] = outputs[n]
			}
			err = writer.Write(values...)
		}
		if err := t.Settle(b, i, err); err != nil {
			return err
		}
	}
	return nil
}
