package jsonpath

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/swar"
)

// The most that a shape learns. Records that would need more, as where ids are the names of members, are parsed.
const (
	mostGaps        = 4096
	mostGapsAtPlace = 24
	longestGap      = 512
)

// shape is what has been seen of the records of one branch: the places at which scalars stand, and the gaps of
// brackets, names and commas that lead from one to the next. What a plain branch finds depends on those gaps alone, and
// a file has few different ones. So a gap is parsed once, and from then on only compared.
type shape struct {
	start    spot
	spots    map[place]*spot
	gaps     int
	records  int   // that were asked for
	failures int   // since a record last fitted
	known    []int // how many matches each path had before the record
}

// place is all that matters of where a value stands in a record.
type place struct {
	outer   *spot // of the object or array that holds it; nil for the record itself
	opening byte  // the bracket of that
	name    string
	index   int    // counted only as far as a path names one
	seen    string // a byte for each member of the outer branch: whether the object has had it
}

// spot is a place, and the ways on from the end of its value.
type spot struct {
	gaps []gap
	place
	branch *branch // nil if no path comes here
	depth  int
}

type gap struct {
	head, mask, tail uint64 // the first and last eight bytes of text
	text             string
	to               *spot // nil at the end of the record
	paths            []int // that end at the scalar there
	marks            []mark
}

// mark is what a path finds within a gap: an end of an object or an array, or a null for want of a member.
type mark struct {
	path, offset int
	kind         markKind
}

type markKind uint8

const (
	missing markKind = iota
	opens
	closes
)

// record is [Finder.walk] for a value that is one of many.
func (f *Finder) record(b *branch, start int) (end int) {
	s := &f.shapes[b.id]
	if s.records++; !b.plain || s.records < 4 || f.scanner.peek(start)|0x20 != '{' {
		return f.walk(b, start)
	}
	// Ever longer runs of failures pass between tries, so that records with no shape lose little time.
	if s.failures++; s.failures > 16 && bits.OnesCount(uint(s.failures)) > 1 {
		return f.walk(b, start)
	}
	s.start.branch, s.known = b, s.known[:0]
	for n := 0; b != f.query.root && n < len(f.Matches); n++ {
		s.known = append(s.known, len(f.Matches[n]))
	}
	if end = f.fit(s, start); end != failed {
		s.failures = 0
		return end
	}
	for n := range f.Matches {
		if b == f.query.root {
			f.Matches[n] = f.Matches[n][:0]
		} else {
			f.Matches[n] = f.Matches[n][:s.known[n]]
		}
	}
	return f.walk(b, start)
}

// fit notes the matches of a record by its gaps. It may fail half-way.
func (f *Finder) fit(s *shape, at int) int {
	text, from := f.scanner.text, &s.start
	for n := 0; ; n++ {
		if n == len(from.gaps) && !s.learn(from, f.scanner, at, f.query.leafToNull) {
			return failed
		}
		g := &from.gaps[n]
		next := at + len(g.text)
		switch {
		case at+8 > len(text) || next > len(text):
			if !strings.HasPrefix(text[at:], g.text) {
				continue
			}
		case swar.Load(text[at:at+8])&g.mask != g.head,
			len(g.text) > 8 && swar.Load(text[next-8:next]) != g.tail,
			len(g.text) > 16 && text[at+8:next-8] != g.text[8:len(g.text)-8]:
			continue
		}
		end := next
		switch c := f.scanner.peek(next); {
		case g.to == nil:
		case c == '"':
			if end++; end+16 <= len(text) { // with no branch on the length of a short string, which varies
				low, high := quoteOrBackslash(swar.Load(text[end:end+8]), '"'), quoteOrBackslash(swar.Load(text[end+8:end+16]), '"')
				end += (low + high&-(low>>6)) >> 3
			}
			if f.scanner.peek(end) == '"' {
				end++
			} else {
				end, _ = f.scanner.restOfString(next, end)
			}
		case c-'0' < 10:
			if whole, scale := ShortNumber(text[next:]); whole > 0 {
				end += whole + min(scale, 1) + scale
			} else {
				end = f.scanner.number(next)
			}
		case c <= ' ' || c|0x20 == '{' || c|0x20 == '}': // the gap is longer than this one
			continue
		default:
			end = f.scanner.scalar(next)
		}
		if end == failed {
			return failed
		}
		if g.marks != nil {
			f.note(g.marks, at)
		}
		for _, path := range g.paths {
			f.Matches[path] = append(f.Matches[path], Match{uint32(next), uint32(end)})
		}
		if g.to == nil {
			return end
		}
		at, from, n = end, g.to, -1
	}
}

