package formula

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func arrayFunctions() map[string]function {
	part := func(s signature, bounds func(a *arguments, count int) (start, end int, err error)) function {
		return appending(array, s, func(dst []byte, a *arguments) ([]byte, error) {
			items := a.items(0)
			start, end, err := bounds(a, len(items))
			if err != nil {
				return nil, err
			}
			return appendItems(dst, items[min(max(start, 0), len(items)):min(end, len(items))]...), nil
		})
	}
	return map[string]function{
		"INDEX":            composed(2, 3, index).ignoringMore(),
		"ARRAYCONCATENATE": composed(1, unlimited, func(args ...*expr) *expr { return listOf(spread(args)) }),
		"NORMALIZEARRAY":   composed(1, 2, func(args ...*expr) *expr { return listOf(spread(args[:1])) }),
		"ARRAYLEFT": part(takes(array, integer).optional(1), func(a *arguments, _ int) (int, int, error) {
			length, err := a.count(1, 0)
			return 0, length, err
		}),
		"ARRAYRIGHT": part(takes(array, integer).optional(1), func(a *arguments, count int) (int, int, error) {
			length, err := a.count(1, 0)
			return count - length, count, err
		}),
		"ARRAYMID": part(takes(array, integer, integer), func(a *arguments, _ int) (int, int, error) {
			from, badStart := a.count(1, 1)
			length, badLength := a.count(2, 0)
			return from - 1, from - 1 + length, cmp.Or(badStart, badLength)
		}),
		"ARRAYCONTAINS": composed(1, unlimited, contains),
		"CSVARRAY":      appending(array, takes(text, logical, text, text).optional(3), splitItems),
		"CSVTEXT": givesText(takes(array, logical, text, text).optional(3), func(dst []byte, a *arguments) ([]byte, error) {
			if quote := a.textOr(3, `"`); a.intOr(1, 0) == 1 && quote != "" {
				return appendJoined(dst, a.items(0), a.textOr(2, ","), quote, true), nil
			}
			return appendJoined(dst, a.items(0), a.textOr(2, ","), "", false), nil
		}),
		"SEQUENCEQUOTER": givesText(takes(array, text, text).optional(2), func(dst []byte, a *arguments) ([]byte, error) {
			return appendJoined(dst, a.items(0), a.textOr(1, ","), a.textOr(2, `"`), false), nil
		}),
	}
}

// appendItems adds to an array, which is held as the text of each item after four bytes of its length.
func appendItems(dst []byte, items ...string) []byte {
	for _, item := range items {
		dst = append(binary.BigEndian.AppendUint32(dst, uint32(len(item))), item...)
	}
	return dst
}

func (a *arguments) items(n int) (items []string) {
	for s := a.text(n); s != ""; {
		end := 4 + binary.BigEndian.Uint32([]byte(s[:4]))
		items, s = append(items, s[4:end]), s[end:]
	}
	return items
}

// listOf gives the array of some values, and of the items of those that are arrays.
func listOf(items []*expr) *expr {
	parts := make([]*expr, len(items))
	for n, item := range items {
		parts[n] = item.eachBranch(func(e *expr) *expr {
			if e.kind == array {
				return e
			}
			return appending(array, takes(text), func(dst []byte, a *arguments) ([]byte, error) {
				return appendItems(dst, a.text(0)), nil
			}).of(e)
		})
	}
	e := appending(array, takes(array).repeated(), appendAll).of(parts...)
	if len(items) > 0 {
		e.items = items
	}
	return e
}

// spread puts the items of written arrays in their place.
func spread(args []*expr) (all []*expr) {
	for _, e := range args {
		if e.items != nil {
			all = append(all, spread(e.items)...)
		} else {
			all = append(all, e)
		}
	}
	return all
}

func itemCount(e *expr) *expr {
	return givesInt(integer, takes(array), func(a *arguments) (int64, error) { return int64(len(a.items(0))), nil }).of(e)
}

func joinedItems(e *expr) *expr {
	return givesText(takes(array), func(dst []byte, a *arguments) ([]byte, error) {
		return appendJoined(dst, a.items(0), ", ", "", false), nil
	}).of(e)
}

func appendJoined(dst []byte, items []string, separator, quote string, doubleQuotes bool) []byte {
	for n, item := range items {
		if n > 0 {
			dst = append(dst, separator...)
		}
		if dst = append(dst, quote...); doubleQuotes {
			dst = textfn.Replace(dst, item, quote, quote+quote)
		} else {
			dst = append(dst, item...)
		}
		dst = append(dst, quote...)
	}
	return dst
}

// index gives the item at a row and a column, each the first if it is left out.
func index(args ...*expr) *expr {
	place := func(n int) *expr {
		if n >= len(args) || args[n].absent {
			return whole(1)
		}
		return args[n]
	}
	table := args[0].as(array)
	if table.items != nil && !slices.ContainsFunc(table.items, func(e *expr) bool { return e.kind == array && e.items == nil }) {
		return nth(place(1), table.items).eachBranch(func(line *expr) *expr {
			if line.items == nil {
				return line
			}
			return nth(place(2), line.items)
		})
	}
	return givesText(takes(array, integer), func(dst []byte, a *arguments) ([]byte, error) {
		items := a.items(0)
		if n := a.int(1); n < 1 || n > int64(len(items)) {
			return nil, fmt.Errorf("there is no item %d among %d", n, len(items))
		}
		return append(dst, items[a.int(1)-1]...), nil
	}).of(table, place(1))
}

// contains tells whether its first argument holds all the others.
func contains(args ...*expr) *expr {
	tests, haystack := []*expr{truth(true)}, spread(args[:1])
	for _, needle := range spread(args[1:]) {
		var matches []*expr
		for _, item := range haystack {
			if item.kind == array || needle.kind == array {
				matches = []*expr{givesLogical(takes(array, array), func(a *arguments) bool {
					items := a.items(0)
					return !slices.ContainsFunc(a.items(1), func(s string) bool { return !slices.Contains(items, s) })
				}).of(args[0], needle)}
				break
			}
			matches = append(matches, compare(item, needle, equal()))
		}
		found := until(1, matches)
		if tests = append(tests, choice(inState(needle, unavailable), found, truth(false))); len(tests)*len(haystack) > maxCost/10 {
			return tooCostly()
		}
	}
	return until(0, tests)
}

// splitItems splits at any of the separator's characters and drops empty items, or else reads a line of CSV.
func splitItems(dst []byte, a *arguments) ([]byte, error) {
	s, separator, quote := a.text(0), a.textOr(2, ","), a.textOr(3, `"`)
	if a.intOr(1, 0) == 0 || separator == "" || quote == "" {
		return appendItems(dst, strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(separator, r) })...), nil
	}
	start, at, quotes := 0, 0, 0
	for piece := range strings.SplitSeq(s, separator) {
		at, quotes = at+len(piece), quotes+strings.Count(piece, quote)
		if item := s[start:at]; !strings.HasPrefix(item, quote) {
			dst, start, quotes = appendItems(dst, item), at+len(separator), 0
		} else if quotes%2 == 0 {
			inner := strings.TrimSuffix(item[len(quote):], quote)
			dst, start, quotes = appendItems(dst, strings.ReplaceAll(inner, quote+quote, quote)), at+len(separator), 0
		}
		at += len(separator)
	}
	if start <= len(s) {
		return nil, fmt.Errorf("%s has no closing quote", row.Quote(s[start:]))
	}
	return dst, nil
}
