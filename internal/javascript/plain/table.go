package plain

import (
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
)

// A Table is held as a list of each name and then its value. Of a name that is there twice, the last counts.

func (c *compiler) table(e *ast.ObjectLiteral) evaluator {
	var parts []expression
	for _, property := range e.Value {
		keyed, ok := property.(*ast.PropertyKeyed)
		if !ok || keyed.Kind != ast.PropertyKindValue || keyed.Computed {
			return c.refuse("an unusual property")
		}
		key, ok := literal(keyed.Key)
		name := string(key.Append(nil))
		if !ok || strings.HasPrefix(name, "__") {
			return c.refuse("an unusual property")
		}
		parts = append(parts, c.constant(builtin.Text(name)), c.object(keyed.Value))
	}
	return c.applyTo(newTable, parts)
}

func newTable(f *Frame, parts []value) value {
	return value{Kind: builtin.Table, Aux: f.list(parts).Aux}
}

// find gives where the value of a name is held, or nil.
func (f *Frame) find(table value, name string) *value {
	parts := f.lists[table.Aux]
	if int(table.Aux) < len(f.indexes) && f.indexes[table.Aux] != nil {
		if n, found := f.indexes[table.Aux][name]; found {
			return &parts[n]
		}
		return nil
	}
	for n := len(parts) - 2; n >= 0; n -= 2 {
		if parts[n].Text == name {
			return &parts[n+1]
		}
	}
	return nil
}

// indexTables makes the lists so far last, and spares the rows a search through the long tables among them.
func (f *Frame) indexTables() {
	const mostSearched = 8
	f.indexes = make([]map[string]int, len(f.lists))
	for _, v := range f.Variables {
		if v.Kind == builtin.Table && len(f.lists[v.Aux]) > 2*mostSearched {
			f.indexes[v.Aux] = map[string]int{}
			for n := 0; n < len(f.lists[v.Aux]); n += 2 {
				f.indexes[v.Aux][f.lists[v.Aux][n].Text] = n + 1
			}
		}
	}
}

// isInherited reports whether every object may have a property of that name.
func isInherited(name string) bool {
	return strings.HasPrefix(name, "__") || slices.Contains([]string{
		"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf",
	}, name)
}

func hasOwnProperty(f *Frame, args []value) value {
	found := f.find(args[0], f.String(argument(args, 1))) != nil
	return f.require(builtin.Bool(found), f.find(args[0], "hasOwnProperty") == nil)
}

// members gives the names and values of a table, if they are in JavaScript's order, in which numbers come first.
func (f *Frame) members(table value) []value {
	parts := f.lists[table.Aux]
	for n := 0; n < len(parts) && !f.failed; n += 2 {
		if name := parts[n].Text; startsWithAny(name, "0123456789") || f.find(table, name) != &parts[n+1] {
			f.giveUp()
		}
	}
	return parts
}

func (c *compiler) property(e *ast.DotExpression) evaluator {
	if c.isGlobal(e.Left, "Math") && e.Identifier.Name == "PI" {
		return c.constant(builtin.Num(math.Pi)).in
	}
	if class := c.javaClass(e.Left); class != nil {
		field := class.Field(e.Identifier.Name.String())
		if field == nil || !field.Static {
			return c.refuse("a member of a class")
		}
		constant := field.Call(javalib.Args{})
		return func(f *Frame) value { return f.fromJava(constant, nil) }
	}
	object, name := c.object(e.Left), builtin.Text(e.Identifier.Name.String())
	if name.Text == "length" {
		return func(f *Frame) value {
			v := object.in(f)
			if v.Kind == builtin.String {
				return builtin.Int(f.length(v.Text))
			}
			return f.get(v, name)
		}
	}
	return func(f *Frame) value { return f.get(object.in(f), name) }
}

func (c *compiler) item(e *ast.BracketExpression) evaluator {
	object, key := c.object(e.Left), c.expression(e.Member)
	return func(f *Frame) value { return f.get(object.in(f), key.in(f)) }
}

// index gives the position that a key stands for in a list or a string, or -1.
func (f *Frame) index(key value) int {
	if key.Kind == builtin.String {
		if number := builtin.Num(key.Float()); f.String(number) == key.Text {
			key = number
		}
	}
	if key.Kind == builtin.Number && key.Num >= 0 && key.Num < math.MaxInt32 && float64(int(key.Num)) == key.Num {
		return int(key.Num)
	}
	return -1
}

func (f *Frame) get(object, key value) value {
	switch {
	case object.Kind == builtin.Table:
		name := f.String(key)
		if member := f.find(object, name); member != nil {
			return *member
		}
		return f.require(value{}, !isInherited(name))
	case object.Kind == builtin.List && key.Text == "length":
		return builtin.Int(len(f.lists[object.Aux]))
	case object.Kind == builtin.String && key.Text == "length":
		return builtin.Int(f.length(object.Text))
	}
	switch n := f.index(key); {
	case n < 0:
	case object.Kind == builtin.List:
		return argument(f.lists[object.Aux], n)
	case object.Kind == builtin.String && n < len(object.Text) && f.length(object.Text) == len(object.Text):
		return builtin.Text(object.Text[n : n+1])
	}
	return f.giveUp()
}

func (f *Frame) put(object, key, v value) value {
	if object.Kind == builtin.Row {
		return f.setPlace(object, f.index(key), v)
	} else if object.Kind != builtin.Table && object.Kind != builtin.List {
		return f.giveUp()
	}
	items := &f.lists[object.Aux]
	if object.Kind == builtin.Table {
		name := f.String(key)
		if member := f.find(object, name); member != nil {
			*member = v
		} else {
			*f.resizing(object) = append(*items, builtin.Text(name), v)
		}
		return f.require(v, len(*items) <= 2*mostMembers && !strings.HasPrefix(name, "__"))
	}
	switch n := f.index(key); {
	case n < 0 || n > len(*items):
		return f.giveUp()
	case n == len(*items):
		*f.resizing(object) = append(*items, v)
	default:
		(*items)[n] = v
	}
	return v
}

// enumerate gives the keys or the values that an object has now.
func (f *Frame) enumerate(object value, values bool) []value {
	_, all := f.newList()
	switch {
	case object.Kind == builtin.List && values:
		*all = append(*all, f.lists[object.Aux]...)
	case object.Kind == builtin.List:
		for n := range f.lists[object.Aux] {
			*all = append(*all, builtin.Text(f.String(builtin.Int(n))))
		}
		f.walked = append(f.walked, object.Aux)
	case object.Kind == builtin.Table:
		for n, part := range f.members(object) {
			if n%2 == 1 == values {
				*all = append(*all, part)
			}
		}
		f.walked = append(f.walked, object.Aux)
	case !object.IsNullish():
		f.giveUp()
	}
	return *all
}

// resizing gives the items of an object whose number of them is to change. A loop over its keys might notice that.
func (f *Frame) resizing(object value) *[]value {
	if slices.Contains(f.walked, object.Aux) {
		f.giveUp()
	}
	return &f.lists[object.Aux]
}
