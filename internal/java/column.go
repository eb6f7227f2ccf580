package java

import (
	"errors"
	"slices"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Fields are what the names in an expression may stand for.
type Fields interface {
	// Find gives where the field of exactly that name stands in a batch, and its type. A negative column is
	// one of nulls.
	Find(name string) (column int, t row.Type, found bool)
	// Missing gives the error for a name that Find lacks, or nil if the fields are not known and it may be one.
	Missing(name string) error
}

// Expression is a compiled expression. It keeps no state, and is safe for concurrent use.
type Expression struct {
	// Writes reports whether it calls something that changes a file.
	Writes bool

	result operand
	slots  int
}

// CompileExpression compiles an expression, which may follow imports. Its errors are of type *[Error].
func CompileExpression(source string, fields Fields) (*Expression, error) {
	library := javalib.Standard()
	c := &compiler{library: library, fields: fields, unknown: &class{Name: "field", Kind: javalib.KindObject}}
	x := &Expression{}
	err := javalib.Try(func() {
		p := newParser("", source)
		c.imports = p.imports()
		tree := p.expression()
		p.expectEnd()
		x.result = c.withCopies(tree, p.assigned)
	})
	if err != nil {
		return nil, err
	}
	x.slots, x.Writes = c.slots, c.writes
	return x, nil
}

// withCopies compiles an expression that assigns to some fields. As in Kettle, that changes only its own copies.
func (c *compiler) withCopies(tree node, assigned []string) operand {
	var copies []func(*Machine)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(assigned))) {
		if field, found := c.inScope(tree.where(), name); found {
			slot := c.declare(name, field.class)
			copies = append(copies, func(m *Machine) { m.locals[slot] = field.eval(m) })
		}
	}
	x := c.expression(tree)
	if eval := x.eval; copies != nil {
		x.eval = func(m *Machine) value {
			for _, copyField := range copies {
				copyField(m)
			}
			return eval(m)
		}
	}
	return x
}

// usualWidth is the bytes that a text is expected to have.
const usualWidth = 12

// Column computes the expression for each row of a batch, as a value of a type. A row for which it throws, or gives
// another class, becomes null and is added to bad.
func (x *Expression) Column(env *javalib.Env, b row.Batch, t row.Type, bad *row.Faults) *row.Vector {
	m := &Machine{env: env, columns: b.Columns, frame: frame{locals: make([]value, x.slots)}}
	if x.result.lanes == nil || laneType(x.result.class.Kind) != t {
		out := row.NewBuilder(t, b.Len)
		if t == row.String {
			out.GrowText(usualWidth * b.Len)
		}
		x.each(m, t, b.Len, func(n int) int { return n }, out, bad)
		return out.Vector()
	}
	p := &pass{Batch: b, redo: row.NoNulls(b.Len)}
	whole := x.result.lanes(p).ValuesOnly()
	if p.redo.Marks() == nil {
		return whole
	}
	var rows []int
	picks := slices.Repeat([]int32{-1}, b.Len)
	for i, again := range p.redo.Marks() {
		if again {
			picks[i], rows = int32(len(rows)), append(rows, i)
		}
	}
	out := row.NewBuilder(t, len(rows))
	x.each(m, t, len(rows), func(n int) int { return rows[n] }, out, bad)
	return whole.Overlay(out.Vector(), picks)
}

// each computes count rows one by one.
func (x *Expression) each(m *Machine, t row.Type, count int, rowAt func(n int) int, out *row.Builder, bad *row.Faults) {
	for n := 0; n < count; n++ {
		err := javalib.Try(func() {
			for ; n < count; n++ {
				m.row = rowAt(n)
				appendValue(out, t, x.result.eval(m))
			}
		})
		if err != nil {
			if errors.Is(err, errors.ErrUnsupported) {
				err = x.result.wrap(err)
			}
			out.AppendNull()
			bad.Add(m.row, "", err)
		}
	}
}

func appendValue(out *row.Builder, t row.Type, v value) {
	switch kind := v.Kind(); {
	case kind == javalib.KindString && t == row.String:
		out.AppendText(v.Text())
	case (kind == javalib.KindLong || kind == javalib.KindInt) && t == row.Integer:
		out.AppendInt(v.Long())
	case kind == javalib.KindDouble && t == row.Number:
		out.AppendFloat(v.Double())
	case kind == javalib.KindBoolean && t == row.Boolean:
		out.AppendInt(v.Long())
	default:
		converted, err := javalib.ToField(t, v)
		javalib.Raise(err)
		out.Append(converted)
	}
}
