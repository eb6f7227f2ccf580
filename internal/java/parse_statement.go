package java

import "slices"

func (p *parser) block() *block {
	b := &block{place: p.here()}
	p.expect("{")
	for !p.accept("}") {
		b.statements = append(b.statements, p.statement())
	}
	return b
}

func (p *parser) parenthesised() node {
	p.expect("(")
	x := p.expression()
	p.expect(")")
	return x
}

func (p *parser) statement() node {
	defer p.restoreDepth(p.depth)
	p.descend()
	var s node
	switch at := p.here(); {
	case p.is("{"):
		return p.block()
	case p.accept("if"):
		s := &ifStatement{conditional{place: at, test: p.parenthesised(), then: p.statement()}}
		if p.accept("else") {
			s.otherwise = p.statement()
		}
		return s
	case p.accept("while"):
		return &loop{place: at, test: p.parenthesised(), body: p.statement()}
	case p.accept("for"):
		return p.forLoop(at)
	case p.accept("switch"):
		return p.switchStatement(at)
	case p.accept("try"):
		return p.tryStatement(at)
	case p.accept("synchronized"):
		p.parenthesised() // a script has one thread
		return p.block()
	case p.peek(0).kind == nameToken && p.peek(1).text == ":":
		label := p.name()
		p.next()
		return &labelled{at, label, p.statement()}
	case p.is("class") || p.is("assert"):
		at.refuse(p.peek(0).text + " within a method")
	case p.is(";"):
		s = &block{place: at}
	case p.accept("do"):
		body := p.statement()
		p.expect("while")
		s = &loop{place: at, body: body, test: p.parenthesised(), testsLast: true}
	case p.is("break") || p.is("continue"):
		j := &jump{place: at, keyword: p.next().text}
		if s = j; !p.is(";") {
			j.label = p.name()
		}
	case p.is("return") || p.is("throw"):
		j := &jump{place: at, keyword: p.next().text}
		if s = j; !p.is(";") || j.keyword == "throw" {
			j.value = p.expression()
		}
	default:
		s = p.simpleStatement()
	}
	p.expect(";")
	return s
}

// simpleStatement reads a declaration or an expression.
func (p *parser) simpleStatement() node {
	start := p.at
	p.modifiers()
	if t, ok := p.tryType(); ok && p.peek(0).kind == nameToken {
		return p.declaration(t)
	}
	p.at = start
	return p.expression()
}

func (p *parser) forLoop(at place) node {
	p.expect("(")
	l := &loop{place: at}
	for !p.accept(";") {
		s := p.simpleStatement()
		if d, ok := s.(*declaration); ok && p.accept(":") {
			over := p.expression()
			p.expect(")")
			return &forEach{at, d.variables[0], over, p.statement()}
		}
		if l.start = append(l.start, s); !p.is(";") {
			p.expect(",")
		}
	}
	if !p.is(";") {
		l.test = p.expression()
	}
	p.expect(";")
	l.steps = p.list(")", p.expression)
	l.body = p.statement()
	return l
}

func (p *parser) switchStatement(at place) node {
	s := &switchStatement{place: at, subject: p.parenthesised()}
	p.expect("{")
	for !p.accept("}") {
		label := switchLabel{at: len(s.statements)}
		if p.accept("case") {
			label.value = p.expression()
		} else if !p.accept("default") {
			s.statements = append(s.statements, p.statement())
			continue
		}
		p.expect(":")
		s.labels = append(s.labels, label)
	}
	return s
}

func (p *parser) tryStatement(at place) node {
	var resources []*declaration
	for open := p.accept("("); open && !p.accept(")"); p.accept(";") {
		p.descend()
		p.modifiers()
		resources = append(resources, p.declaration(p.typeName()))
	}
	s := &tryStatement{place: at, body: p.block()}
	for _, d := range slices.Backward(resources) {
		closing := &call{selector: selector{at, &selector{at, nil, d.variables[0].name}, "close"}}
		s.body = &block{at, []node{d, &tryStatement{place: at, body: s.body, finally: closing}}}
	}
	for p.accept("catch") {
		p.expect("(")
		p.modifiers()
		var clause catchClause
		for more := true; more; more = p.accept("|") {
			clause.types = append(clause.types, p.typeName())
		}
		clause.name = p.name()
		p.expect(")")
		clause.body = p.block()
		s.catches = append(s.catches, clause)
	}
	if p.accept("finally") {
		s.finally = p.block()
	}
	return s
}
