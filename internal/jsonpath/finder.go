package jsonpath

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// MaxSize limits the bytes of a text.
const MaxSize = 1 << 30

// Query is some paths that are sought together. They share one tree of branches, whose names, positions and wildcards
// are followed in the pass that checks a document. Any other step reads its part again, once for all the paths that
// have it. A Query is safe for concurrent use.
type Query struct {
	paths      []*Path
	general    []int // the paths that make new values, and so are not in the tree
	root       *branch
	branches   int
	list       *list
	leafToNull bool
	readsRoot  bool // a filter may start a path at the root
	finders    sync.Pool
}

// branch is the end of the steps that some paths share.
type branch struct {
	id       int
	name     string
	quoted   string // the usual spelling of the name and its colon, which can be matched without scanning
	index    int
	ends     []int // the paths that end here
	members  []*branch
	items    []*branch
	wildcard *branch
	others   []*branch // by a step of any other kind
	step     []step    // that one step
	plain    bool      // there are no others here or beyond
}

// NewQuery joins paths. With leafToNull, an object that lacks the last member of a path gives a null.
func NewQuery(paths []*Path, leafToNull bool) *Query {
	q := &Query{paths: paths, root: &branch{}, branches: 1, leafToNull: leafToNull}
	for n, path := range paths {
		q.readsRoot = q.readsRoot || slices.ContainsFunc(path.steps, func(s step) bool { return strings.Contains(s.source, "$") })
		if slices.ContainsFunc(path.steps, func(s step) bool { return s.kind == byFunction || len(s.names) > 1 }) {
			q.general = append(q.general, n)
			continue
		}
		b := q.root
		for _, s := range path.steps {
			if s.deep && s.isSimple() {
				b, s.deep = q.grow(b, step{kind: containers, deep: true, source: ".."}), false
			}
			b = q.grow(b, s)
		}
		b.ends = append(b.ends, n)
	}
	q.root.markPlain()
	q.list = q.findList()
	return q
}

func (s *step) isSimple() bool {
	return s.kind == wildcard || s.kind == byName || s.kind == byIndex && len(s.indexes) == 1 && s.indexes[0] >= 0
}

