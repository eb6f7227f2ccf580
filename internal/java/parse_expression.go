package java

import (
	"strings"

	"github.com/gooseneck/gooseneck/internal/javalib"
)

func precedence(operator string) int {
	switch operator {
	case "||":
		return 1
	case "&&":
		return 2
	case "|":
		return 3
	case "^":
		return 4
	case "&":
		return 5
	case "==", "!=":
		return 6
	case "<", ">", "<=", ">=", "instanceof":
		return 7
	case "<<", ">>", ">>>":
		return 8
	case "+", "-":
		return 9
	case "*", "/", "%":
		return 10
	}
	return 0
}

// operator gives the next operator and its number of tokens, without reading it.
func (p *parser) operator() (text string, tokens int) {
	first := p.peek(0)
	for text, tokens = first.text, 1; text == ">" || text == ">>" || text == ">>>"; tokens++ {
		t := p.peek(tokens)
		if t.start != first.start+len(text) || t.text != ">" && t.text != "=" {
			break
		}
		text += t.text
	}
	return text, tokens
}

func (p *parser) expression() node {
	defer p.restoreDepth(p.depth)
	p.descend()
	left, at := p.binary(1), p.here()
	if p.accept("?") {
		then := p.expression()
		p.expect(":")
		return &conditional{at, left, then, p.expression()}
	}
	text, tokens := p.operator()
	if operator, assigns := strings.CutSuffix(text, "="); assigns && (operator == "" || precedence(operator) > 0) {
		p.at += tokens
		return p.assignment(binary{at, operator, left, p.expression()}, false)
	}
	return left
}

func (p *parser) binary(loosest int) node {
	defer p.restoreDepth(p.depth)
	for left := p.unary(); ; p.descend() {
		at := p.here()
		operator, tokens := p.operator()
		if precedence(operator) < loosest {
			return left
		}
		if p.at += tokens; operator == "instanceof" {
			left = &instanceTest{p.typeName(), left}
		} else {
			left = &binary{at, operator, left, p.binary(precedence(operator) + 1)}
		}
	}
}

func (p *parser) assignment(b binary, givesOld bool) node {
	if s, ok := b.left.(*selector); ok && s.owner == nil {
		p.assigned = append(p.assigned, s.name)
	}
	return &assignment{b, givesOld}
}

func (p *parser) increment(at place, operator string, target node, givesOld bool) node {
	return p.assignment(binary{at, operator[:1], target, &literal{at, javalib.Int(1)}}, givesOld)
}

func (p *parser) unary() node {
	defer p.restoreDepth(p.depth)
	at, start := p.here(), p.at
	switch operator := p.next().text; operator {
	case "+", "-", "!", "~":
		p.descend()
		return &unary{at, operator, p.unary()}
	case "++", "--":
		p.descend()
		return p.increment(at, operator, p.unary(), false)
	case "(":
		if t, ok := p.tryType(); ok && p.accept(")") && (isPrimitive(t.name) || p.startsOperand()) {
			p.descend()
			return &cast{t, p.unary()}
		}
	}
	p.at = start
	return p.postfix(p.primary())
}

// startsOperand tells a cast to a class from a name in parentheses.
func (p *parser) startsOperand() bool {
	t := p.peek(0)
	return t.kind != endToken && t.text != "instanceof" && (t.kind != symbolToken || t.text == "(" || t.text == "!" || t.text == "~")
}

func (p *parser) postfix(x node) node {
	for ; ; p.descend() {
		switch at := p.here(); {
		case p.accept("."):
			if p.skipTypeArguments(); p.is("class") || p.is("this") || p.is("new") {
				at.refuse("." + p.peek(0).text)
			}
			x = p.selection(x)
		case p.accept("["):
			x = &index{at, x, p.expression()}
			p.expect("]")
		case p.is("++") || p.is("--"):
			x = p.increment(at, p.next().text, x, true)
		default:
			return x
		}
	}
}

func (p *parser) selection(owner node) node {
	s := selector{p.here(), owner, p.name()}
	if p.accept("(") {
		return &call{s, p.list(")", p.expression)}
	}
	return &s
}

func (p *parser) primary() node {
	switch at := p.here(); {
	case p.peek(0).kind == literalToken:
		return &literal{at, p.next().value}
	case p.peek(0).kind == nameToken:
		return p.selection(nil)
	case p.is("("):
		return p.parenthesised()
	case p.is("this") || p.is("super"):
		if p.peek(1).text == "(" {
			at.refuse("calling one constructor from another")
		}
		return &self{at, p.next().text == "super"}
	case p.accept("new"):
		return p.creation()
	}
	p.expected("a value")
	return nil
}

func (p *parser) creation() node {
	t := p.typeName()
	if t.dimensions > 0 {
		p.expect("{")
		return &arrayLiteral{t, p.list("}", p.initialiser)}
	}
	if p.is("[") {
		array := &sizedArray{typeName: t}
		for p.peek(1).text != "]" && p.accept("[") {
			p.descend()
			array.sizes = append(array.sizes, p.expression())
			p.expect("]")
		}
		array.dimensions = len(array.sizes) + p.dimensions()
		return array
	}
	p.expect("(")
	c := &construction{typeName: t, args: p.list(")", p.expression)}
	if p.accept("{") {
		c.body = p.classBody("new "+t.name, "}")
	}
	return c
}

func (p *parser) initialiser() node {
	defer p.restoreDepth(p.depth)
	if at := p.here(); p.accept("{") {
		p.descend()
		return &arrayLiteral{typeName{place: at}, p.list("}", p.initialiser)}
	}
	return p.expression()
}
