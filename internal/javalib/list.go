package javalib

import (
	"slices"

	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// list is any List or Queue.
type list struct {
	class  string
	values []Value
	part   bool // it is a subList, and shares its values with a whole that it cannot resize
}

// NewList gives an ArrayList that owns values.
func NewList(values []Value) Value { return Ref(&list{class: "ArrayList", values: values}) }

func (l *list) JavaClass() string { return l.class }

func (l *list) hash() int32 { return hashAll(Elements(shallow(Ref(l)))) }

func (l *list) elements() []Value { return l.values }

func (l *list) size() int { return len(l.values) }

func (l *list) contains(v Value) bool { return l.index(v) >= 0 }

func (l *list) clear() { l.resize(nil) }

func (l *list) String() string {
	if l.class == jsonArray {
		return jsonText(Ref(l))
	}
	return bracketed(l.values)
}

func (l *list) resize(values []Value) {
	if l.part {
		Raise(run.Unsupportedf("adding to or removing from a subList is not supported"))
	}
	l.values = values
}

func (l *list) index(v Value) int {
	return slices.IndexFunc(l.values, func(element Value) bool { return Equal(element, v) })
}

func (l *list) identity() any { return chained("List", l.values) }

func (l *list) add(v Value) bool {
	checkLength(8 * (len(l.values) + 1))
	l.resize(append(spill.GrowScattered(l.values, 1), v.Detached()))
	return true
}

func (l *list) remove(v Value) bool {
	at := l.index(v)
	if at >= 0 {
		l.removeAt(at)
	}
	return at >= 0
}

func (l *list) at(i int) *Value {
	if i < 0 || i >= len(l.values) {
		Throw("IndexOutOfBoundsException", "Index: %d, Size: %d", i, len(l.values))
	}
	return &l.values[i]
}

func (l *list) removeAt(i int) Value {
	old := *l.at(i)
	if i == 0 {
		l.resize(l.values[1:])
	} else {
		l.resize(slices.Delete(l.values, i, i+1))
	}
	return old
}

func (a Args) list(n int) *list { return To[*list](a.Values[n]) }

func listMembers() []Member {
	return []Member{
		{"Object get/elementAt(int)", func(a Args) Value { return *a.list(0).at(a.Int(1)) }},
		{"Object set(int, Object)", func(a Args) (old Value) {
			place := a.list(0).at(a.Int(1))
			old, *place = *place, a.Values[2].Detached()
			return old
		}},
		{"void add(int, Object)", Void(func(a Args) {
			checkRange("IndexOutOfBoundsException", 0, a.Int(1), a.list(0).size())
			a.list(0).resize(slices.Insert(a.list(0).values, a.Int(1), a.Values[2].Detached()))
		})},
		{"Object remove(int)", func(a Args) Value { return a.list(0).removeAt(a.Int(1)) }},
		{"int indexOf(Object)", func(a Args) Value { return Int(a.list(0).index(a.Values[1])) }},
		{"List subList(int, int)", func(a Args) Value {
			checkRange("IndexOutOfBoundsException", a.Int(1), a.Int(2), a.list(0).size())
			return Ref(&list{"ArrayList", a.list(0).values[a.Int(1):a.Int(2):a.Int(2)], true})
		}},
		{"Object clone()", func(a Args) Value { return Ref(&list{class: a.list(0).class, values: slices.Clone(a.list(0).values)}) }},
	}
}

// endMembers declares methods that read or remove the first or the last element of a list.
func endMembers(last bool, peek, get, poll, remove string) []Member {
	end := func(removes, strict bool) func(Args) Value {
		return func(a Args) Value {
			l, i := a.list(0), 0
			if last {
				i = l.size() - 1
			}
			switch {
			case l.size() == 0 && strict:
				Throw("NoSuchElementException", "")
			case l.size() > 0 && removes:
				return l.removeAt(i)
			case l.size() > 0:
				return l.values[i]
			}
			return Value{}
		}
	}
	return []Member{
		{"Object " + peek + "()", end(false, false)}, {"Object " + get + "()", end(false, true)},
		{"Object " + poll + "()", end(true, false)}, {"Object " + remove + "()", end(true, true)},
	}
}

func queueMembers() []Member {
	return slices.Concat(
		endMembers(false, "peek/peekFirst", "getFirst/element", "poll/pollFirst", "remove/removeFirst/pop"),
		endMembers(true, "peekLast", "getLast", "pollLast", "removeLast"), []Member{
			{"boolean offer/offerLast/addLast(Object)", func(a Args) Value { return Bool(a.list(0).add(a.Values[1])) }},
			{"void addFirst/push(Object)", Void(func(a Args) { a.list(0).values = slices.Insert(a.list(0).values, 0, a.Values[1].Detached()) })},
		})
}

func stackMembers() []Member {
	return append(append(listConstructors("Stack")(), endMembers(true, "peekLast", "peek/lastElement", "pollLast", "pop")...),
		Member{"void push(Object)", Void(func(a Args) { a.list(0).add(a.Values[1]) })},
		Member{"boolean empty()", func(a Args) Value { return Bool(a.list(0).size() == 0) }})
}

func listConstructors(class string) func() []Member {
	return func() []Member {
		return []Member{
			{"new(int?)", func(Args) Value { return Ref(&list{class: class}) }},
			{"new(Collection)", func(a Args) Value { return Ref(&list{class: class, values: slices.Clone(Elements(a.Values[0]))}) }},
		}
	}
}
