package java

import (
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/javalib"
)

type parser struct {
	source string
	tokens []token
	at     int
	depth  int
	// assigned lists the simple names that are assigned to.
	assigned []string
}

func newParser(name, text string) *parser { return &parser{source: name, tokens: scan(name, text)} }

func (p *parser) peek(ahead int) token { return p.tokens[min(p.at+ahead, len(p.tokens)-1)] }
func (p *parser) here() place          { return place{p.source, p.peek(0).line} }
func (p *parser) is(text string) bool  { return p.peek(0).text == text }

func (p *parser) next() token {
	t := p.peek(0)
	p.at = min(p.at+1, len(p.tokens)-1)
	return t
}

func (p *parser) accept(text string) bool {
	found := p.is(text)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(`"` + text + `"`)
	}
}

func (p *parser) expected(what string) {
	switch t := p.peek(0); {
	case t.text == "->" || t.text == "::":
		p.here().refuse("a lambda or a method reference (which Kettle's compiler lacks too)")
	case t.kind == endToken:
		p.here().failf("expected %s, and the script ends", what)
	default:
		p.here().failf("expected %s, found %s", what, t.text)
	}
}

func (p *parser) expectEnd() {
	if p.peek(0).kind != endToken {
		p.expected("the end")
	}
}

func (p *parser) name() string {
	if p.peek(0).kind != nameToken {
		p.expected("a name")
	}
	return p.next().text
}

// descend counts a level of nesting. The function that calls it restores the depth.
func (p *parser) descend() {
	if p.depth++; p.depth > MaxNesting {
		p.here().failf("the script is nested more than %d levels deep", MaxNesting)
	}
}

func (p *parser) restoreDepth(depth int) { p.depth = depth }

// list reads items with commas between, up to and including a closing symbol.
func (p *parser) list(closing string, item func() node) (items []node) {
	for !p.accept(closing) {
		if items = append(items, item()); !p.is(closing) && !p.accept(",") {
			p.expected(`"` + closing + `"`)
		}
	}
	return items
}

func isPrimitive(name string) bool {
	return slices.Contains([]string{"void", "boolean", "byte", "short", "char", "int", "long", "float", "double"}, name)
}

// tryType reads a type if there is one, and else reads nothing.
func (p *parser) tryType() (t typeName, ok bool) {
	if p.peek(0).kind != nameToken && !isPrimitive(p.peek(0).text) {
		return t, false
	}
	t.place = p.here()
	parts := []string{p.next().text}
	for p.skipTypeArguments(); p.is(".") && p.peek(1).kind == nameToken; p.skipTypeArguments() {
		p.next()
		parts = append(parts, p.next().text)
	}
	t.name, t.dimensions = strings.Join(parts, "."), p.dimensions()
	return t, true
}

func (p *parser) typeName() typeName {
	t, ok := p.tryType()
	if !ok {
		p.expected("a type")
	}
	return t
}

func (p *parser) dimensions() (n int) {
	for ; p.is("[") && p.peek(1).text == "]"; n++ {
		if p.at += 2; n == 255 {
			p.here().failf("an array has too many dimensions")
		}
	}
	return n
}

// skipTypeArguments passes over what can only be type arguments.
func (p *parser) skipTypeArguments() {
	for ahead, open := 0, 0; p.is("<") && ahead < MaxNesting; ahead++ {
		switch t := p.peek(ahead); t.text {
		case "<":
			open++
		case ">":
			if open--; open == 0 {
				p.at += ahead + 1
				return
			}
		case ",", ".", "?", "[", "]", "extends", "super":
		default:
			if t.kind != nameToken && !isPrimitive(t.text) {
				return
			}
		}
	}
}

// modifiers passes over modifiers and annotations, of which only static matters.
func (p *parser) modifiers() (static bool) {
	for {
		switch p.peek(0).text {
		case "static":
			static = true
		case "public", "protected", "private", "final", "abstract", "transient", "volatile", "strictfp", "synchronized":
		case "@":
			p.next()
			if p.typeName(); p.accept("(") {
				p.list(")", p.initialiser)
			}
			continue
		default:
			return static
		}
		p.next()
	}
}

func (p *parser) imports() (imports []importNode) {
	for p.is("import") || p.is(";") {
		if p.next().text == ";" {
			continue
		}
		i := importNode{static: p.accept("static"), name: p.typeName().name}
		if i.every = p.accept("."); i.every {
			p.expect("*")
		}
		p.expect(";")
		imports = append(imports, i)
	}
	return imports
}

// classBody reads members up to a closing brace, or to the end if closing is empty.
func (p *parser) classBody(name, closing string) *classNode {
	defer p.restoreDepth(p.depth)
	p.descend()
	class := &classNode{place: p.here(), name: name}
	for !p.accept(closing) {
		if !p.accept(";") {
			p.member(class)
		}
	}
	return class
}

func (p *parser) member(class *classNode) {
	static := p.modifiers()
	switch at := p.here(); {
	case p.is("{"):
		class.fields = append(class.fields, fieldNode{p.block(), static})
	case p.is("interface") || p.is("enum"):
		at.refuse("declaring an " + p.peek(0).text)
	case p.is("<"):
		at.refuse("a generic method")
	case p.accept("class"):
		name := p.name()
		if !p.accept("{") {
			at.refuse("a class that is generic, or extends or implements another,")
		}
		class.classes = append(class.classes, p.classBody(name, "}"))
	case p.is(class.name) && p.peek(1).text == "(":
		p.next()
		class.methods = append(class.methods, p.method(&methodNode{place: at, name: javalib.Constructor, result: typeName{at, "void", 0}}))
	default:
		t := p.typeName()
		if p.peek(1).text == "(" {
			class.methods = append(class.methods, p.method(&methodNode{place: at, name: p.name(), result: t, static: static}))
			return
		}
		class.fields = append(class.fields, fieldNode{p.declaration(t), static})
		p.expect(";")
	}
}

func (p *parser) method(m *methodNode) *methodNode {
	p.expect("(")
	p.list(")", func() node {
		p.modifiers()
		t := p.typeName()
		if m.varargs = p.accept("..."); m.varargs {
			t.dimensions++
		}
		m.params = append(m.params, p.variable(t))
		return nil
	})
	m.result.dimensions += p.dimensions()
	for more := p.accept("throws"); more; more = p.accept(",") {
		p.typeName()
	}
	m.body = p.block()
	return m
}

func (p *parser) variable(t typeName) *variableNode {
	v := &variableNode{typeName: t, place: p.here(), name: p.name()}
	v.typeName.dimensions += p.dimensions()
	return v
}

func (p *parser) declaration(t typeName) *declaration {
	d := &declaration{place: t.place}
	for more := true; more; more = p.accept(",") {
		v := p.variable(t)
		if p.accept("=") {
			v.initial = p.initialiser()
		}
		d.variables = append(d.variables, v)
	}
	return d
}
