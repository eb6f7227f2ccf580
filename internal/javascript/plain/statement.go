package plain

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// jump is how a statement ends.
type jump uint8

const (
	goOn jump = iota
	leaveLoop
	nextRound
	leaveFunction
)

type statement func(*Frame) jump

func (c *compiler) statement(node ast.Statement) statement {
	switch s := node.(type) {
	case nil, *ast.EmptyStatement:
		return c.block(nil)
	case *ast.BlockStatement:
		return c.block(s.List)
	case *ast.ExpressionStatement:
		return c.effect(s.Expression)
	case *ast.VariableStatement:
		return c.declarations(s.List)
	case *ast.IfStatement:
		test, then, otherwise := c.condition(s.Test), c.statement(s.Consequent), c.statement(s.Alternate)
		return func(f *Frame) jump {
			if test(f) {
				return then(f)
			} else if s.Alternate == nil {
				return goOn
			}
			return otherwise(f)
		}
	case *ast.SwitchStatement:
		return c.choice(s)
	case *ast.WhileStatement:
		return c.loop(s.Test, nil, s.Body)
	case *ast.ForStatement:
		return sequence([]statement{c.initialiser(s.Initializer), c.loop(s.Test, s.Update, s.Body)})
	case *ast.ForInStatement:
		return c.loopOver(s.Into, s.Source, s.Body, false)
	case *ast.ForOfStatement:
		if call, ok := s.Source.(*ast.CallExpression); ok && c.isGlobal(call.Callee, ValuesOf) {
			return c.loopOver(s.Into, call.ArgumentList[0], s.Body, true)
		}
	case *ast.BranchStatement:
		if s.Label != nil {
			break
		}
		if s.Token == token.CONTINUE {
			return func(*Frame) jump { return nextRound }
		}
		return func(*Frame) jump { return leaveLoop }
	case *ast.ReturnStatement:
		result := c.constant(value{})
		if s.Argument != nil {
			result = c.object(s.Argument)
		}
		return func(f *Frame) jump {
			f.returned = result.in(f)
			return leaveFunction
		}
	case *ast.ThrowStatement:
		return func(f *Frame) jump {
			f.giveUp()
			return goOn
		}
	case *ast.TryStatement:
		// Whatever would be caught makes the row go to goja.
		if s.Finally == nil {
			return c.statement(s.Body)
		}
	}
	c.refuse("%T", node)
	return nil
}

func (c *compiler) block(nodes []ast.Statement) statement {
	list := make([]statement, len(nodes))
	for n, node := range nodes {
		list[n] = c.statement(node)
	}
	return sequence(list)
}

func sequence(list []statement) statement {
	if len(list) == 1 {
		return list[0]
	}
	return func(f *Frame) jump {
		for _, s := range list {
			if j := s(f); j != goOn {
				return j
			}
		}
		return goOn
	}
}

// effect compiles an expression whose value is not used.
func (c *compiler) effect(node ast.Expression) statement {
	switch e := node.(type) {
	case nil:
		return c.block(nil)
	case *ast.StringLiteral:
		if e.Value == "use strict" {
			c.refuse("strict mode")
		}
	case *ast.Identifier:
		if e.Name == "java" && !c.isOwn("java") { // as Kettle's old samples begin
			return c.block(nil)
		}
	case *ast.AssignExpression:
		if _, isName := e.Left.(*ast.Identifier); isName && e.Operator == token.ASSIGN {
			return c.store(e.Left, e.Right)
		} else if isName && e.Operator == token.PLUS {
			return c.store(e.Left, &ast.BinaryExpression{Operator: token.PLUS, Left: e.Left, Right: e.Right})
		}
	}
	evaluate := c.object(node)
	return func(f *Frame) jump {
		evaluate.in(f)
		return goOn
	}
}

func (c *compiler) store(target, source ast.Expression) statement {
	if c.namePattern(target, source) {
		return c.block(nil)
	}
	slot, evaluate := c.target(target), c.object(source)
	return func(f *Frame) jump {
		f.Variables[slot] = evaluate.in(f)
		return goOn
	}
}

func (c *compiler) declarations(bindings []*ast.Binding) statement {
	var list []statement
	for _, b := range bindings {
		if b.Initializer != nil {
			list = append(list, c.store(b.Target, b.Initializer))
		}
	}
	return sequence(list)
}

func (c *compiler) initialiser(node ast.ForLoopInitializer) statement {
	switch first := node.(type) {
	case *ast.ForLoopInitializerExpression:
		return c.effect(first.Expression)
	case *ast.ForLoopInitializerVarDeclList:
		return c.declarations(first.List)
	case nil:
	default:
		c.refuse("%T", node)
	}
	return c.block(nil)
}

func (c *compiler) loop(testNode, updateNode ast.Expression, bodyNode ast.Statement) statement {
	if testNode == nil {
		testNode = &ast.BooleanLiteral{Value: true}
	}
	test, update, body := c.condition(testNode), c.effect(updateNode), c.statement(bodyNode)
	return func(f *Frame) jump {
		for !f.failed && test(f) {
			if j := body(f); j == leaveLoop {
				break
			} else if j == leaveFunction {
				return j
			}
			update(f)
			f.countRound()
		}
		return goOn
	}
}

// ValuesOf is the function, which no script can spell, by which "for each (x in y)" is written as a loop "of".
const ValuesOf = "values of"

// LoopVariable gives what a loop "in" or "of" assigns to.
func LoopVariable(into ast.ForInto) ast.Expression {
	switch v := into.(type) {
	case *ast.ForIntoVar:
		return v.Binding.Target
	case *ast.ForIntoExpression:
		return v.Expression
	case *ast.ForDeclaration:
		return v.Target
	default:
		return nil
	}
}

// loopOver compiles a loop over the keys of an object, or over its values.
func (c *compiler) loopOver(into ast.ForInto, sourceNode ast.Expression, bodyNode ast.Statement, values bool) statement {
	if _, isLexical := into.(*ast.ForDeclaration); isLexical {
		c.refuse("%T", into)
	}
	slot, source, body := c.target(LoopVariable(into)), c.object(sourceNode), c.statement(bodyNode)
	return func(f *Frame) jump {
		for _, v := range f.enumerate(source.in(f), values) {
			f.Variables[slot] = v
			if j := body(f); j == leaveLoop || f.failed {
				break
			} else if j == leaveFunction {
				return j
			}
			f.countRound()
		}
		return goOn
	}
}

func (c *compiler) choice(s *ast.SwitchStatement) statement {
	subject, otherwise := c.expression(s.Discriminant), len(s.Body)
	tests, bodies := make([]expression, len(s.Body)), make([]statement, len(s.Body))
	for n, branch := range s.Body {
		if bodies[n] = c.block(branch.Consequent); branch.Test == nil {
			otherwise = n
		} else {
			tests[n] = c.expression(branch.Test)
		}
	}
	return func(f *Frame) jump {
		v, first := subject.in(f), otherwise
		for n, test := range tests {
			if n != otherwise && f.same(v, test.in(f)) {
				first = n
				break
			}
		}
		for _, body := range bodies[first:] {
			if j := body(f); j == leaveLoop {
				break
			} else if j != goOn {
				return j
			}
		}
		return goOn
	}
}
