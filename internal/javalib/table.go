package javalib

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// table is any Map, and what a Set is made of. It goes over its entries in the order that Java's class would.
type table struct {
	class   string
	order   func(a, b Value) int // of a tree
	entries map[key]*entry
	added   int
	buckets int      // of Java's hash table
	sorted  []*entry // nil when a change has outdated it
	changes int      // since it was last read
}

type entry struct {
	key, value Value
	serial     int
	bucket     uint32
}

func (*entry) JavaClass() string { return "java.util.Map.Entry" }
func (e *entry) String() string  { return e.key.String() + "=" + shallow(e.value).String() }

func (t *table) JavaClass() string { return t.class }

func (t *table) String() string {
	if t.class == jsonObject {
		return jsonText(Ref(t))
	}
	text := bracketed((&view{t, entries}).elements())
	return "{" + text[1:len(text)-1] + "}"
}

func (t *table) identity() any { return chained("Map", []Value{Ref(&view{t, entries})}) }
func (t *table) hash() int32   { return (&view{t, entries}).hash() }

func (e *entry) identity() any { return chained("Entry", []Value{e.key, e.value}) }
func (e *entry) hash() int32   { return hash(e.key) ^ hash(shallow(e.value)) }

func (t *table) find(k Value) *entry { return t.entries[keyOf(k)] }

func (t *table) get(k, otherwise Value) Value {
	if e := t.find(k); e != nil {
		return e.value
	}
	return otherwise
}

func (t *table) put(k, v Value) (old Value) {
	e := t.find(k)
	if e == nil {
		e = &entry{key: k.Detached(), serial: t.added}
		t.entries[keyOf(e.key)] = e
		if at, ok := t.placeInOrder(k); ok {
			t.sorted = slices.Insert(t.sorted, at, e)
		}
		t.added++
		if checkLength(8 * len(t.entries)); 4*len(t.entries) > 3*t.buckets {
			t.buckets *= 2
		}
	}
	old, e.value = e.value, v.Detached()
	return old
}

func (t *table) delete(k Value) (old Value) {
	e := t.find(k)
	if e == nil {
		return Value{}
	}
	delete(t.entries, keyOf(k))
	if at, ok := t.placeInOrder(k); ok && (at == len(t.sorted) || t.sorted[at] != e) { // its order takes several keys for one
		t.sorted = nil
	} else if ok && at == 0 {
		t.sorted = t.sorted[1:]
	} else if ok {
		t.sorted = slices.Delete(t.sorted, at, at+1)
	}
	return e.value
}

// placeInOrder finds where a change goes in the order of a tree that is read between its changes. It forgets any other order.
func (t *table) placeInOrder(k Value) (at int, ok bool) {
	const cheaperThanSorting = 32
	if t.changes++; t.order == nil || t.changes > cheaperThanSorting {
		t.sorted = nil
	}
	at, _ = slices.BinarySearchFunc(t.sorted, k, func(e *entry, k Value) int { return t.order(e.key, k) })
	return at, t.sorted != nil
}

func (t *table) clear() { t.entries, t.sorted = map[key]*entry{}, nil }

func (t *table) ordered() []*entry {
	if t.changes = 0; t.sorted != nil {
		return t.sorted
	}
	sorted := slices.Collect(maps.Values(t.entries))
	if t.order != nil {
		slices.SortFunc(sorted, func(a, b *entry) int { return t.order(a.key, b.key) })
	} else {
		if !strings.HasPrefix(t.class, "Linked") {
			for _, e := range sorted {
				h := uint32(hash(e.key))
				e.bucket = (h ^ h>>16) & uint32(t.buckets-1)
			}
		}
		slices.SortFunc(sorted, func(a, b *entry) int { return cmp.Or(cmp.Compare(a.bucket, b.bucket), a.serial-b.serial) })
	}
	t.sorted = sorted
	return sorted
}

// view is a Set, or the keys, values or entries of a Map.
type view struct {
	*table
	part part
}

type part uint8

const (
	members part = iota
	keys
	values
	entries
)

func (v *view) JavaClass() string { return [...]string{v.class, "Set", "Collection", "Set"}[v.part] }
func (v *view) String() string    { return bracketed(v.elements()) }
func (v *view) size() int         { return len(v.entries) }

func (v *view) of(e *entry) Value { return [...]Value{e.key, e.key, e.value, Ref(e)}[v.part] }

func (v *view) elements() []Value {
	elements := make([]Value, v.size())
	for i, e := range v.ordered() {
		elements[i] = v.of(e)
	}
	return elements
}

// identity puts the elements in an order that equal sets share.
func (v *view) identity() any {
	elements := Elements(shallow(Ref(v)))
	slices.SortFunc(elements, func(a, b Value) int {
		if order := cmp.Compare(hash(a), hash(b)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Kind(), b.Kind()), strings.Compare(a.String(), b.String()))
	})
	return chained("Set", elements)
}

func (v *view) hash() (sum int32) {
	for _, element := range Elements(shallow(Ref(v))) {
		sum += hash(element)
	}
	return sum
}

