package xmldoc

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/antchfx/xpath"
)

// XPath is a compiled XPath 1.0 expression, for one goroutine. Names match with the prefixes that the document uses.
type XPath struct {
	source string
	// A plain path, which most are, is followed directly. Any other goes through the library.
	plain    []plainStep
	absolute bool
	general  *xpath.Expr
}

// plainStep is a name or "*", with or without a position; "@" and a name; "."; ".."; or the test of name()
// or local-name() that Kettle's editor writes for a document with a default namespace.
type plainStep struct {
	name      string
	position  int
	attribute bool
	local     bool // any prefix will do
}

// CompileXPath parses an expression.
func CompileXPath(source string) (x *XPath, err error) {
	x = &XPath{source: source}
	rest, absolute := strings.CutPrefix(strings.TrimSpace(source), "/")
	parts := strings.Split(rest, "/")
	for n, part := range parts {
		step, ok := parsePlainStep(part)
		if !ok || step.attribute && n < len(parts)-1 {
			defer x.guard(&err)
			if x.general, err = xpath.Compile(source); err != nil {
				return nil, fmt.Errorf("%q is not an XPath expression: %w", source, err)
			}
			return x, nil
		}
		x.plain, x.absolute = append(x.plain, step), absolute
	}
	return x, nil
}

func parsePlainStep(text string) (step plainStep, ok bool) {
	if text == "." || text == ".." {
		return plainStep{name: text}, true
	}
	if name, ok := strings.CutPrefix(text, "@"); ok {
		return plainStep{name: name, attribute: true}, isNameTest(name) && !strings.HasPrefix(name, "xmlns")
	}
	for _, function := range [...]string{"*[name()='", "*[local-name()='"} {
		if rest, ok := strings.CutPrefix(text, function); ok {
			name, closed := strings.CutSuffix(rest, "']")
			return plainStep{name: name, local: strings.Contains(function, "local")}, closed && isNameTest(name)
		}
	}
	name, predicate, has := strings.Cut(text, "[")
	if step.name = name; has {
		digits, closed := strings.CutSuffix(predicate, "]")
		if step.position, _ = strconv.Atoi(digits); !closed || step.position < 1 {
			return step, false
		}
	}
	return step, name == "*" || isNameTest(name)
}

func isNameTest(text string) bool { return IsName(text) && !strings.Contains(text, "::") }

// guard reports what the library says by a panic, such as an argument of the wrong type.
func (x *XPath) guard(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the XPath %q cannot be evaluated: %v", x.source, cause)
	}
}

// Select appends what the expression selects from an item, in the order of the document.
func (x *XPath) Select(dst []Item, from Item) (items []Item, err error) {
	start := len(dst)
	if x.general == nil {
		follow(x.plain, x.origin(from), func(i Item) bool {
			dst = append(dst, i)
			return true
		})
	} else {
		defer x.guard(&err)
		for found := x.general.Select(&navigator{from}); found.MoveNext(); {
			dst = append(dst, found.Current().(*navigator).Item)
		}
	}
	slices.SortFunc(dst[start:], compareItems)
	return dst[:start+len(slices.Compact(dst[start:]))], nil
}

// First gives the first item that the expression selects, which has no Node if there is none. An expression that
// gives a string, a number or a Boolean has its text in place of an item.
func (x *XPath) First(from Item) (first Item, text *string, err error) {
	if x.general != nil {
		return x.evaluate(from)
	}
	follow(x.plain, x.origin(from), func(i Item) bool {
		first = i
		return false
	})
	return first, nil, nil
}

func (x *XPath) evaluate(from Item) (first Item, text *string, err error) {
	defer x.guard(&err)
	switch result := x.general.Evaluate(&navigator{from}).(type) {
	case *xpath.NodeIterator:
		for result.MoveNext() {
			if i := result.Current().(*navigator).Item; first.Node == nil || compareItems(i, first) < 0 {
				first = i
			}
		}
		return first, nil, nil
	case float64:
		if math.IsInf(result, 0) {
			return first, new(strings.TrimPrefix(fmt.Sprint(result), "+") + "inity"), nil
		}
		return first, new(strconv.FormatFloat(result+0, 'f', -1, 64)), nil
	case nil:
		return first, nil, nil
	default:
		return first, new(fmt.Sprint(result)), nil
	}
}

func (x *XPath) origin(from Item) Item {
	if !x.absolute {
		return from
	}
	root := navigator{from}
	root.MoveToRoot()
	return root.Item
}

// follow yields the items at the end of some steps until yield gives false, which it then gives too.
func follow(steps []plainStep, at Item, yield func(Item) bool) bool {
	if len(steps) == 0 {
		return yield(at)
	}
	switch step := &steps[0]; {
	case step.name == ".":
		return follow(steps[1:], at, yield)
	case step.name == "..":
		up := navigator{at}
		return !up.MoveToParent() || follow(steps[1:], up.Item, yield)
	case at.attribute > 0:
	case step.attribute:
		for n := range at.Node.Attributes {
			if at.Node.Attributes[n].Name == step.name {
				return yield(Item{at.Node, n + 1})
			}
		}
	default:
		position := 0
		for child := at.Node.First; child != nil; child = child.Next {
			if child.Kind != Element || child.Name != step.name && !step.alsoTakes(child.Name) {
				continue
			}
			if position++; position == step.position {
				return follow(steps[1:], Item{Node: child}, yield)
			}
			if step.position == 0 && !follow(steps[1:], Item{Node: child}, yield) {
				return false
			}
		}
	}
	return true
}

func (step *plainStep) alsoTakes(name string) bool {
	if step.local {
		_, name = SplitName(name)
		return name == step.name
	}
	return step.name == "*"
}

// Literal gives an expression whose value is text, whatever quotes that holds.
func Literal(text string) string {
	switch {
	case !strings.Contains(text, "'"):
		return "'" + text + "'"
	case !strings.Contains(text, `"`):
		return `"` + text + `"`
	}
	return "concat('" + strings.ReplaceAll(text, "'", `',"'",'`) + "')"
}
