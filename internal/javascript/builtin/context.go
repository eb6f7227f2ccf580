package builtin

import (
	"context"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/compiled"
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
	growing  []byte // the last long string that was joined
	compiled compiled.Cache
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

// Join gives the texts of some values as one. A long text grows where it lies, so that a loop of += takes linear time.
func (c *Context) Join(first Value, rest []Value) Value {
	const long = 4 << 10
	if len(first.Text) < long {
		return c.Keep(appendAll(first.Append(c.Buffer()), rest))
	} else if first.Text != row.Freeze(c.growing) {
		c.growing = append(make([]byte, 0, len(first.Text)+long/16), first.Text...)
	}
	c.growing = appendAll(c.growing, rest)
	return Text(row.Freeze(c.growing))
}

func appendAll(dst []byte, values []Value) []byte {
	for i := range values {
		dst = values[i].Append(dst)
	}
	return dst
}

// Recycle declares that no string made so far is still in use.
func (c *Context) Recycle() { c.text = c.text[:0] }

// String is JavaScript's String(v).
func (c *Context) String(v Value) string {
	if v.Kind == String {
		return v.Text
	}
	return c.otherString(v)
}

func (c *Context) otherString(v Value) string {
	if v.Kind == JavaString || v.Kind == Object {
		return v.Text
	}
	return c.Keep(v.Append(c.Buffer())).Text
}

// Map gives the image of a text.
func (c *Context) Map(image textfn.Func, s string) Value { return c.Keep(image(c.Buffer(), s)) }

func (c *Context) pattern(source Value) (*javaregex.Regexp, error) {
	return c.compiled.Regexp(c.String(source), 0)
}

// NumberMask compiles a DecimalFormat, which reads the leading number of a text.
func (c *Context) NumberMask(pattern string, symbols mask.Symbols) (*mask.Number, error) {
	return c.compiled.Number(pattern, mask.NumberOptions{Symbols: symbols, Lenient: true})
}
