// Package compiled keeps the masks and regular expressions that scripts and formulas give as text. Those are mostly
// the same in every row, and yet may differ in each.
package compiled

import (
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/gooseneck/gooseneck/internal/javaregex"
	"github.com/gooseneck/gooseneck/internal/mask"
)

// Cache is ready as its zero value, for one goroutine at a time. It copies the texts that it keeps, but for symbols.
type Cache struct {
	regexps table[javaregex.Flags, *javaregex.Regexp]
	dates   table[mask.DateOptions, *mask.Date]
	numbers table[mask.NumberOptions, *mask.Number]
	symbols table[struct{}, mask.Symbols]
}

// Regexp is [javaregex.Compile].
func (c *Cache) Regexp(pattern string, flags javaregex.Flags) (*javaregex.Regexp, error) {
	return c.regexps.get(pattern, flags, javaregex.Compile)
}

// Date is [mask.CompileDate].
func (c *Cache) Date(pattern string, options mask.DateOptions) (*mask.Date, error) {
	options.Locale = strings.Clone(options.Locale)
	return c.dates.get(pattern, options, mask.CompileDate)
}

// Number is [mask.CompileNumber].
func (c *Cache) Number(pattern string, options mask.NumberOptions) (*mask.Number, error) {
	return c.numbers.get(pattern, options, mask.CompileNumber)
}

// Symbols is the function of that name.
func (c *Cache) Symbols(locale string) mask.Symbols {
	if locale == "" {
		return Symbols(locale)
	}
	symbols, _ := c.symbols.get(locale, struct{}{}, func(locale string, _ struct{}) (mask.Symbols, error) { return Symbols(locale), nil })
	return symbols
}

// Symbols gives those with which a locale, such as de or pt_BR, writes numbers. The empty one is en_US.
func Symbols(locale string) mask.Symbols {
	if locale == "" || locale == "en_US" {
		return mask.Symbols{Decimal: ".", Grouping: ","}
	}
	sample := []rune(message.NewPrinter(language.Make(locale)).Sprintf("%.1f", 1234567.5))
	return mask.Symbols{Decimal: string(sample[len(sample)-2]), Grouping: string(sample[len(sample)-6])}
}

// The sizes of a table.
const (
	mostListed = 6
	mostKept   = 256
)

// table lists its first entries, since comparing a few patterns is quicker than hashing one.
type table[O comparable, V any] struct {
	listed []entry[O, V]
	others map[key[O]]entry[O, V]
}

type key[O comparable] struct {
	pattern string
	options O
}

type entry[O comparable, V any] struct {
	key[O]
	value V
	err   error
}

func (t *table[O, V]) get(pattern string, options O, compile func(string, O) (V, error)) (V, error) {
	for n := range t.listed {
		if e := &t.listed[n]; e.pattern == pattern && e.options == options {
			return e.value, e.err
		}
	}
	e, found := t.others[key[O]{pattern, options}]
	if found {
		return e.value, e.err
	}
	e.key = key[O]{strings.Clone(pattern), options}
	e.value, e.err = compile(e.pattern, options)
	switch {
	case len(t.listed) < mostListed:
		t.listed = append(t.listed, e)
	case t.others == nil || len(t.others) == mostKept:
		t.others = map[key[O]]entry[O, V]{e.key: e}
	default:
		t.others[e.key] = e
	}
	return e.value, e.err
}
