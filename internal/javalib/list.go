package javalib

import (
	"math/rand/v2"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/run"
)

// collection is a list, a set, or a view of a map.
type collection interface {
	// elements gives the elements in order, in a slice that may be the collection's own.
	elements() []Value
	size() int
	contains(v Value) bool
	add(v Value) bool
	remove(v Value) bool
	clear()
}

// Elements gives the elements of an array or a collection, in a slice that is not to be changed.
func Elements(v Value) []Value {
	if array, ok := v.ref.(*Array); ok {
		return array.all()
	}
	return To[collection](v).elements()
}

// list is any List or Queue.
type list struct {
	class  string
	values []Value
	part   bool // it is a subList, and shares its values with a whole that it cannot resize
}

// NewList gives an ArrayList that owns values.
func NewList(values []Value) Value { return Ref(&list{class: "ArrayList", values: values}) }

func (l *list) JavaClass() string     { return l.class }
func (l *list) hash() int32           { return hashAll(Elements(shallow(Ref(l)))) }
func (l *list) elements() []Value     { return l.values }
func (l *list) size() int             { return len(l.values) }
func (l *list) contains(v Value) bool { return l.index(v) >= 0 }
func (l *list) clear()                { l.resize(nil) }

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

// chained gives a comparable value that stands for a sequence.
func chained(start string, values []Value) any {
	type link struct {
		before any
		key    key
	}
	var chain any = start
	for _, v := range values {
		chain = link{chain, keyOf(shallow(v))}
	}
	return chain
}

const maxCollectionDepth = 200

// shallow throws for a collection that holds itself, which has no text and no hash.
func shallow(v Value) Value {
	var descend func(v Value, depth int)
	descend = func(v Value, depth int) {
		if depth > maxCollectionDepth {
			Throw("StackOverflowError", "a collection holds itself")
		}
		switch ref := v.ref.(type) {
		case *table:
			for _, e := range ref.ordered() {
				descend(e.value, depth+1)
			}
		case collection:
			for _, element := range ref.elements() {
				descend(element, depth+1)
			}
		}
	}
	descend(v, 0)
	return v
}

