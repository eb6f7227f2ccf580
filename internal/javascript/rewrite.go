package javascript

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"github.com/gooseneck/gooseneck/internal/javascript/plain"
)

// The functions that rewritten scripts call, under names that no script can spell.
const (
	valuesOf = plain.ValuesOf
	equalTo  = "equal to"
	sameAs   = "same as"
	unwrap   = "value of"
	digitsOf = "digits of"
)

// loosen rewrites what Rhino has and goja lacks: "for each", and functions and constants whose scope is that of a var.
// declarations are those of the function that the parent is in.
func loosen(parent ast.Node, declarations *[]*ast.VariableDeclaration, forEach map[file.Idx]int) {
	declare := func(at file.Idx, bindings ...*ast.Binding) ast.Statement {
		*declarations = append(*declarations, &ast.VariableDeclaration{Var: at, List: bindings})
		return &ast.VariableStatement{Var: at, List: bindings}
	}
	_, isTop := parent.(*ast.Program)
	switch node := parent.(type) {
	case *ast.FunctionLiteral:
		for _, statement := range node.Body.List {
			loosen(statement, &node.DeclarationList, forEach)
		}
		replaceChildren(node.Body, func(child ast.Node) ast.Node { return loopOver(child, forEach) })
		return
	case *ast.ArrowFunctionLiteral:
		declarations = &node.DeclarationList
	case *ast.BlockStatement:
		var functions, others []ast.Statement
		for _, statement := range node.List {
			if f, ok := statement.(*ast.FunctionDeclaration); ok && f.Function.Name != nil {
				name := *f.Function.Name
				functions = append(functions, declare(name.Idx, &ast.Binding{Target: &name, Initializer: f.Function}))
			} else {
				others = append(others, statement)
			}
		}
		node.List = append(functions, others...) //nolint:gocritic // the two are the list in another order
	}
	replaceChildren(parent, func(child ast.Node) ast.Node {
		loosen(child, declarations, forEach)
		// A script runs again for each row, and could not declare these twice.
		if lexical, ok := child.(*ast.LexicalDeclaration); ok && isTop {
			return declare(lexical.Idx, lexical.List...)
		}
		return loopOver(child, forEach)
	})
}

func loopOver(node ast.Node, forEach map[file.Idx]int) ast.Node {
	if loop, ok := node.(*ast.ForInStatement); ok && forEach[loop.For] > 0 {
		return &ast.ForOfStatement{For: loop.For, Into: loop.Into, Source: callOf(valuesOf, loop.For, loop.Source), Body: loop.Body}
	}
	return node
}

// fieldsAreObjects makes typeof say of some fields what it does in Kettle, which wraps them.
func fieldsAreObjects(tree *ast.Program, isField func(name string) bool) {
	walk(tree, func(node ast.Node) {
		if e, ok := node.(*ast.UnaryExpression); ok && e.Operator == token.TYPEOF && isField(nameOf(e.Operand)) {
			e.Operand = &ast.NullLiteral{Idx: e.Idx}
		}
	})
}

// compareByValue makes Java's strings and numbers, which are objects, equal when their values are. It also makes the
// fields that isLong tells keep their digits when they are joined to a string.
func compareByValue(tree *ast.Program, isLong map[string]bool) {
	walk(tree, func(node ast.Node) {
		switch e := node.(type) {
		case *ast.SwitchStatement:
			e.Discriminant = unwrapped(e.Discriminant)
		case *ast.CaseStatement:
			if e.Test != nil {
				e.Test = unwrapped(e.Test)
			}
		case *ast.BinaryExpression:
			switch e.Operator {
			case token.EQUAL, token.NOT_EQUAL:
				if !isPrimitive(e.Left) && !isPrimitive(e.Right) {
					e.Left, e.Right = callOf(equalTo, e.Left.Idx0(), e.Left, e.Right), &ast.BooleanLiteral{Value: true}
				}
			case token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
				e.Left, e.Right = callOf(sameAs, e.Left.Idx0(), e.Left, e.Right), &ast.BooleanLiteral{Value: true}
			case token.PLUS:
				if isLong[nameOf(e.Right)] && isString(e.Left) {
					e.Right = callOf(digitsOf, e.Right.Idx0(), e.Right)
				} else if isLong[nameOf(e.Left)] && isString(e.Right) {
					e.Left = callOf(digitsOf, e.Left.Idx0(), e.Left)
				}
			default:
			}
		}
	})
}

func unwrapped(e ast.Expression) ast.Expression {
	if isPrimitive(e) {
		return e
	}
	return callOf(unwrap, e.Idx0(), e)
}

// isPrimitive reports whether an expression is sure to give no object.
func isPrimitive(node ast.Expression) bool {
	switch e := node.(type) {
	case *ast.StringLiteral, *ast.NumberLiteral, *ast.BooleanLiteral, *ast.NullLiteral, *ast.UnaryExpression:
		return true
	case *ast.BinaryExpression:
		return e.Operator != token.LOGICAL_AND && e.Operator != token.LOGICAL_OR && e.Operator != token.COALESCE
	default:
		return false
	}
}

// isString reports whether an expression is sure to give a string.
func isString(node ast.Expression) bool {
	if e, ok := node.(*ast.BinaryExpression); ok {
		return e.Operator == token.PLUS && (isString(e.Right) || isString(e.Left))
	}
	_, ok := node.(*ast.StringLiteral)
	return ok
}
