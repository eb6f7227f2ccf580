package plain

import (
	"math"

	"github.com/dop251/goja/ast"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// A Row is held as a list of each place that was set and then its value. Its Num is its length.

// Rows are the cells that a script has given to some rows; the others are the input's.
// Their texts last only until the frame's next row.
type Rows struct {
	cells []row.Cell
	ends  []int
}

func (r *Rows) clear() { r.cells, r.ends = r.cells[:0], r.ends[:0] }

// All gives each row's cells.
func (r *Rows) All(yield func([]row.Cell) bool) {
	start := 0
	for _, end := range r.ends {
		if !yield(r.cells[start:end]) {
			return
		}
		start = end
	}
}

func createRowCopy(f *Frame, args []value) value {
	size := argument(args, 0)
	if size.Kind != builtin.Number || !(size.Num >= 0 && size.Num < mostRounds) {
		return f.giveUp()
	}
	list, _ := f.newList()
	return value{Kind: builtin.Row, Aux: list.Aux, Num: float64(max(int(size.Num), len(f.program.output)) + javalib.SpareCells)}
}

func (f *Frame) setPlace(copied value, n int, v value) value {
	if n < 0 || n >= int(copied.Num) {
		return f.giveUp()
	} else if set := f.place(copied, n); set != nil {
		*set = v
	} else {
		f.lists[copied.Aux] = append(f.lists[copied.Aux], value{Aux: int32(n)}, v)
	}
	return v
}

// place gives where the value that was set in a place of a Row is held, or nil.
func (f *Frame) place(copied value, n int) *value {
	for parts := f.lists[copied.Aux]; len(parts) > 1; parts = parts[2:] {
		if int(parts[0].Aux) == n {
			return &parts[1]
		}
	}
	return nil
}

func putRow(f *Frame, args []value) value {
	switch given, p := argument(args, 0), f.program; given.Kind {
	case builtin.List:
		for n := range p.output {
			f.sendCell(n, argument(f.lists[given.Aux], n))
		}
	case builtin.Row:
		for parts := f.lists[given.Aux]; len(parts) > 1; parts = parts[2:] {
			if n := int(parts[0].Aux); n < len(p.output) {
				f.sendCell(n, parts[1])
			}
		}
		for _, n := range p.unlikeInput {
			if f.place(given, n) == nil {
				f.sendCell(n, f.require(value{}, n >= p.inputs))
			}
		}
	default:
		f.giveUp()
	}
	f.Sent.ends = append(f.Sent.ends, len(f.Sent.cells))
	return value{}
}

func (f *Frame) sendCell(column int, v value) {
	t := f.program.output[column].Type
	if v.Kind == builtin.ScriptDate && t.IsTime() {
		v = f.dates[v.Aux]
	}
	f.Sent.cells = append(f.Sent.cells, row.Cell{Column: column})
	switch cell := &f.Sent.cells[len(f.Sent.cells)-1].Value; {
	case t == row.String && v.IsText():
		cell.Text, cell.Valid = v.Text, true
	case t == row.Integer && v.Kind == builtin.Number && math.Abs(v.Num) < builtin.MaxExact:
		cell.Int, cell.Valid = int64(v.Num), true
	default:
		var err error
		if *cell, err = f.ToField(v, t); isObject(v) || err != nil {
			f.giveUp()
		}
	}
}

// rowMetaMethod compiles getInputRowMeta().size() and its like, and gives nil for any other call.
func (c *compiler) rowMetaMethod(receiver ast.Expression, name string, args []ast.Expression) evaluator {
	call, ok := receiver.(*ast.CallExpression)
	if !ok || len(call.ArgumentList) > 0 {
		return nil
	}
	fields := c.Input
	if c.isGlobal(call.Callee, "getOutputRowMeta") {
		fields = c.Output
	} else if !c.isGlobal(call.Callee, "getInputRowMeta") {
		return nil
	}
	if name == "size" && len(args) == 0 {
		return c.constant(builtin.Int(len(fields))).in
	} else if name == "indexOfValue" && len(args) == 1 {
		if field, ok := literal(args[0]); ok && field.Kind == builtin.String {
			return c.constant(builtin.Int(javalib.NewRowMeta(fields, c.Rules).Index(field.Text))).in
		}
	}
	return nil
}
