package jsonpath

import (
	"fmt"
	"slices"
	"strings"
)

// list is what the paths of a query share when all lead, by names alone, into the items of one array. Such an array
// can be read a few items at a time.
type list struct {
	names []string
	items *Query // the rest of the paths
}

// ForItems gives the query that finds the same in each item of an array as q does in a whole document, or nil if the
// paths do not all go through one array.
func (q *Query) ForItems() *Query {
	if q.list == nil {
		return nil
	}
	return q.list.items
}

func (q *Query) findList() *list {
	if q.readsRoot || q.general != nil {
		return nil
	}
	// Where all start as $..name does, they find nothing in a list at the top but what they find in its items.
	if q.root.onlyDescends() {
		if b := q.root.others[0]; b.items == nil && b.wildcard == nil {
			return &list{items: q}
		}
	}
	var names []string
	for b := q.root; b.ends == nil && b.items == nil && b.others == nil; b = b.members[0] {
		if b.wildcard != nil && b.members == nil {
			rests := make([]*Path, len(q.paths))
			for n, path := range q.paths {
				rests[n] = &Path{path.source, path.steps[len(names)+1:]}
			}
			return &list{names, NewQuery(rests, q.leafToNull)}
		}
		if b.wildcard != nil || len(b.members) != 1 {
			break
		}
		names = append(names, b.members[0].name)
	}
	return nil
}

// CheckNotList is for a list that is a whole document. It refuses one whose items have what the paths seek, if those
// all start with a name and so can find nothing in the list itself.
func (q *Query) CheckNotList(document Value) error {
	if slices.ContainsFunc(q.paths, func(p *Path) bool { return len(p.steps) == 0 || p.steps[0].kind != byName || p.steps[0].deep }) {
		return nil
	}
	f := q.NewFinder()
	defer f.Release()
	for _, item := range document.Items() {
		if _, err := f.Find(string(item), 0); err != nil {
			return err
		}
		for n, path := range q.paths {
			if f.HasValue(n) {
				return fmt.Errorf("the document is a list, and the path %s is that of a value in one of its items: write $[*].%s",
					path, strings.TrimLeft(path.source, " $@."))
			}
		}
	}
	return nil
}

// start gives the position after the array's opening bracket, or failed if the array is not to be cut.
func (l *list) start(text string) int {
	s, at := scanner{text: text}, SkipSpace(text, 0)
	for _, wanted := range l.names {
		if s.peek(at) != '{' {
			return failed
		}
		var more bool
		for at, more = s.enter(at); ; at, more = s.next(s.value(at), '{') {
			if !more {
				return failed
			}
			var name string
			if name, at = s.name(at); at == failed {
				return failed
			} else if name == wanted {
				break
			}
		}
	}
	if s.peek(at) != '[' || !l.makesRows(text, SkipSpace(text, at+1)) {
		return failed
	}
	return at + 1
}

// makesRows reports whether every path finds something in the first item. If not, the values of a row may be spread
// over several items, which must then be read together.
func (l *list) makesRows(text string, start int) bool {
	f := l.items.NewFinder()
	_, err := f.Find(text, start)
	return err == nil && !slices.ContainsFunc(f.Matches, func(matches []Match) bool { return len(matches) == 0 })
}

// wholeItems gives the end of the items at the start of a text that a comma or the array's closing bracket follows,
// and whether that bracket is at the end. The error is of the next item, which may only be cut short.
func wholeItems(checker *Finder, text string) (end int, closed bool, err error) {
	for {
		at := SkipSpace(text, end)
		if strings.HasPrefix(text[at:], "]") {
			return at, true, nil
		}
		if at, err = checker.Find(text, at); err != nil {
			return end, false, err
		}
		if at = SkipSpace(text, at); strings.HasPrefix(text[at:], "]") {
			return at, true, nil
		} else if !strings.HasPrefix(text[at:], ",") {
			checker.scanner.expected(at, "a comma or ]")
			return end, false, checker.scanner.err
		}
		end = at + 1
	}
}
