package plain

import (
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/gooseneck/gooseneck/internal/javaregex"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/internal/swar"
)

// regex is a literal that means the same to javaregex, on the texts that it accepts, as it does to JavaScript.
type regex struct {
	*javaregex.Regexp
	global bool
	// needsASCII says that the two differ on other letters, as they do about case and word boundaries.
	needsASCII bool
}

// regexMethod compiles /x/.test(s), s.match(/x/) and s.replace(/x/, t), and gives nil for any other call.
func (c *compiler) regexMethod(receiver ast.Expression, name string, args []ast.Expression) evaluator {
	if len(args) == 0 {
		return nil
	} else if literal, ok := c.pattern(receiver, name); ok && name == "test" && len(args) == 1 {
		return c.applying(c.regex(literal).test, args...)
	}
	switch literal, ok := c.pattern(args[0], name); {
	case ok && name == "match" && len(args) == 1:
		return c.applying(c.regex(literal).match, receiver)
	case ok && name == "replace" && len(args) == 2:
		return c.applying(c.regex(literal).replace, receiver, args[1])
	default:
		return nil
	}
}

// namePattern takes an assignment of a literal as only a name for it. Any other use of that variable is then refused.
func (c *compiler) namePattern(target, source ast.Expression) bool {
	variable, isName := target.(*ast.Identifier)
	literal, isLiteral := source.(*ast.RegExpLiteral)
	if !isName || !isLiteral || c.Carried(variable.Name.String()) || c.locals != nil {
		return false
	}
	name := variable.Name.String()
	_, isField := c.field(name)
	if _, used := c.slots[name]; used || isField || c.patterns[name] != nil || c.routines[name] != nil {
		return false
	}
	c.patterns[name] = literal
	return true
}

// pattern gives the literal that an operand of a method is or names.
func (c *compiler) pattern(node ast.Expression, method string) (*ast.RegExpLiteral, bool) {
	if variable, ok := node.(*ast.Identifier); ok && c.locals == nil {
		literal := c.patterns[variable.Name.String()]
		// A global one remembers where its last test ended.
		return literal, literal != nil && (method != "test" || !strings.Contains(literal.Flags, "g"))
	}
	literal, ok := node.(*ast.RegExpLiteral)
	return literal, ok
}

func (c *compiler) regex(literal *ast.RegExpLiteral) *regex {
	re := &regex{global: strings.Contains(literal.Flags, "g"), needsASCII: strings.Contains(literal.Pattern, `\b`)}
	pattern, ok := translate(literal.Pattern)
	var flags javaregex.Flags
	if strings.Contains(literal.Flags, "i") {
		flags, re.needsASCII, ok = javaregex.IgnoreCase, true, ok && isASCII(literal.Pattern)
	}
	var err error
	if re.Regexp, err = javaregex.Compile(pattern, flags); err != nil || !ok || strings.Trim(literal.Flags, "gi") != "" {
		c.refuse("a regular expression")
	}
	return re
}

// spaces is what \s matches in JavaScript.
const spaces = `\t-\r \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff`