func (l *list) add(v Value) bool {
	checkLength(8 * len(l.values))
	l.resize(append(l.values, v.Detached()))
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

func bracketed(values []Value) string {
	shallow(NewList(values))
	return "[" + join(values, ", ", "null").Text() + "]"
}

// iterator goes over the elements that a collection had at its start.
type iterator struct {
	of     collection
	values []Value
	next   int
}

func (*iterator) JavaClass() string { return "Iterator" }

func iteratorMembers() []Member {
	self := func(a Args) *iterator { return To[*iterator](a.Values[0]) }
	return []Member{
		{"boolean hasNext/hasMoreElements/hasMoreTokens()", func(a Args) Value { return Bool(self(a).next < len(self(a).values)) }},
		{"Object next/nextElement()", nextElement},
		{"void remove()", Void(func(a Args) {
			it := self(a)
			checkRange("IllegalStateException", 1, it.next, it.next)
			if l, ok := it.of.(*list); ok {
				l.removeAt(it.next - 1 - (len(it.values) - len(l.values)))
			} else if it.of != nil {
				it.of.remove(it.values[it.next-1])
			}
		})},
	}
}

func nextElement(a Args) Value {
	it := To[*iterator](a.Values[0])
	if it.next == len(it.values) {
		Throw("NoSuchElementException", "")
	}
	it.next++
	return it.values[it.next-1]
}

func iterableMembers() []Member {
	return []Member{{"Iterator iterator()", func(a Args) Value {
		return Ref(&iterator{of: To[collection](a.Values[0]), values: slices.Clone(Elements(a.Values[0]))})
	}}}
}

// changeEach applies a change to each of some values, and reports whether any took effect.
func changeEach(values []Value, change func(Value) bool) Value {
	changed := false
	for _, v := range slices.Clone(values) {
		changed = change(v) || changed
	}
	return Bool(changed)
}

func collectionMembers() []Member {
	at := func(a Args, n int) collection { return To[collection](a.Values[n]) }
	removeWhere := func(held bool) func(Args) Value {
		return func(a Args) Value {
			return changeEach(at(a, 0).elements(), func(v Value) bool { return at(a, 1).contains(v) == held && at(a, 0).remove(v) })
		}
	}
	return []Member{
		{"int size()", func(a Args) Value { return Int(at(a, 0).size()) }},
		{"boolean isEmpty()", func(a Args) Value { return Bool(at(a, 0).size() == 0) }},
		{"boolean contains(Object)", func(a Args) Value { return Bool(at(a, 0).contains(a.Values[1])) }},
		{"boolean add(Object)", func(a Args) Value { return Bool(at(a, 0).add(a.Values[1])) }},
		{"boolean remove(Object)", func(a Args) Value { return Bool(at(a, 0).remove(a.Values[1])) }},
		{"void clear()", Void(func(a Args) { at(a, 0).clear() })},
		{"boolean addAll(This)", func(a Args) Value { return changeEach(at(a, 1).elements(), at(a, 0).add) }},
		{"boolean removeAll(This)", removeWhere(true)}, {"boolean retainAll(This)", removeWhere(false)},
		{"boolean containsAll(This)", func(a Args) Value {
			return Bool(!slices.ContainsFunc(at(a, 1).elements(), func(v Value) bool { return !at(a, 0).contains(v) }))
		}},
		{"Object[] toArray()", func(a Args) Value { return Objects(slices.Clone(at(a, 0).elements())) }},
		{"Object[] toArray(Object[])", func(a Args) Value {
			array := a.Array(1)
			if array.Len() < at(a, 0).size() {
				array = NewArray(array.Class.Element, at(a, 0).size())
			}
			copy(array.Values, at(a, 0).elements())
			return Ref(array)
		}},
	}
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

// Comparator is a java.util.Comparator.
type Comparator struct{ Compare func(a, b Value) int }

// JavaClass implements [Object].
func (*Comparator) JavaClass() string { return "Comparator" }

func comparatorMembers() []Member {
	return []Member{{"int compare(Object, Object)", func(a Args) Value { return Int(a.order(0)(a.Values[1], a.Values[2])) }}}
}

// order reads an optional Comparator.
func (a Args) order(n int) func(a, b Value) int {
	if a.Has(n) && !a.Values[n].IsNull() {
		return To[*Comparator](a.Values[n]).Compare
	}
	return Compare
}

func collectionsMembers() []Member {
	extreme := func(pick func([]Value, func(a, b Value) int) Value) func(Args) Value {
		return func(a Args) Value {
			checkRange("NoSuchElementException", 0, 1, len(Elements(a.Values[0])))
			return pick(Elements(a.Values[0]), a.order(1))
		}
	}
	return []Member{
		{"static void sort(List, Comparator?)", Void(func(a Args) { slices.SortStableFunc(a.list(0).values, a.order(1)) })},
		{"static void reverse(List)", Void(func(a Args) { slices.Reverse(a.list(0).values) })},
		{"static void shuffle(List)", Void(func(a Args) {
			values := a.list(0).values
			rand.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
		})},
		{"static Comparator reverseOrder()", Constant(Ref(&Comparator{func(a, b Value) int { return Compare(b, a) }}))},
		{"static Object max(Collection, Comparator?)", extreme(slices.MaxFunc)},
		{"static Object min(Collection, Comparator?)", extreme(slices.MinFunc)},
		{"static boolean addAll(Collection, Object...)", func(a Args) Value { return changeEach(a.Array(1).Values, To[collection](a.Values[0]).add) }},
		{"static ArrayList list(Iterator)", func(a Args) Value {
			it := To[*iterator](a.Values[0])
			return NewList(slices.Clone(it.values[it.next:]))
		}},
		{"static List emptyList()", func(Args) Value { return NewList(nil) }},
		{"static List singletonList(Object)", func(a Args) Value { return NewList(slices.Clone(a.Values)) }},
		{"static List unmodifiableList/synchronizedList(List)", First},
		{"static Set unmodifiableSet/synchronizedSet(Set)", First},
		{"static Map unmodifiableMap/synchronizedMap(Map)", First},
	}
}

func arraysMembers() []Member {
	members := []Member{
		{"static List asList(Object...)", func(a Args) Value { return NewList(slices.Clip(a.Array(0).Values)) }},
		{"static void sort(Object[], Comparator)", Void(func(a Args) { slices.SortStableFunc(a.Array(0).Values, a.order(1)) })},
	}
	for _, element := range []string{"Object", "String", "boolean", "byte", "char", "int", "long", "float", "double"} {
		t := element + "[]"
		members = append(members, []Member{
			{"static String toString(" + t + ")", func(a Args) Value {
				if a.Values[0].IsNull() {
					return Text("null")
				}
				return Text(bracketed(a.Array(0).all()))
			}},
			{"static " + t + " copyOf(" + t + ", int)", func(a Args) Value { return Ref(a.Array(0).Copy(0, a.Int(1))) }},
			{"static " + t + " copyOfRange(" + t + ", int, int)", func(a Args) Value { return Ref(a.Array(0).Copy(a.Int(1), a.Int(2))) }},
			{"static boolean equals(" + t + ", " + t + ")", func(a Args) Value { return Bool(slices.EqualFunc(a.Array(0).all(), a.Array(1).all(), Equal)) }},
			{"static int hashCode(" + t + ")", func(a Args) Value { return Int(hashAll(a.Array(0).all())) }},
			{"static void sort(" + t + ")", Void(func(a Args) {
				for i, v := range slices.SortedStableFunc(slices.Values(a.Array(0).all()), Compare) {
					a.Array(0).Set(i, v)
				}
			})},
			{"static void fill(" + t + ", " + element + ")", Void(func(a Args) {
				for i := range a.Array(0).Len() {
					a.Array(0).Set(i, a.Values[1])
				}
			})},
			{"static int binarySearch(" + t + ", " + element + ")", func(a Args) Value {
				at, found := slices.BinarySearchFunc(a.Array(0).all(), a.Values[1], Compare)
				if !found {
					at = -at - 1
				}
				return Int(at)
			}},
		}...)
	}
	return members
}