func (q *Query) grow(from *branch, s step) *branch {
	b := &branch{id: q.branches}
	q.branches++
	siblings := &from.items
	switch {
	case !s.isSimple():
		b.name, b.step, siblings = s.source, []step{s}, &from.others
	case s.kind == byName:
		b.name, siblings = s.names[0], &from.members
		if b.quoted = `"` + b.name + `":`; strings.ContainsAny(b.name, `"\`) {
			b.quoted = string(AppendQuoted(nil, b.name)) + ":"
		}
	case s.kind == byIndex:
		b.index = s.indexes[0]
	default:
		if from.wildcard == nil {
			from.wildcard = b
		}
		return from.wildcard
	}
	for _, other := range *siblings {
		if other.name == b.name && other.index == b.index {
			return other
		}
	}
	*siblings = append(*siblings, b)
	return b
}

// Match is a value that a path found. The zero Match is a null.
type Match struct{ start, end uint32 }

// Offset gives where the value starts in the text, or 0.
func (m Match) Offset() int {
	if m.start == madeStart {
		return 0
	}
	return int(m.start)
}

// madeStart marks a match whose end is an index in Finder.made.
const madeStart = 1<<32 - 1

// Finder runs a query on one document after another.
type Finder struct {
	// Matches has, for each path, what it found in the last document.
	Matches [][]Match

	query   *Query
	scanner scanner
	root    found
	err     error
	made    []Value
	objects int     // a count of the objects entered, which identifies each
	seenIn  []int   // for each branch, the last object that had it as a member
	repeats bool    // an object had a name twice
	shapes  []shape // for each branch
}

// NewFinder gives a Finder for one goroutine.
func (q *Query) NewFinder() *Finder {
	if f, ok := q.finders.Get().(*Finder); ok {
		return f
	}
	const room = 8 // a cache line, which no other core's Finder then shares
	matches := make([]Match, room*len(q.paths))
	f := &Finder{Matches: slices.Collect(slices.Chunk(matches, room)), query: q, seenIn: make([]int, q.branches), shapes: make([]shape, q.branches)}
	f.reset("")
	return f
}

// Release lets the query use the Finder again, with what that has learnt of the documents.
func (f *Finder) Release() {
	f.reset("")
	f.query.finders.Put(f)
}

func (f *Finder) reset(text string) {
	for n := range f.Matches {
		f.Matches[n] = f.Matches[n][:0]
	}
	f.scanner, f.made, f.repeats, f.root, f.err = scanner{text: text}, f.made[:0], false, found{}, nil
}

// Value gives the value of a match in the last document.
func (f *Finder) Value(m Match) Value {
	if m.start == madeStart {
		return f.made[m.end]
	}
	return Value(f.scanner.text[m.start:m.end])
}

// HasValue reports whether a path found more than nulls in the last document.
func (f *Finder) HasValue(path int) bool {
	return slices.ContainsFunc(f.Matches[path], func(m Match) bool { return f.Value(m).Kind() != Null })
}

// Verbatim reports that no string of the last document has an escape, and no number an exponent.
func (f *Finder) Verbatim() bool { return !f.scanner.respelt }

// Find reads the document that starts at a position of a text, of at most [MaxSize] bytes, and gives its end.
func (f *Finder) Find(text string, start int) (end int, err error) {
	f.reset(text)
	if f.query.readsRoot { // a filter must not meet text that is not yet checked
		if end = f.scanner.value(start); end == failed {
			return 0, f.scanner.err
		}
		f.root = found{Value(text[start:end]), start}
	}
	if end = f.record(f.query.root, start); end == failed {
		return 0, f.scanner.err
	}
	if err = f.err; len(f.query.general) == 0 && !f.repeats {
		return end, err
	}
	for n, path := range f.query.paths {
		if err == nil && (f.repeats || slices.Contains(f.query.general, n)) {
			f.Matches[n], err = f.evaluate(f.Matches[n][:0], path, found{Value(text[start:end]), start})
		}
	}
	return end, err
}

func (f *Finder) evaluate(matches []Match, path *Path, root found) ([]Match, error) {
	e := evaluation{root: root, leafToNull: f.query.leafToNull, emit: func(v found) {
		m := Match{uint32(v.at), uint32(v.at + len(v.Value))}
		if v.at == made {
			m, f.made = Match{madeStart, uint32(len(f.made))}, append(f.made, v.Value)
		}
		matches = append(matches, m)
	}}
	e.follow(path.steps, root)
	return matches, e.err
}

// walk passes over the value at a position, and notes the matches of a branch and of those beyond it.
func (f *Finder) walk(b *branch, start int) (end int) {
	switch c := f.scanner.peek(start); {
	case c|0x20 == '{' && b.onlyDescends():
		return f.everywhere(b.others[0], start)
	case c == '{' && (b.members != nil || b.wildcard != nil):
		end = f.object(b, start)
	case c == '[' && (b.items != nil || b.wildcard != nil):
		end = f.array(b, start)
	default:
		end = f.scanner.value(start)
	}
	for _, n := range b.ends {
		f.Matches[n] = append(f.Matches[n], Match{uint32(start), uint32(end)})
	}
	if b.others != nil && end != failed {
		f.others(b, found{Value(f.scanner.text[start:end]), start})
	}
	return end
}

// onlyDescends reports whether all the paths through a branch go on with ".." and a simple step.
func (b *branch) onlyDescends() bool {
	return len(b.others) == 1 && b.others[0].step[0].kind == containers && b.ends == nil && b.members == nil && b.items == nil && b.wildcard == nil
}

// everywhere walks the object or array at a position, and then each one within it.
func (f *Finder) everywhere(b *branch, start int) (end int) {
	s := &f.scanner
	if end = f.record(b, start); end == failed {
		return failed
	} else if inner := s.text[start+1 : end]; strings.IndexByte(inner, '{') < 0 && strings.IndexByte(inner, '[') < 0 {
		return end
	}
	opening := s.text[start]
	for at, more := s.enter(start); more; at, more = s.next(at, opening) {
		if opening == '{' {
			_, at = s.name(at)
		}
		if s.peek(at)|0x20 == '{' {
			at = f.everywhere(b, at)
		} else {
			at = s.scalar(at)
		}
	}
	return end
}

func (f *Finder) others(b *branch, value found) {
	for _, other := range b.others {
		e := evaluation{root: f.root, leafToNull: f.query.leafToNull, emit: func(v found) { f.walk(other, v.at) }}
		e.follow(other.step, value)
		f.err = cmp.Or(f.err, e.err)
	}
}

// item walks one item under its own branch and the wildcard, of which either may be nil.
func (f *Finder) item(own, wildcard *branch, start int) int {
	switch {
	case own == nil && wildcard == nil:
		return f.scanner.value(start)
	case own == nil:
		return f.record(wildcard, start)
	case wildcard != nil && f.walk(wildcard, start) == failed:
		return failed
	}
	return f.walk(own, start)
}

func (f *Finder) object(b *branch, at int) int {
	s := &f.scanner
	f.objects++
	object, likely := f.objects, 0 // members mostly come in the order of the paths
	at, more := s.enter(at)
	for more {
		var own *branch
		if likely < len(b.members) && strings.HasPrefix(s.text[at:], b.members[likely].quoted) {
			own = b.members[likely]
			at, likely = SkipSpace(s.text, at+len(own.quoted)), likely+1
		} else {
			var name string
			if name, at = s.name(at); at == failed {
				return failed
			}
			for n, member := range b.members {
				if member.name == name {
					own, likely = member, n+1
					break
				}
			}
		}
		if own != nil {
			f.repeats = f.repeats || f.seenIn[own.id] == object
			f.seenIn[own.id] = object
		}
		at, more = s.next(f.item(own, b.wildcard, at), '{')
	}
	for _, member := range b.members {
		if f.seenIn[member.id] != object && f.query.leafToNull {
			for _, n := range member.ends {
				f.Matches[n] = append(f.Matches[n], Match{})
			}
		}
	}
	return at
}

func (f *Finder) array(b *branch, at int) int {
	at, more := f.scanner.enter(at)
	for index := 0; more; index++ {
		var own *branch
		for _, item := range b.items {
			if item.index == index {
				own = item
			}
		}
		at, more = f.scanner.next(f.item(own, b.wildcard, at), '[')
	}
	return at
}
