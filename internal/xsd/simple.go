package xsd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/javaregex"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// namespaces gives the namespace of a name's prefix, where a value is written.
type namespaces interface {
	namespace(qualified string) (string, bool)
}

// simpleType is the values that a text may have: those of a primitive, a list or a union, less what facets rule out.
type simpleType struct {
	primitive *primitive
	item      *simpleType
	members   []*typeDef

	whiteSpace string // preserve, replace or collapse
	role       role
	facets     []facet
}

// role is what a value has to do with the IDs of its document.
type role uint8

const (
	plain role = iota
	isID
	refersToID
)

// facet gives the way in which a value is wrong, as "is over 9", or nil.
type facet func(v *value) error

func isSpace(r rune) bool { return r == ' ' || r == '\t' || r == '\n' || r == '\r' }

func normalise(text, whiteSpace string) string {
	switch {
	case whiteSpace == "preserve" || !strings.ContainsFunc(text, isSpace):
		return text
	case whiteSpace == "collapse":
		return strings.Join(strings.FieldsFunc(text, isSpace), " ")
	}
	return strings.Map(func(r rune) rune {
		if isSpace(r) {
			return ' '
		}
		return r
	}, text)
}

// read sets v to the value of a text, or says why the type has no such value.
func (t *simpleType) read(v *value, text string, spaces namespaces) error {
	*v = value{text: normalise(text, t.whiteSpace), primitive: t.primitive, role: t.role}
	switch {
	case t.item != nil:
		for word := range strings.FieldsFuncSeq(v.text, isSpace) {
			var item value
			if err := t.item.read(&item, word, spaces); err != nil {
				return err
			}
			v.items = append(v.items, item)
		}
	case t.members != nil:
		if !slices.ContainsFunc(t.members, func(member *typeDef) bool { return member.text.read(v, text, spaces) == nil }) {
			return fmt.Errorf("%s is of none of the types in its union", row.Quote(text))
		}
	case t.primitive.ordered && len(v.text) > maxDigits:
		return fmt.Errorf("%s is past the limit of %d characters", row.Quote(v.text), maxDigits)
	case !t.primitive.read(v, spaces):
		return fmt.Errorf("%s is no valid %s", row.Quote(v.text), t.primitive.name)
	}
	for _, check := range t.facets {
		if err := check(v); err != nil {
			return fmt.Errorf("%s %w", row.Quote(v.text), err)
		}
	}
	return nil
}

// valuesOf gives the values of a type that has to have some.
func (c *compiler) valuesOf(n node, t *typeDef) *simpleType {
	if t == nil || t.text == nil {
		c.fail(n.errorf("<%s> needs a simple type", n.Name))
		return builtInType("anySimpleType").text
	}
	return t.text
}

func (c *compiler) simpleType(n node) *typeDef {
	t := &typeDef{base: builtInType("anySimpleType"), derived: byRestriction}
	switch body, ok := n.child("restriction", "list", "union"); {
	case !ok:
		t.text = c.valuesOf(n, nil)
	case body.kind() == "restriction":
		base := c.typeIn(body, "base")
		t.base, t.text = cmp.Or(base, t.base), c.restrict(c.valuesOf(body, base), body)
		for child := range body.children() {
			if child.kind() != "simpleType" && !isFacet(child.kind()) {
				c.fail(child.unexpected())
			}
		}
	case body.kind() == "list":
		t.text = listOf(c.valuesOf(body, c.typeIn(body, "itemType")))
	default:
		t.text = &simpleType{whiteSpace: "preserve", members: []*typeDef{}}
		for member := range strings.FieldsSeq(body.get("memberTypes")) {
			t.text.members = append(t.text.members, c.namedType(body, member))
		}
		for child := range body.children() {
			t.text.members = append(t.text.members, c.typeFrom(child))
		}
		for _, member := range t.text.members {
			c.valuesOf(body, member)
		}
	}
	return t
}

func listOf(item *simpleType, facets ...facet) *simpleType {
	return &simpleType{item: item, whiteSpace: "collapse", facets: facets}
}

func isFacet(kind string) bool {
	return slices.Contains([]string{
		"length", "minLength", "maxLength", "totalDigits", "fractionDigits", "pattern", "enumeration", "whiteSpace",
		"minInclusive", "minExclusive", "maxInclusive", "maxExclusive",
	}, kind)
}

// restrict gives a type less what the facets in n rule out.
func (c *compiler) restrict(base *simpleType, n node) *simpleType {
	t := *base
	t.facets = slices.Clone(t.facets)
	var patterns []string
	allowed := map[string]bool{}
	for child := range n.children() {
		text, _ := child.lookUp("value")
		switch kind := child.kind(); kind {
		case "whiteSpace":
			t.whiteSpace = child.get("value")
		case "pattern":
			patterns = append(patterns, text)
		case "enumeration":
			allowed[c.valueIn(child, base, text).key()] = true
		case "length", "minLength", "maxLength", "totalDigits", "fractionDigits":
			t.facets = append(t.facets, sizeFacet(kind, c.count(child, "value")))
		case "minInclusive", "minExclusive", "maxInclusive", "maxExclusive":
			unbound := *base // an exclusive bound may repeat that of the base
			unbound.facets = nil
			t.facets = append(t.facets, boundFacet(kind, c.valueIn(child, &unbound, text)))
		}
	}
	if patterns != nil {
		matches, err := patternFacet(strings.Join(patterns, "|"))
		if err != nil {
			c.fail(n.errorf("%w", err))
			return base
		}
		t.facets = append(t.facets, matches)
	}
	if len(allowed) > 0 {
		t.facets = append(t.facets, func(v *value) error { return unless(allowed[v.key()], errNotListed) })
	}
	return &t
}

var errNotListed = errors.New("is not among the values that are allowed")

func (c *compiler) valueIn(n node, t *simpleType, text string) *value {
	v := &value{}
	if c.err != nil { // t may be a stand-in
		return v
	} else if err := t.read(v, text, n); err != nil {
		c.fail(n.errorf("%w", err))
	}
	return v
}

func unless(ok bool, fault error) error {
	if ok {
		return nil
	}
	return fault
}

func sizeFacet(kind string, limit int) facet {
	fault := fmt.Errorf("breaks the rule %s=%d", kind, limit)
	return func(v *value) error {
		if kind == "totalDigits" || kind == "fractionDigits" {
			whole, fraction, _ := strings.Cut(v.text, ".")
			digits := len(strings.TrimRight(fraction, "0"))
			if kind == "totalDigits" {
				digits += len(strings.TrimLeft(whole, "+-0"))
			}
			return unless(digits <= limit, fault)
		}
		size, has := v.length()
		return unless(!has || size == limit || kind == "minLength" && size > limit || kind == "maxLength" && size < limit, fault)
	}
}

func boundFacet(kind string, limit *value) facet {
	fault := fmt.Errorf("breaks the rule %s=%s", kind, limit.text)
	inclusive, side := strings.HasSuffix(kind, "Inclusive"), 1
	if strings.HasPrefix(kind, "max") {
		side = -1
	}
	return func(v *value) error {
		order, known := v.compare(limit)
		return unless(known && (order == side || order == 0 && inclusive), fault)
	}
}

func patternFacet(pattern string) (facet, error) {
	re, err := javaregex.Compile(javaPattern(pattern), 0)
	if err != nil {
		return nil, fmt.Errorf("the pattern %q: %w", pattern, err)
	}
	fault := fmt.Errorf("does not match the pattern %s", pattern)
	return func(v *value) error {
		matches, err := re.Matches(v.text)
		return cmp.Or(err, unless(matches, fault))
	}, nil
}
