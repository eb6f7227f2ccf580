package builtin

import (
	"context"
	"strings"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/javaregex"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Context is what the functions of one running script share. It is not safe for concurrent use.
type Context struct {
	*run.Call
	// Stop ends when the script has to.
	Stop     context.Context
	Calendar *calendar.Calendar

	text     []byte // new strings lie here end to end
	patterns cache[string, *javaregex.Regexp]
	dates    cache[dateKey, *mask.Date]
	numbers  cache[numberKey, *mask.Number]
	groups   []int
}

// NewContext gives the context of a script that runs in a step or job entry.
func NewContext(stop context.Context, call *run.Call) *Context {
	return &Context{Call: call, Stop: stop, Calendar: calendar.In(nil)}
}

// Buffer gives an empty buffer in which to make one string. Pass it to [Context.Keep].
func (c *Context) Buffer() []byte {
	const leastRoom, chunk = 256, 8 << 10
	if cap(c.text)-len(c.text) < leastRoom {
		c.text = make([]byte, 0, chunk)
	}
	return c.text[len(c.text):]
}

// Keep gives the string that was made in the latest [Context.Buffer].
func (c *Context) Keep(buffer []byte) Value {
	c.text = c.text[:min(len(c.text)+len(buffer), cap(c.text))]
	return Text(row.Freeze(buffer))
}

// Recycle declares that no string made so far is still in use.
func (c *Context) Recycle() { c.text = c.text[:0] }

// String is JavaScript's String(v).
func (c *Context) String(v Value) string {
	if v.IsText() || v.Kind == Object {
		return v.Text
	}
	return c.Keep(v.Append(c.Buffer())).Text
}

// Map gives the image of a text.
func (c *Context) Map(image textfn.Func, s string) Value { return c.Keep(image(c.Buffer(), s)) }

// cache holds what was compiled from a script's arguments, which may differ in every row.
type cache[K comparable, V any] map[K]V

func (c *cache[K, V]) put(key K, value V) {
	const most = 256
	if *c == nil || len(*c) >= most {
		*c = cache[K, V]{}
	}
	(*c)[key] = value
}

func (c *Context) pattern(source Value) (*javaregex.Regexp, error) {
	text := c.String(source)
	if re, ok := c.patterns[text]; ok {
		return re, nil
	}
	text = strings.Clone(text)
	re, err := javaregex.Compile(text, 0)
	if err == nil {
		c.patterns.put(text, re)
	}
	return re, err
}

type dateKey struct{ pattern, locale, zone string }

// DateMask compiles a lenient SimpleDateFormat. The locale and the zone may be empty.
func (c *Context) DateMask(pattern, locale, zone string) (*mask.Date, error) {
	if layout, ok := c.dates[dateKey{pattern, locale, zone}]; ok {
		return layout, nil
	}
	key := dateKey{strings.Clone(pattern), strings.Clone(locale), strings.Clone(zone)}
	location, err := calendar.Zone(key.zone)
	if err != nil {
		return nil, err
	}
	layout, err := mask.CompileDate(key.pattern, mask.DateOptions{Locale: key.locale, Zone: location, Lenient: true})
	if err == nil {
		c.dates.put(key, layout)
	}
	return layout, err
}

type numberKey struct {
	pattern, locale string
	symbols         mask.Symbols // without a locale
}

// NumberMask compiles a DecimalFormat, which reads the leading number of a text.
func (c *Context) NumberMask(pattern string, symbols mask.Symbols) (*mask.Number, error) {
	return c.numberMask(numberKey{pattern: pattern, symbols: symbols})
}

func (c *Context) numberMask(key numberKey) (*mask.Number, error) {
	if layout, ok := c.numbers[key]; ok {
		return layout, nil
	}
	key.pattern, key.locale = strings.Clone(key.pattern), strings.Clone(key.locale)
	options := mask.NumberOptions{Symbols: key.symbols, Lenient: true}
	if key.locale != "" {
		options.Symbols = javalib.NumberSymbols(key.locale)
	}
	layout, err := mask.CompileNumber(key.pattern, options)
	if err == nil {
		c.numbers.put(key, layout)
	}
	return layout, err
}
