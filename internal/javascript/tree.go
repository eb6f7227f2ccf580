package javascript

import (
	"reflect"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"
)

// replaceChildren puts its image in the place of each node directly below one. goja has no visitor for its trees.
func replaceChildren(parent ast.Node, image func(ast.Node) ast.Node) {
	var visit func(slot reflect.Value)
	visit = func(slot reflect.Value) {
		switch slot.Kind() {
		case reflect.Interface, reflect.Pointer:
			if slot.IsNil() {
				return
			}
			if node, ok := slot.Interface().(ast.Node); !ok {
				visit(slot.Elem())
			} else if changed := image(node); changed != node {
				slot.Set(reflect.ValueOf(changed))
			}
		case reflect.Slice:
			for n := range slot.Len() {
				visit(slot.Index(n))
			}
		case reflect.Struct:
			for n := range slot.NumField() {
				// A function lists its declarations a second time.
				if field := slot.Field(n); field.CanInterface() && field.Type() != reflect.TypeFor[[]*ast.VariableDeclaration]() {
					visit(field)
				}
			}
		default:
		}
	}
	visit(reflect.ValueOf(parent).Elem())
}

func eachChild(parent ast.Node, visit func(ast.Node)) {
	replaceChildren(parent, func(child ast.Node) ast.Node {
		visit(child)
		return child
	})
}

// walk visits a node and then all below it.
func walk(node ast.Node, visit func(ast.Node)) {
	visit(node)
	eachChild(node, func(child ast.Node) { walk(child, visit) })
}

// deeperThan reports whether a tree has more levels than a limit.
func deeperThan(node ast.Node, limit int) bool {
	deeper := limit == 0
	eachChild(node, func(child ast.Node) { deeper = deeper || deeperThan(child, limit-1) })
	return deeper
}

// nameOf gives the name of an identifier, and "" for any other node.
func nameOf(node ast.Node) string {
	if identifier, ok := node.(*ast.Identifier); ok && identifier != nil {
		return identifier.Name.String()
	}
	return ""
}

func callOf(function string, at file.Idx, args ...ast.Expression) *ast.CallExpression {
	callee := &ast.Identifier{Name: unistring.String(function), Idx: at}
	return &ast.CallExpression{Callee: callee, ArgumentList: args, LeftParenthesis: at, RightParenthesis: at}
}
