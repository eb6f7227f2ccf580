package javascript

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/gooseneck/gooseneck/internal/javascript/plain"
)

// fixed is what a start script declares and no script changes: functions, constants, and flat tables and arrays of
// constants. Each core, and each way of running a script, may have a copy of its own of those.
type fixed struct {
	statements []ast.Statement
	names      []string
	isAll      bool // the start script does nothing else
}

func (plan *Plan) fixedAtStart() fixed {
	if plan.start == nil {
		return fixed{isAll: true}
	} else if plan.uses.hasThis || plan.uses.isUnusual || plan.uses.loadsCode() {
		return fixed{}
	}
	t := tally{writes: map[string]int{}, escapes: map[string]int{}}
	walk(plan.start.tree, t.note)
	walk(plan.row.tree, t.note)
	f := fixed{isAll: true}
	take := func(name string, statement ast.Statement, isFixed bool) {
		if isFixed && t.writes[name] == 1 && !plan.isGiven(name) && !isPredefined(name) {
			f.statements, f.names = append(f.statements, statement), append(f.names, name)
		} else {
			f.isAll = false
		}
	}
	for _, statement := range plan.start.tree.Body {
		switch s := statement.(type) {
		case *ast.EmptyStatement:
		case *ast.FunctionDeclaration:
			take(nameOf(s.Function.Name), s, t.escapes[nameOf(s.Function.Name)] == 1)
		case *ast.VariableStatement:
			for _, b := range s.List {
				name := nameOf(b.Target)
				take(name, &ast.VariableStatement{List: []*ast.Binding{b}}, isLiteral(b.Initializer) || isFlat(b.Initializer) && t.escapes[name] == 1)
			}
		default:
			f.isAll = false
		}
	}
	return f
}

// tally counts, for each name, the places that give it a value, and those from which its object could be changed. Its
// declaration is one of both.
type tally struct{ writes, escapes map[string]int }

func (t tally) note(node ast.Node) {
	switch e := node.(type) {
	case *ast.Identifier:
		t.escapes[nameOf(e)]++
	case *ast.DotExpression, *ast.BracketExpression:
		t.escapes[ownerOf(e)]--
	case *ast.CallExpression:
		t.escapes[nameOf(e.Callee)]--
		method, _ := e.Callee.(*ast.DotExpression)
		if method == nil || !slices.Contains([]string{"indexOf", "hasOwnProperty", "join"}, method.Identifier.Name.String()) {
			t.escapes[ownerOf(e.Callee)]++
		}
	}
	if target := targetOf(node); target != nil {
		t.writes[nameOf(target)]++
		t.escapes[ownerOf(target)]++
	}
}

// targetOf gives what a node declares or changes, or nil.
func targetOf(node ast.Node) ast.Node {
	switch e := node.(type) {
	case *ast.Binding:
		return e.Target
	case *ast.AssignExpression:
		return e.Left
	case *ast.UnaryExpression:
		if changes(e) {
			return e.Operand
		}
	case *ast.ForInStatement:
		return plain.LoopVariable(e.Into)
	case *ast.ForOfStatement:
		return plain.LoopVariable(e.Into)
	case *ast.CatchStatement:
		return e.Parameter
	case *ast.FunctionLiteral:
		return e.Name
	}
	return nil
}

// ownerOf gives the a of a.b and a[b], and "" for any other node.
func ownerOf(node ast.Node) string {
	switch e := node.(type) {
	case *ast.DotExpression:
		return nameOf(e.Left)
	case *ast.BracketExpression:
		return nameOf(e.Left)
	default:
		return ""
	}
}

func isLiteral(node ast.Expression) bool {
	switch e := node.(type) {
	case *ast.StringLiteral, *ast.NumberLiteral, *ast.BooleanLiteral, *ast.NullLiteral:
		return true
	case *ast.UnaryExpression:
		return e.Operator == token.MINUS && isLiteral(e.Operand)
	default:
		return false
	}
}

func isFlat(node ast.Expression) bool {
	switch e := node.(type) {
	case *ast.ArrayLiteral:
		return !slices.ContainsFunc(e.Value, func(item ast.Expression) bool { return !isLiteral(item) })
	case *ast.ObjectLiteral:
		return !slices.ContainsFunc(e.Value, func(property ast.Property) bool {
			keyed, ok := property.(*ast.PropertyKeyed)
			return !ok || keyed.Computed || !isLiteral(keyed.Value)
		})
	default:
		return false
	}
}
