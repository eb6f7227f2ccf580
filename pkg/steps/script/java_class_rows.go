package script

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// rowSet is a stream into or out of a Java class.
type rowSet struct {
	step string

	in    *trans.Input
	meta  *javalib.RowMeta
	batch row.Batch
	next  int
	read  int64

	outlet *engine.Outlet
	writer *engine.Reviser
}

func (*rowSet) JavaClass() string { return "RowSet" }

func newReader(p *trans.Planner, step string, in *trans.Input) *rowSet {
	return &rowSet{step: step, in: in, meta: javalib.NewRowMeta(in.BindAll().Fields(), p.Rules)}
}

func findRowSet(sets []*rowSet, step string) *rowSet {
	if n := slices.IndexFunc(sets, func(s *rowSet) bool { return s.step == step }); n >= 0 && step != "" {
		return sets[n]
	}
	return nil
}

func (c *classRun) mustBeRunning() {
	if c.task == nil {
		javalib.Raise(errors.New("rows cannot move before processRow is called"))
	}
}

// getRow gives the next row as an Object[], or null after the last.
func (c *classRun) getRow(from *rowSet) javalib.Value {
	if c.mustBeRunning(); from.in == nil {
		javalib.Throw("KettleException", "rows go to %q, and cannot be read from it", from.step)
	}
	if from.next == from.batch.Len {
		javalib.Raise(c.flush()) // before it waits
		b, err := from.in.Next()
		if errors.Is(err, io.EOF) {
			return javalib.Value{}
		}
		javalib.Raise(err)
		from.batch, from.next = b, 0
		for _, out := range c.outputs {
			out.writer.Begin(c.input.batch, &c.task.Output)
		}
	}
	// Scripts count on Kettle's spare cells.
	array := c.arrays.next(max(len(from.batch.Columns), len(c.fields)) + javalib.SpareCells)
	for n, column := range from.batch.Columns {
		array.Values[n] = c.env.FromVector(column, from.next)
	}
	from.next++
	from.read++
	return javalib.Ref(array)
}

func (c *classRun) flush() error {
	for _, out := range c.outputs {
		if err := out.writer.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// cellsOf converts a row, which the script says has the fields of meta, for a stream of the given fields. It leaves out
// what the first columns of the input's last row hold already.
func (c *classRun) cellsOf(meta *javalib.RowMeta, array *javalib.Array, fields row.Fields, first []*row.Vector) []row.Cell {
	c.mustBeRunning()
	count := min(len(meta.Fields), len(fields), len(array.Values))
	for n := 0; n < count && meta != c.data.declared; n++ {
		if given := meta.Fields[n]; given.Name != fields[n].Name && !given.Is(fields[n].Name) {
			javalib.Raise(run.Unsupportedf("a row has the field %q where the step declares %q: list its fields in the step", given.Name, fields[n].Name))
		}
	}
	c.cells = c.cells[:0]
	for n := range fields {
		var cell javalib.Value
		if n < count {
			cell = array.Values[n]
		}
		if n < len(first) && cell.IsIn(first[n], c.input.next-1) {
			continue
		}
		c.cells = append(c.cells, row.Cell{Column: n})
		switch to, t, kind := &c.cells[len(c.cells)-1].Value, fields[n].Type, cell.Kind(); {
		case kind == javalib.KindNull:
		case t == row.String: // Kettle reads whatever such a field holds by its toString
			to.Text, to.Valid = cell.String(), true
		case t == row.Integer && kind == javalib.KindLong:
			to.Int, to.Valid = cell.Long(), true
		case t == row.Number && kind == javalib.KindDouble:
			to.Float, to.Valid = cell.Double(), true
		default:
			var err error
			if *to, err = javalib.ToField(t, cell); err != nil {
				javalib.Raise(fmt.Errorf("field %q: %w", fields[n].Name, err))
			}
		}
	}
	return c.cells
}

// putRow sends a row over one hop or, if to is nil, as Kettle deals or copies it over all.
func (c *classRun) putRow(meta *javalib.RowMeta, array *javalib.Array, to *rowSet) {
	if len(meta.Fields) > len(c.fields) {
		javalib.Raise(run.Unsupportedf("a row has %d fields, and the step declares %d: list them in the step", len(meta.Fields), len(c.fields)))
	}
	var passed []*row.Vector
	if !c.settings.Clear {
		passed = c.input.batch.Columns
	}
	cells, source := c.cellsOf(meta, array, c.fields, passed), c.input.next-1
	c.written++
	switch {
	case to != nil && to.writer == nil:
		javalib.Throw("KettleException", "rows come from %q, and cannot be sent to it", to.step)
	case to != nil:
		javalib.Raise(to.writer.Add(source, cells))
	case c.task.Main.CopyRows:
		for _, out := range c.outputs {
			javalib.Raise(out.writer.Add(source, cells))
		}
	default:
		javalib.Raise(c.outputs[c.turn].writer.Add(source, cells))
		c.turn = (c.turn + 1) % len(c.outputs)
	}
}

// putError rejects the input's fields of a row.
func (c *classRun) putError(meta *javalib.RowMeta, array *javalib.Array, count int, fault row.Fault) {
	rows := row.NewBatchBuilder(c.input.in.Fields())
	var values []row.Value
	for _, cell := range c.cellsOf(meta, array, c.input.in.Fields(), nil) {
		values = append(values, cell.Value)
	}
	rows.Append(values...)
	b := rows.Batch()
	b.Start = max(c.input.read-1, 0)
	// The engine counts faults, so all but the first are blank.
	const mostFaults = 999
	faults := append(row.Faults{fault}, slices.Repeat(row.Faults{{Err: errors.New("")}}, min(max(count-1, 0), mostFaults))...)
	javalib.Raise(c.task.Reject(b, faults))
}

func rowSetMembers() []javalib.Member {
	return []javalib.Member{
		member("RowMetaInterface getRowMeta()", func(a javalib.Args) javalib.Value { return javalib.Ref(javalib.To[*rowSet](a.Values[0]).meta) }),
	}
}
