package trans

import (
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Kernel computes one column for a batch. It adds the rows that it cannot compute to bad, and leaves them null.
type Kernel func(b row.Batch, bad *row.Faults) *row.Vector

// Edit plans a step that gives one row for each row of its main input, as a series of changes to the columns.
// Each change sees those before it, and a Column keeps meaning the values that it had when it was found.
// A kernel may read only the columns that were bound or computed: the optimiser may have dropped any other.
type Edit struct {
	// Columns are the output so far. A step may drop, repeat, rename or reorder them here.
	Columns Columns

	in      *Input
	width   int // of the working batch: the input's columns, then each computed one
	kernels []func(row.Batch, *row.Faults) row.Batch
}

// Edit starts from the fields of the main input.
func (p *Planner) Edit() *Edit {
	in := p.Input()
	p.NeedsRows()
	return &Edit{Columns: columnsOf(in.Fields()), in: in, width: len(in.Fields())}
}

// Position gives where a field stands in Columns, or -1.
func (e *Edit) Position(name string) int {
	return slices.IndexFunc(e.Columns, func(c Column) bool { return c.Is(name) })
}

// Find finds a column without binding it, for a step that only moves it.
func (e *Edit) Find(name string) Column {
	if n := e.Position(name); n >= 0 {
		return e.Columns[n]
	}
	return e.in.Missing(name, e.Columns.Fields())
}

// Column finds a column and binds it, so that kernels can read its values.
func (e *Edit) Column(name string) Column { return e.Bind(e.Find(name)) }

// Bind lets kernels read the values of a column.
func (e *Edit) Bind(c Column) Column { return e.in.Bind(c) }

// Compute computes a column that later kernels can read, without putting it in the output.
func (e *Edit) Compute(f row.Field, kernel Kernel) Column {
	e.kernels = append(e.kernels, func(b row.Batch, bad *row.Faults) row.Batch {
		b.Columns = append(b.Columns, kernel(b, bad))
		return b
	})
	return e.next(f)
}

// ComputeAll is [Edit.Compute] for several columns that come from one pass, in the order of fields.
func (e *Edit) ComputeAll(fields row.Fields, kernel func(b row.Batch, bad *row.Faults) []*row.Vector) Columns {
	e.kernels = append(e.kernels, func(b row.Batch, bad *row.Faults) row.Batch {
		b.Columns = append(b.Columns, kernel(b, bad)...)
		return b
	})
	columns := make(Columns, len(fields))
	for n, f := range fields {
		columns[n] = e.next(f)
	}
	return columns
}

func (e *Edit) next(f row.Field) Column {
	f.Lazy, f.SortRank = false, 0
	e.width++
	return Column{f, e.width - 1}
}

// Add computes a new column at the end of the output.
func (e *Edit) Add(f row.Field, kernel Kernel) Column {
	f.Origin = ""
	return e.Append(e.Compute(f, kernel))
}

// Append puts a column at the end of the output, under a free name.
func (e *Edit) Append(c Column) Column {
	if e.Position(c.Name) >= 0 {
		c.Name = e.Columns.Fields().FreeName(c.Name)
	}
	e.Columns = append(e.Columns, c)
	return c
}

// Replace computes a column that takes the place of old in the output.
func (e *Edit) Replace(old Column, f row.Field, kernel Kernel) Column {
	c := e.Compute(f, kernel)
	if n := e.Position(old.Name); n >= 0 {
		e.Columns[n] = c
	}
	return c
}

// Drop takes a column out of the output.
func (e *Edit) Drop(c Column) {
	if n := e.Position(c.Name); n >= 0 {
		e.Columns = slices.Delete(e.Columns, n, n+1)
	}
}

// Operator declares the output, and gives the operator for kernels that keep no state: it runs them on all cores.
func (e *Edit) Operator() engine.Operator {
	image := e.finish()
	return func(*engine.Task) error { return e.in.Map(image) }
}

// OrderedOperator is [Edit.Operator] for kernels that keep state: they see one batch at a time, in order.
func (e *Edit) OrderedOperator() engine.Operator {
	image := e.finish()
	return func(*engine.Task) error { return e.in.MapInOrder(image) }
}

func (e *Edit) finish() engine.Mapping {
	e.in.planner.Output(e.Columns.Fields())
	e.in.planner.KeepsOrder()
	e.in.Consume()
	e.in.usage.sources = e.Columns.Positions()
	for n, c := range e.in.usage.sources {
		if c >= len(e.in.stream.fields) {
			e.in.usage.sources[n] = -1
		}
	}
	if len(e.kernels) == 0 {
		e.in.OneForOne(Streams)
	}
	return func(b row.Batch, bad *row.Faults) row.Batch {
		b.Columns = append(make([]*row.Vector, 0, e.width), b.Columns...)
		for _, kernel := range e.kernels {
			b = kernel(b, bad)
		}
		return e.Columns.In(b)
	}
}

// Without gives the columns of some fields, but for the dropped ones. It binds none.
func Without(fields row.Fields, dropped Columns) Columns {
	return slices.DeleteFunc(columnsOf(fields), func(c Column) bool {
		return slices.ContainsFunc(dropped, func(d Column) bool { return d.Index == c.Index })
	})
}
