package javascript

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// rowArray is a row in a script. A value is converted only if the script reads it, so the others pass unchanged.
type rowArray struct {
	m      *Machine
	fields row.Fields
	rows   row.Batch
	at     int
	set    []goja.Value // what the script has put in their places, or nil
}

func (a *rowArray) value(i int) row.Value { return a.rows.Columns[i].Value(a.at) }

func (a *rowArray) Len() int        { return len(a.set) }
func (a *rowArray) SetLen(int) bool { return false }

func (a *rowArray) Get(i int) goja.Value {
	switch {
	case i < 0 || i >= len(a.set):
		return goja.Undefined()
	case a.set[i] != nil:
		return a.set[i]
	case i >= len(a.fields):
		return goja.Null()
	case a.value(i).Valid && a.fields[i].Type.IsNumeric():
		return a.m.wrap(javalib.FromField(a.fields[i].Type, a.value(i))) // a box, for the methods of the row's fields
	default:
		return a.m.FromJavaField(a.fields[i].Type, a.value(i))
	}
}

func (a *rowArray) Set(i int, v goja.Value) bool {
	if i < 0 || i >= len(a.set) {
		a.m.throw(fmt.Errorf("a row of %d values has no place %d", len(a.set), i))
	}
	a.set[i] = v
	return true
}

func (r *runner) bindRow() {
	r.array = &rowArray{r.m, r.in.Fields(), r.rows, r.current, make([]goja.Value, len(r.Output)+javalib.SpareCells)}
	switch {
	case r.isGiven("row"), !r.uses.mentioned["row"] && !r.uses.loadsCode():
	case r.Compatible:
		r.set("row", r.m.ToValue(&fieldRow{r}))
	default:
		r.set("row", r.m.NewDynamicArray(r.array))
	}
}

func (r *runner) copyRow(call goja.FunctionCall) goja.Value {
	const mostValues = 1 << 20
	size := call.Argument(0).ToInteger()
	if size < 0 || size > mostValues || r.array == nil {
		r.m.throw(fmt.Errorf("createRowCopy: a row cannot have %d values", size))
	}
	copied := *r.array
	copied.set = make([]goja.Value, max(int(size)+javalib.SpareCells, len(r.array.set)))
	copy(copied.set, r.array.set)
	return r.m.NewDynamicArray(&copied)
}

// putRow sends a row, with each value converted to the type of its field.
func (r *runner) putRow(given goja.Value) {
	object, ok := given.(*goja.Object)
	if !ok || object.ClassName() != "Array" || r.whole == nil {
		r.m.throw(fmt.Errorf("putRow: %v is not a row", given))
	}
	copied, isCopy := hostOf[rowArray](object)
	cells := r.cells[:0]
	r.cells = nil // converting a value may run a script, which may call putRow
	for n := range r.Output {
		field := &r.Output[n]
		if isCopy && n < len(copied.fields) && copied.set[n] == nil && copied.fields[n].Type == field.Type {
			if copied.at != r.current || copied.rows.Columns[n] != r.rows.Columns[n] { // it was made of an earlier row
				cells = append(cells, row.Cell{Column: n, Value: copied.value(n)})
			}
			continue
		}
		value, err := r.m.toField(object.GetIdx(int64(n)), field.Type)
		if err != nil {
			r.m.throw(fmt.Errorf("putRow: field %q: %w", field.Name, err))
		}
		cells = append(cells, row.Cell{Column: n, Value: value})
	}
	r.cells = cells
	r.m.fail(r.sendRow(cells))
}

// sendRow sends the current row with some cells in place of its own.
func (r *runner) sendRow(cells []row.Cell) error {
	r.written++
	return r.whole.Add(r.current, cells)
}

func (r *runner) flushRows() error {
	if r.whole == nil {
		return nil
	}
	return r.whole.Flush()
}

// sendResults sends the row that the script has just run on, after those that it gave to putRow.
func (r *runner) sendResults() error {
	cells := r.cells[:0]
	for column := range r.Output {
		if n := slices.IndexFunc(r.Results, func(result Result) bool { return result.Column == column }); n >= 0 {
			cells = append(cells, row.Cell{Column: column, Value: r.results[n]})
		} else if r.inGoja {
			value, err := r.input(column)
			if err != nil {
				return &engine.BadRow{Err: fmt.Errorf("field %q: %w", r.Output[column].Name, err)}
			}
			cells = append(cells, row.Cell{Column: column, Value: value})
		}
	}
	r.cells = cells
	return r.sendRow(cells)
}