// translate writes a pattern in Java's syntax, and reports false for one with anything on which the two may differ.
func translate(pattern string) (string, bool) {
	var java strings.Builder
	inClass := false
	_, ok := measure(pattern)
	for rest := pattern; rest != "" && ok; {
		part, size := rest[:1], 1
		switch next := rest[1:]; {
		case part == `\` && next != "":
			size = 2
			part, ok = translateEscape(next[0], inClass)
			ok = ok && (!inClass || !startsWithAny(next, "sdwDW") || !beginsRange(next[1:]))
		case inClass && (part == "[" || part == "&"):
			part = `\` + part
		case inClass:
			inClass = part != "]"
			ok = part != "-" || !strings.HasPrefix(next, `\s`) && !strings.HasPrefix(next, "-")
		case part == "[":
			inClass, ok = true, !strings.HasPrefix(strings.TrimPrefix(next, "^"), "]")
		case part == ".":
			part = `[^\n\r\u2028\u2029]`
		case part == "$":
			part = `\z`
		case part == "(":
			ok = !strings.HasPrefix(next, "?") || strings.HasPrefix(next, "?:")
		case part == ")": // the groups of a repeated group are kept differently
			ok = !startsWithAny(next, "*+{")
		}
		java.WriteString(part)
		rest = rest[size:]
	}
	return java.String(), ok
}

func beginsRange(s string) bool { return strings.HasPrefix(s, "-") && !strings.HasPrefix(s, "-]") }

func translateEscape(letter byte, inClass bool) (string, bool) {
	switch {
	case letter == 's' && inClass:
		return spaces, true
	case letter == 's':
		return "[" + spaces + "]", true
	case letter == 'S':
		return "[^" + spaces + "]", !inClass
	case letter == 'b':
		return `\b`, !inClass
	default:
		return `\` + string(letter), strings.IndexByte(`dDwWtnrf !"#$%&'()*+,-./:;<=>?@[\]^_{|}~`, letter) >= 0
	}
}

func isASCII(s string) bool {
	var all uint64
	for ; len(s) >= 8; s = s[8:] {
		all |= swar.Load(s)
	}
	for i := range len(s) {
		all |= uint64(s[i])
	}
	return all&swar.Highs == 0
}

func (re *regex) accepts(s string) bool {
	if isASCII(s) {
		return true
	}
	_, simple := measure(s)
	if !simple || !re.needsASCII {
		return simple
	}
	// Beyond ASCII, only these fold to its letters.
	return !strings.Contains(re.String(), `\b`) && !strings.ContainsAny(s, "\u0130\u0131\u017f\u212a")
}

func (re *regex) test(f *Frame, args []value) value {
	s := f.String(args[0])
	found, err := re.Contains(s)
	return f.require(builtin.Bool(found), err == nil && re.accepts(s))
}

func (re *regex) replace(f *Frame, args []value) value {
	s, replacement, limit := args[0].Text, f.String(args[1]), 1
	switch {
	case !args[0].IsText() || !re.accepts(s):
		return f.giveUp()
	case re.global && javaregex.IsPlain(replacement) && len(s)*len(replacement) <= mostText:
		buffer, err := re.ReplaceAll(f.Buffer(), s, replacement)
		return f.require(f.Keep(buffer), err == nil)
	case re.global:
		limit = -1
	}
	var err error
	if f.groups, err = re.FindGroups(f.groups[:0], s, limit); err != nil {
		return f.giveUp()
	}
	buffer, done, size := f.Buffer(), 0, 2*(re.NumGroups()+1)
	for groups := f.groups; len(groups) > 0 && len(buffer) <= mostText; groups = groups[size:] {
		buffer = f.expand(append(buffer, s[done:groups[0]]...), replacement, s, groups[:size])
		done = groups[1]
	}
	return f.require(f.Keep(append(buffer, s[done:]...)), true)
}

// expand appends a replacement in which $1 to $9 stand for groups, and gives up on any other $.
func (f *Frame) expand(dst []byte, replacement, s string, groups []int) []byte {
	isDigit := func(s string, i int) bool { return i < len(s) && '0' <= s[i] && s[i] <= '9' }
	for {
		before, after, found := strings.Cut(replacement, "$")
		if dst = append(dst, before...); !found {
			return dst
		}
		if !isDigit(after, 0) || isDigit(after, 1) || after[0] == '0' || 2*int(after[0]-'0') >= len(groups) {
			f.giveUp()
			return dst
		}
		if group := groups[2*(after[0]-'0'):]; group[0] >= 0 {
			dst = append(dst, s[group[0]:group[1]]...)
		}
		replacement = after[1:]
	}
}

// match gives the groups of the first match or, for a global pattern, every match.
func (re *regex) match(f *Frame, args []value) value {
	s, limit, step := args[0].Text, 1, 2
	if re.global {
		limit, step = -1, 2*(re.NumGroups()+1)
	}
	var err error
	if f.groups, err = re.FindGroups(f.groups[:0], s, limit); err != nil || !args[0].IsText() || !re.accepts(s) {
		return f.giveUp()
	} else if len(f.groups) == 0 {
		return value{Kind: builtin.Null}
	}
	list, items := f.newList()
	for i := 0; i < len(f.groups); i += step {
		if f.groups[i] < 0 {
			*items = append(*items, value{})
		} else {
			*items = append(*items, builtin.Text(s[f.groups[i]:f.groups[i+1]]))
		}
	}
	return list
}