// note applies the marks of the gap at a position.
func (f *Finder) note(marks []mark, at int) {
	for _, m := range marks {
		switch matches := &f.Matches[m.path]; m.kind {
		case missing:
			*matches = append(*matches, Match{})
		case opens:
			*matches = append(*matches, Match{start: uint32(at + m.offset)})
		case closes:
			(*matches)[len(*matches)-1].end = uint32(at + m.offset)
		}
	}
}

// learn parses the gap that starts at a position, and adds it to a spot. It reports whether it could.
func (s *shape) learn(from *spot, text scanner, start int, leafToNull bool) bool {
	if len(from.gaps) == mostGapsAtPlace || s.gaps == mostGaps || len(s.spots) > 2*mostGaps {
		return false
	}
	text.depth += from.depth
	var g gap
	note := func(b *branch, kind markKind, at int) {
		for _, path := range b.endings() {
			g.marks = append(g.marks, mark{path, at - start, kind})
		}
	}
	at, here, atValue := start, from, from.outer == nil
	for atValue && text.peek(at)|0x20 == '{' || !atValue && here.outer != nil {
		p := here.place
		var more bool
		if atValue {
			note(here.branch, opens, at)
			p = place{outer: here, opening: text.peek(at), index: -1}
			at, more = text.enter(at)
		} else {
			at, more = text.next(at, p.opening)
		}
		if here, atValue = p.outer, more; more && p.opening == '{' {
			p.name, at = text.name(at)
		}
		if at == failed || at-start > longestGap {
			return false
		}
		if more {
			if here = s.spotAfter(p); here == nil {
				return false
			}
			continue
		}
		for n := 0; leafToNull && p.opening == '{' && here.branch != nil && n < len(here.branch.members); n++ {
			if !p.has(n) {
				note(here.branch.members[n], missing, at)
			}
		}
		note(here.branch, closes, at)
	}
	if g.text = strings.Clone(text.text[start:at]); atValue {
		if text.scalar(at) == failed {
			return false
		}
		g.to, g.paths = here, here.branch.endings()
	}
	g.head, g.mask, g.tail = padded(g.text), ^uint64(0)>>(8*max(8-len(g.text), 0)), padded(g.text[max(len(g.text)-8, 0):])
	from.gaps, s.gaps = append(from.gaps, g), s.gaps+1
	return true
}

func (p *place) has(member int) bool { return p.seen != "" && p.seen[member] != 0 }

// spotAfter gives the spot of the item that follows a place, or nil for a member that the object has had already. The
// place has the name of the new member.
func (s *shape) spotAfter(p place) *spot {
	var own *branch
	if b := p.outer.branch; b != nil && p.opening == '{' {
		own = b.wildcard
		if n := slices.IndexFunc(b.members, func(member *branch) bool { return member.name == p.name }); n >= 0 {
			if p.has(n) {
				return nil
			}
			seen := make([]byte, len(b.members))
			copy(seen, p.seen)
			seen[n] = 1
			own, p.seen = b.members[n], string(seen)
		}
	} else if b != nil {
		own = b.wildcard
		next := p.index + 1
		for _, item := range b.items {
			if item.index >= next-1 {
				p.index = next
			}
			if item.index == next {
				own = item
			}
		}
	}
	if s.spots[p] == nil {
		if p.name = strings.Clone(p.name); s.spots == nil {
			s.spots = map[place]*spot{}
		}
		s.spots[p] = &spot{place: p, branch: own, depth: p.outer.depth + 1}
	}
	return s.spots[p]
}

// endings gives the paths that end at a branch, which may be nil.
func (b *branch) endings() []int {
	if b == nil {
		return nil
	}
	return b.ends
}

// markPlain notes which branches have only simple steps beyond them, of which at most one leads to any value.
func (b *branch) markPlain() bool {
	b.plain = b.others == nil && (b.wildcard == nil || b.members == nil && b.items == nil)
	for _, next := range slices.Concat(b.members, b.items, b.others, []*branch{b.wildcard}) {
		if next != nil && !next.markPlain() {
			b.plain = false
		}
	}
	return b.plain
}
