package javascript

import (
	"maps"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

type names = map[string]bool

// uses is the names in a script, with no regard to their scopes.
type uses struct {
	mentioned   names
	declared    names // by var, as a function or as a parameter, or assigned to
	assigned    names // given a value in any way
	called      names
	properties  names // after a dot
	hasThis     bool  // which may reach any variable
	readsGroups bool  // as RegExp.$1 does
	// isUnusual says that it has what is too rare to be analysed, such as a class or a with statement.
	isUnusual bool
}

func usesOf(tree *ast.Program) uses {
	u := uses{mentioned: names{}, declared: names{}, assigned: names{}, called: names{}, properties: names{}}
	walk(tree, u.note)
	maps.Copy(u.declared, u.assigned)
	for _, set := range []names{u.declared, u.assigned, u.called} {
		delete(set, "")
	}
	return u
}

func (u *uses) note(node ast.Node) {
	switch e := node.(type) {
	case *ast.Identifier:
		u.mentioned[nameOf(e)] = true
	case *ast.DotExpression:
		u.properties[e.Identifier.Name.String()] = true
		u.readsGroups = u.readsGroups || nameOf(e.Left) == "RegExp" && e.Identifier.Name != "prototype"
	case *ast.CallExpression:
		u.called[nameOf(e.Callee)] = true
	case *ast.ThisExpression:
		u.hasThis = true
	case *ast.Binding:
		if u.declared[nameOf(e.Target)] = true; e.Initializer != nil {
			u.assigned[nameOf(e.Target)] = true
		}
	case *ast.ParameterList:
		for _, parameter := range e.List {
			u.assigned[nameOf(parameter.Target)] = true
		}
	case *ast.AssignExpression, *ast.UnaryExpression, *ast.ForInStatement, *ast.ForOfStatement, *ast.CatchStatement,
		*ast.FunctionLiteral:
		u.assigned[nameOf(targetOf(e))] = true
	case *ast.PropertyShort:
		u.mentioned[e.Name.Name.String()], u.isUnusual = true, true
	case *ast.WithStatement, *ast.ClassLiteral, *ast.ArrayPattern, *ast.ObjectPattern, *ast.ArrowFunctionLiteral,
		*ast.LexicalDeclaration, *ast.ForLoopInitializerLexicalDecl, *ast.ForDeclaration, *ast.LabelledStatement,
		*ast.OptionalChain:
		u.isUnusual = true
	}
}

func changes(e *ast.UnaryExpression) bool {
	return e.Operator == token.INCREMENT || e.Operator == token.DECREMENT || e.Operator == token.DELETE
}

// usesOfAll gives the names of several scripts that share a scope.
func usesOfAll(scripts []*Script) uses {
	all := usesOf(&ast.Program{})
	for _, s := range scripts {
		maps.Copy(all.mentioned, s.uses.mentioned)
		maps.Copy(all.declared, s.uses.declared)
		maps.Copy(all.assigned, s.uses.assigned)
		maps.Copy(all.called, s.uses.called)
		maps.Copy(all.properties, s.uses.properties)
		all.hasThis, all.isUnusual = all.hasThis || s.uses.hasThis, all.isUnusual || s.uses.isUnusual
	}
	return all
}

// loadsCode reports whether code runs that cannot be seen.
func (u *uses) loadsCode() bool {
	return u.mentioned["eval"] || u.mentioned["Function"] || u.mentioned["LoadScriptFile"] || u.mentioned["LoadScriptFromTab"]
}