func (v *view) holder(element Value) *entry {
	switch v.part {
	case values:
		if at := slices.IndexFunc(v.ordered(), func(e *entry) bool { return Equal(e.value, element) }); at >= 0 {
			return v.sorted[at]
		}
		return nil
	case entries:
		return v.find(To[*entry](element).key)
	default:
		return v.find(element)
	}
}

func (v *view) contains(element Value) bool { return v.holder(element) != nil }

func (v *view) add(element Value) bool {
	if v.part != members {
		Throw("UnsupportedOperationException", "nothing can be added to a view of a map")
	}
	return v.put(element, Bool(true)).IsNull()
}

func (v *view) remove(element Value) bool {
	e := v.holder(element)
	if e != nil {
		v.delete(e.key)
	}
	return e != nil
}

func newTable(class string, a Args, copied int) *table {
	t := &table{class: class, entries: map[key]*entry{}, buckets: 16}
	if strings.HasPrefix(class, "Tree") {
		t.order = Compare
	}
	if a.Has(0) && a.Values[0].Kind() == KindInt {
		t.buckets, copied = 1, a.Int(0)
	}
	for t.buckets < copied {
		t.buckets *= 2
	}
	return t
}

func mapConstructors(class string) func() []Member {
	return func() []Member {
		return []Member{
			{"new(int?, float?)", func(a Args) Value { return Ref(newTable(class, a, 0)) }},
			{"new(Map)", func(a Args) Value {
				t := newTable(class, a, 0)
				t.buckets = 2
				t.putAll(a.table(0))
				return Ref(t)
			}},
		}
	}
}

func setConstructors(class string) func() []Member {
	return func() []Member {
		return []Member{
			{"new(int?, float?)", func(a Args) Value { return Ref(&view{table: newTable(class, a, 0)}) }},
			{"new(Collection)", func(a Args) Value {
				elements := Elements(a.Values[0])
				set := &view{table: newTable(class, a, len(elements)*4/3+1)}
				changeEach(elements, set.add)
				return Ref(set)
			}},
		}
	}
}

func (t *table) putAll(other *table) {
	for _, e := range other.ordered() {
		t.put(e.key, e.value)
	}
}

func (a Args) table(n int) *table { return To[*table](a.Values[n]) }

func mapMembers() []Member {
	viewOf := func(p part) func(Args) Value { return func(a Args) Value { return Ref(&view{a.table(0), p}) } }
	return []Member{
		{"int size()", func(a Args) Value { return Int(len(a.table(0).entries)) }},
		{"boolean isEmpty()", func(a Args) Value { return Bool(len(a.table(0).entries) == 0) }},
		{"Object get(Object)", func(a Args) Value { return a.table(0).get(a.Values[1], Value{}) }},
		{"Object getOrDefault(Object, Object)", func(a Args) Value { return a.table(0).get(a.Values[1], a.Values[2]) }},
		{"Object put(Object, Object)", func(a Args) Value { return a.table(0).put(a.Values[1], a.Values[2]) }},
		{"Object putIfAbsent(Object, Object)", func(a Args) Value {
			if old := a.table(0).get(a.Values[1], Value{}); !old.IsNull() {
				return old
			}
			return a.table(0).put(a.Values[1], a.Values[2])
		}},
		{"void putAll(This)", Void(func(a Args) { a.table(0).putAll(a.table(1)) })},
		{"Object remove(Object)", func(a Args) Value { return a.table(0).delete(a.Values[1]) }},
		{"void clear()", Void(func(a Args) { a.table(0).clear() })},
		{"boolean containsKey(Object)", func(a Args) Value { return Bool(a.table(0).find(a.Values[1]) != nil) }},
		{"boolean containsValue(Object)", func(a Args) Value { return Bool((&view{a.table(0), values}).contains(a.Values[1])) }},
		{"Set keySet()", viewOf(keys)}, {"Collection values()", viewOf(values)}, {"Set entrySet()", viewOf(entries)},
	}
}

func treeEndMembers(first, last string) func() []Member {
	end := func(a Args, fromEnd int) Value {
		sorted := To[interface{ ordered() []*entry }](a.Values[0]).ordered()
		checkRange("NoSuchElementException", 0, 1, len(sorted))
		return sorted[fromEnd*(len(sorted)-1)].key
	}
	return func() []Member {
		return []Member{
			{"Object " + first + "()", func(a Args) Value { return end(a, 0) }},
			{"Object " + last + "()", func(a Args) Value { return end(a, 1) }},
		}
	}
}

func entryMembers() []Member {
	self := func(a Args) *entry { return To[*entry](a.Values[0]) }
	return []Member{
		{"Object getKey()", func(a Args) Value { return self(a).key }},
		{"Object getValue()", func(a Args) Value { return self(a).value }},
		{"Object setValue(Object)", func(a Args) (old Value) {
			old, self(a).value = self(a).value, a.Values[1].Detached()
			return old
		}},
	}
}
