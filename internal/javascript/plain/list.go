package plain

import (
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
)

// newList gives an empty List, and where its items go until the next is made.
func (f *Frame) newList() (value, *[]value) {
	n := len(f.lists)
	if n >= mostLists {
		f.giveUp()
	}
	f.lists = slices.Grow(f.lists, 1)[:n+1]
	f.lists[n] = f.lists[n][:0] // with the memory of an earlier row's
	return value{Kind: builtin.List, Aux: int32(n)}, &f.lists[n]
}

func (f *Frame) list(values []value) value {
	list, items := f.newList()
	*items = append(*items, values...)
	return list
}

func split(f *Frame, args []value) value {
	separator := argument(args, 1)
	if len(args) > 2 || args[0].Kind != builtin.String || separator.Kind != builtin.String || separator.Text == "" {
		return f.giveUp()
	}
	list, items := f.newList()
	for rest, more := args[0].Text, true; more; {
		var part string
		part, rest, more = strings.Cut(rest, separator.Text)
		*items = append(*items, builtin.Text(part))
	}
	return list
}

func listMethod(name string) function {
	switch name {
	case "push":
		return func(f *Frame, args []value) value {
			items := f.resizing(args[0])
			*items = append(*items, args[1:]...)
			return builtin.Int(len(*items))
		}
	case "indexOf":
		return func(f *Frame, args []value) value {
			items := f.lists[args[0].Aux]
			isJava := func(v value) bool { return v.Kind > builtin.String } // which has an identity
			found := slices.IndexFunc(items, argument(args, 1).Same)
			return f.require(builtin.Int(found), len(args) == 2 && !isJava(args[1]) && !slices.ContainsFunc(items, isJava))
		}
	case "join":
		return joinList
	case "pop", "shift":
		return func(f *Frame, args []value) (taken value) {
			switch items := f.resizing(args[0]); {
			case len(*items) == 0:
			case name == "pop":
				taken, *items = (*items)[len(*items)-1], (*items)[:len(*items)-1]
			default:
				taken, *items = (*items)[0], (*items)[1:]
			}
			return taken
		}
	case "reverse":
		return func(f *Frame, args []value) value {
			slices.Reverse(f.lists[args[0].Aux])
			return args[0]
		}
	default:
		return nil
	}
}

func joinList(f *Frame, args []value) value {
	separator := ","
	if given := argument(args, 1); given.Kind != builtin.Undefined {
		separator = f.String(given)
	}
	buffer := f.Buffer()
	for n, item := range f.lists[args[0].Aux] {
		if n > 0 {
			buffer = append(buffer, separator...)
		}
		if len(buffer) > mostText || isObject(item) {
			return f.giveUp()
		} else if !item.IsNullish() {
			buffer = item.Append(buffer)
		}
	}
	return f.require(f.Keep(buffer), true)
}
