package plain

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/ftoa"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// givesObject reports whether a method of that name may give a value of a kind after Date.
func givesObject(method string) bool {
	return slices.Contains([]string{"split", "match", "parse", "pop", "shift", "reverse"}, method)
}

// method compiles a call for each kind of receiver that has a method of that name.
func (c *compiler) method(receiver ast.Expression, name string, args []ast.Expression) evaluator {
	if regex := c.regexMethod(receiver, name, args); regex != nil {
		return regex
	}
	if meta := c.rowMetaMethod(receiver, name, args); meta != nil {
		return meta
	}
	all := operands(c.object, receiver) // first, as it may name a class
	var byKind [builtin.List + 1]function
	byKind[builtin.Number], byKind[builtin.String] = numberMethod(name), stringMethod(name)
	byKind[builtin.ScriptDate], byKind[builtin.List] = dateMethod(name), listMethod(name)
	switch name {
	case "hasOwnProperty":
		byKind[builtin.Table] = hasOwnProperty
	case "getTime":
		byKind[builtin.Date] = func(f *Frame, args []value) value { return f.require(builtin.Num(args[0].Num), len(args) == 1) }
	case "getYear", "getMonth", "getDate", "getDay", "getHours", "getMinutes", "getSeconds", "after", "before":
		byKind[builtin.Date] = c.javaMethod(name)
	default:
		// Other scripts have Java strings too seldom to be worth loading the class.
		if (c.Compatible || c.hasJava) && len(javalib.Standard().String.Methods(name)) > 0 {
			byKind[builtin.JavaString] = c.javaMethod(name)
		} else if c.Compatible || c.hasJava {
			byKind[builtin.JavaString] = byKind[builtin.String]
		}
	}
	if c.hasJava {
		byKind[builtin.JavaObject] = c.javaCall(nil, name)
	}
	if !slices.ContainsFunc(byKind[:], func(apply function) bool { return apply != nil }) {
		return c.refuse("the method %s", name)
	}
	if name == "charAt" && len(args) == 1 && !c.Compatible && !c.hasJava {
		return charAt(all[0], c.expression(args[0]), byKind[builtin.String])
	}
	compile, mixed := c.expression, c.hasJava && name != "push" // only Java's objects take the objects among the arguments
	if name == "push" || c.hasJava {
		compile = c.object
	}
	return c.applyTo(func(f *Frame, args []value) value {
		if apply := byKind[args[0].Kind]; apply != nil && (!mixed || args[0].Kind == builtin.JavaObject || !slices.ContainsFunc(args[1:], isObject)) {
			return apply(f, args)
		}
		return f.giveUp()
	}, append(all, operands(compile, args...)...))
}

func isObject(v value) bool { return v.Kind > builtin.Date }

func numberMethod(name string) function {
	switch name {
	case "toString":
		return func(f *Frame, args []value) value { return f.require(textOf(f, args), len(args) == 1) }
	case "valueOf", "doubleValue":
		return func(_ *Frame, args []value) value { return args[0] }
	case "toFixed":
		return toFixed
	default:
		return nil
	}
}

func toFixed(f *Frame, args []value) value {
	x, places := args[0].Num, f.integer(argument(args, 1))
	if places < 0 || places > 20 || math.IsNaN(x) {
		return f.giveUp()
	}
	// Go is quicker, and differs only on an exact half, on minus zero and where JavaScript has an exponent.
	if halves := x * float64(int(2)<<places); halves != math.Trunc(halves) || x != 0 && math.Abs(x) < 1e9 && int64(halves)%2 == 0 {
		return f.Keep(strconv.AppendFloat(f.Buffer(), x, 'f', places, 64))
	}
	return f.Keep(ftoa.FToStr(x, ftoa.ModeFixed, places, f.Buffer()))
}

