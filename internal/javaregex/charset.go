package javaregex

import (
	"cmp"
	"slices"
	"unicode"
)

// charSet is a set of characters, as sorted spans that do not touch.
type charSet []span

type span struct{ lo, hi rune }

// spans returns the set that a text such as "azAZ__" gives as the first and last character of each span.
func spans(ends string) charSet {
	var set charSet
	for pair := range slices.Chunk([]rune(ends), 2) {
		set = append(set, span{pair[0], pair[1]})
	}
	return union(set)
}

func tableSet(tables ...*unicode.RangeTable) charSet {
	var set charSet
	add := func(lo, hi, stride rune) {
		for ; stride > 1 && lo < hi; lo += stride {
			set = append(set, span{lo, lo})
		}
		set = append(set, span{lo, hi})
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return union(set)
}

// union joins sets, whose spans may be in any order.
func union(sets ...charSet) charSet {
	all := slices.Concat(sets...)
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	set := all[:0]
	for _, s := range all {
		if last := len(set) - 1; last >= 0 && s.lo <= set[last].hi+1 {
			set[last].hi = max(set[last].hi, s.hi)
		} else {
			set = append(set, s)
		}
	}
	return set
}

func (set charSet) negated() charSet {
	var others charSet
	var next rune
	for _, s := range set {
		if s.lo > next {
			others = append(others, span{next, s.lo - 1})
		}
		next = s.hi + 1
	}
	if next <= unicode.MaxRune {
		others = append(others, span{next, unicode.MaxRune})
	}
	return others
}

func (set charSet) without(other charSet) charSet { return union(set.negated(), other).negated() }

func (set charSet) contains(r rune) bool {
	i, _ := slices.BinarySearchFunc(set, r, func(s span, r rune) int { return cmp.Compare(s.hi, r) })
	return i < len(set) && set[i].lo <= r
}

// cased returns the characters of s, and with IgnoreCase their other cases too.
func (s span) cased(flags Flags) charSet {
	set := charSet{s}
	if flags&IgnoreCase == 0 {
		return set
	}
	if flags&(UnicodeCase|UnicodeClasses) == 0 {
		for r := max(s.lo, 'A'); r <= min(s.hi, 'z'); r++ {
			if unicode.IsLetter(r) {
				set = append(set, span{r ^ 0x20, r ^ 0x20})
			}
		}
		return union(set)
	}
	for _, cases := range unicode.CaseRanges {
		for r := max(s.lo, rune(cases.Lo)); r <= min(s.hi, rune(cases.Hi)); r++ {
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				set = append(set, span{other, other})
			}
			if unicode.ToLower(unicode.ToUpper(r)) == 'i' { // Java folds the Turkish letters too
				set = append(set, spans("IIiiİı")...)
			}
		}
	}
	return union(set)
}
