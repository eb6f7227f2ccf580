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
	writer *engine.RowWriter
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
		b, err := from.in.Next()
		if errors.Is(err, io.EOF) {
			return javalib.Value{}
		}
		javalib.Raise(err)
		from.batch, from.next = b, 0
	}
	// Scripts count on Kettle's spare cells.
	cells := make([]javalib.Value, max(len(from.batch.Columns), len(c.fields))+javalib.SpareCells)
	for n, column := range from.batch.Columns {
		cells[n] = javalib.FromVector(column, from.next)
	}
	from.next++
	from.read++
	return javalib.Objects(cells)
}

// values converts the cells of a row, which the script says have the fields of meta, for a stream of the given fields.
func (c *classRun) values(meta *javalib.RowMeta, array *javalib.Array, fields row.Fields) []row.Value {
	c.mustBeRunning()
	c.cells = c.cells[:0]
	for n := range min(len(meta.Fields), len(fields), len(array.Values)) {
		f := &fields[n]
		if given := meta.Fields[n]; given.Name != f.Name && !given.Is(f.Name) {
			javalib.Raise(run.Unsupportedf("a row has the field %q where the step declares %q: list its fields in the step", given.Name, f.Name))
		}
		cell := array.Values[n]
		if kind := cell.Kind(); f.Type == row.String && kind != javalib.KindString && kind != javalib.KindNull {
			cell = javalib.Text(cell.String()) // Kettle reads whatever a String field holds by its toString
		}
		value, err := javalib.ToField(f.Type, cell)
		if err != nil {
			javalib.Raise(fmt.Errorf("field %q: %w", f.Name, err))
		}
		c.cells = append(c.cells, value)
	}
	return c.cells
}

// putRow sends a row over one hop or, if to is nil, as Kettle deals or copies it over all.
func (c *classRun) putRow(meta *javalib.RowMeta, array *javalib.Array, to *rowSet) {
	if len(meta.Fields) > len(c.fields) {
		javalib.Raise(run.Unsupportedf("a row has %d fields, and the step declares %d: list them in the step", len(meta.Fields), len(c.fields)))
	}
	values := c.values(meta, array, c.fields)
	c.written++
	switch {
	case to != nil && to.writer == nil:
		javalib.Throw("KettleException", "rows come from %q, and cannot be sent to it", to.step)
	case to != nil:
		javalib.Raise(to.writer.Write(values...))
	case c.task.Main.CopyRows:
		for _, out := range c.outputs {
			javalib.Raise(out.writer.Write(values...))
		}
	default:
		javalib.Raise(c.outputs[c.turn].writer.Write(values...))
		c.turn = (c.turn + 1) % len(c.outputs)
	}
}

// putError rejects the input's fields of a row.
func (c *classRun) putError(meta *javalib.RowMeta, array *javalib.Array, count int, fault row.Fault) {
	rows := row.NewBatchBuilder(c.input.in.Fields())
	rows.Append(c.values(meta, array, c.input.in.Fields())...)
	b := rows.Batch()
	b.Start = max(c.input.read-1, 0)
	// The engine counts faults, so all but the first are blank.
	const mostFaults = 999
	faults := append(row.Faults{fault}, slices.Repeat(row.Faults{{Err: errors.New("")}}, min(max(count-1, 0), mostFaults))...)
	javalib.Raise(c.task.Reject(b, faults))
}