func stringMethod(name string) function {
	switch name {
	case "toString", "valueOf":
		return textOf
	case "concat":
		return func(f *Frame, args []value) value { return f.join(args[0], args[1:]) }
	case "split":
		return split
	case "startsWith":
		return testing(strings.HasPrefix)
	case "endsWith":
		return testing(strings.HasSuffix)
	case "includes":
		return testing(strings.Contains)
	case "toUpperCase":
		return func(f *Frame, args []value) value { return f.Map(textfn.Upper, args[0].Text) }
	case "toLowerCase":
		return func(f *Frame, args []value) value { return f.Map(textfn.Lower, args[0].Text) }
	case "trim":
		return func(_ *Frame, args []value) value { return builtin.Text(strings.TrimFunc(args[0].Text, isSpace)) }
	case "equals", "equalsIgnoreCase":
		ignoreCase := name != "equals"
		return func(f *Frame, args []value) value {
			return builtin.Bool(f.Equals(args[0], argument(args, 1), ignoreCase))
		}
	case "replace":
		return replaceText
	case "substring", "substr", "slice", "charAt":
		return cutting(bounds(name))
	case "charCodeAt":
		return charCodeAt
	case "indexOf":
		return func(f *Frame, args []value) value {
			f.length(args[0].Text)
			return builtin.Int(javalib.IndexOf(args[0].Text, f.String(argument(args, 1)), f.integer(argument(args, 2))))
		}
	case "lastIndexOf":
		return func(f *Frame, args []value) value {
			at := strings.LastIndex(args[0].Text, f.String(argument(args, 1)))
			if at > 0 {
				at = f.length(args[0].Text[:at])
			}
			return f.require(builtin.Int(at), len(args) < 3)
		}
	default:
		return nil
	}
}

func testing(holds func(s, part string) bool) function {
	return func(f *Frame, args []value) value {
		return f.require(builtin.Bool(holds(args[0].Text, f.String(argument(args, 1)))), len(args) < 3)
	}
}

func isSpace(r rune) bool { return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r) }

// measure gives the length of s, and whether each of its characters is sound and one UTF-16 code unit.
func measure(s string) (length int, simple bool) {
	if isASCII(s) {
		return len(s), true
	}
	for _, r := range s {
		if r >= utf8.RuneError {
			return 0, false
		}
		length++
	}
	return length, true
}

func (f *Frame) length(s string) int {
	if s == f.ascii { // which takes no time for the very same text, as in a loop over its characters
		return len(s)
	}
	length, simple := measure(s)
	if !simple {
		f.giveUp()
	} else if length == len(s) {
		f.ascii = s
	}
	return length
}

// bounds gives how a method finds its part of a string, from arguments of which the second may be left out.
func bounds(method string) func(length, a, b int) (start, end int) {
	fromEnd := func(length, n int) int {
		if n < 0 {
			return max(0, length+n)
		}
		return n
	}
	switch method {
	case "substring":
		return func(_, a, b int) (int, int) { return min(a, b), max(a, b) }
	case "substr":
		return func(length, a, b int) (int, int) { return fromEnd(length, a), fromEnd(length, a) + min(b, length) }
	case "slice":
		return func(length, a, b int) (int, int) { return fromEnd(length, a), fromEnd(length, b) }
	default:
		return func(length, a, _ int) (int, int) { return a, min(a, length) + 1 }
	}
}

func cutting(bounds func(length, a, b int) (start, end int)) function {
	return func(f *Frame, args []value) value {
		s := args[0].Text
		length := f.length(s)
		b := length
		if last := argument(args, 2); last.Kind != builtin.Undefined {
			b = f.integer(last)
		}
		start, end := bounds(length, f.integer(argument(args, 1)), b)
		if start, end = max(start, 0), min(end, length); start >= end {
			return builtin.Text("")
		} else if length < len(s) {
			start, end = row.Offset(s, start), row.Offset(s, end)
		}
		return builtin.Text(s[start:end])
	}
}

// charAt is quick for the loops in which it mostly stands, and leaves all but their usual case to the general method.
func charAt(receiver, position expression, general function) evaluator {
	return func(f *Frame) value {
		s, at := receiver.in(f), position.in(f)
		if n := int(at.Num); s.Kind != builtin.String {
			return f.giveUp()
		} else if at.Kind == builtin.Number && float64(n) == at.Num && uint(n) < uint(len(s.Text)) && s.Text == f.ascii {
			return builtin.Text(s.Text[n : n+1])
		}
		f.pair = [2]value{s, at}
		return general(f, f.pair[:])
	}
}

func charCodeAt(f *Frame, args []value) value {
	s, at := args[0].Text, f.integer(argument(args, 1))
	if at < 0 || at >= f.length(s) {
		return builtin.Num(math.NaN())
	}
	if s != f.ascii {
		at = row.Offset(s, at)
	}
	r, _ := utf8.DecodeRuneInString(s[at:])
	return builtin.Int(int(r))
}

func replaceText(f *Frame, args []value) value {
	old, replacement := f.String(argument(args, 1)), f.String(argument(args, 2))
	before, after, found := strings.Cut(args[0].Text, old)
	if !found {
		return builtin.Text(args[0].Text)
	}
	replaced := f.Keep(append(append(append(f.Buffer(), before...), replacement...), after...))
	return f.require(replaced, !strings.Contains(replacement, "$"))
}
