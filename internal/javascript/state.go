package javascript

import (
	"maps"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/internal/javascript/e4x"
	"github.com/gooseneck/gooseneck/internal/javascript/plain"
)

// flow finds what a script keeps from row to row. It keeps nothing if each variable is set before it is read, no object
// that outlives the row is changed, and no function has a side effect. In doubt, it says that state is kept.
type flow struct {
	uses
	set     names // the variables that surely have this row's value here
	carried names // those that may be read without it; nil stands for all
	keeps   bool
}

// flowOf analyses a script that is given some fields, and whose results are read when it has run.
func flowOf(s *Script, start fixed, fields, results []string) *flow {
	statements := slices.Concat(start.statements, s.tree.Body)
	u := usesOf(&ast.Program{Body: statements})
	if u.hasThis || u.isUnusual || slices.ContainsFunc(
		[]string{"prototype", "constructor", "__proto__", "call", "apply", "bind", "callee", "__defineGetter__", "__defineSetter__", "setSettings"},
		func(name string) bool { return u.properties[name] }) {
		return &flow{keeps: true}
	}
	f := &flow{uses: u, set: names{}, carried: names{}}
	for _, name := range slices.Concat(fields, start.names) {
		f.set[name] = true
	}
	f.body(statements)
	for _, name := range results {
		if u.assigned[name] {
			f.read(name, false)
		}
	}
	return f
}

// body analyses a script or a function, whose own functions exist, and may run, from its start.
func (f *flow) body(statements []ast.Statement) {
	for _, s := range statements {
		if declaration, ok := s.(*ast.FunctionDeclaration); ok {
			f.set[nameOf(declaration.Function.Name)] = true
		}
	}
	for _, s := range statements {
		if declaration, ok := s.(*ast.FunctionDeclaration); ok {
			f.visit(declaration.Function)
		}
	}
	for _, s := range statements {
		if _, ok := s.(*ast.FunctionDeclaration); !ok {
			f.visit(s)
		}
	}
}

// perhaps analyses what may not run, and gives what would be set after it.
func (f *flow) perhaps(analyse func()) names {
	before := f.set
	f.set = maps.Clone(before)
	analyse()
	after := f.set
	f.set = before
	return after
}

func (f *flow) perhapsVisit(nodes ...ast.Node) names {
	return f.perhaps(func() {
		for _, node := range nodes {
			f.visit(node)
		}
	})
}

// oneOf notes what is set whichever of some branches has run.
func (f *flow) oneOf(branches ...names) {
	f.set = branches[0]
	for _, other := range branches[1:] {
		maps.DeleteFunc(f.set, func(name string, _ bool) bool { return !other[name] })
	}
}

func (f *flow) visit(node ast.Node) {
	switch n := node.(type) {
	case nil:
	case *ast.Identifier:
		f.read(nameOf(n), false)
	case *ast.Binding:
		if n.Initializer != nil {
			f.visit(n.Initializer)
			f.write(n.Target)
		}
	case *ast.AssignExpression:
		if n.Operator != token.ASSIGN || nameOf(n.Left) == "" {
			f.visit(n.Left)
			f.perhapsVisit(n.Right)
		} else {
			f.visit(n.Right)
		}
		f.write(n.Left)
	case *ast.UnaryExpression:
		if f.visit(n.Operand); changes(n) {
			f.write(n.Operand)
		}
	case *ast.BinaryExpression:
		if f.visit(n.Left); isPrimitive(n) {
			f.visit(n.Right)
		} else {
			f.perhapsVisit(n.Right)
		}
	case *ast.ConditionalExpression:
		f.visit(n.Test)
		f.oneOf(f.perhapsVisit(n.Consequent), f.perhapsVisit(n.Alternate))
	case *ast.CallExpression:
		f.call(n.Callee, n.ArgumentList)
	case *ast.NewExpression:
		f.call(n.Callee, n.ArgumentList)
	case *ast.DotExpression:
		if (nameOf(n.Left) != "Math" || n.Identifier.Name != "PI" || f.declared["Math"]) && !f.isJavaConstant(n) {
			f.visit(n.Left)
		}
	case *ast.FunctionLiteral:
		f.perhaps(func() { f.function(n) })
	default:
		f.visitStatement(node)
	}
}

func (f *flow) visitStatement(node ast.Node) {
	switch n := node.(type) {
	case *ast.IfStatement:
		f.visit(n.Test)
		f.oneOf(f.perhapsVisit(n.Consequent), f.perhapsVisit(n.Alternate))
	case *ast.SwitchStatement:
		f.choice(n)
	case *ast.WhileStatement:
		f.visit(n.Test)
		f.perhapsVisit(n.Body)
	case *ast.DoWhileStatement:
		f.perhapsVisit(n.Body)
		f.perhapsVisit(n.Test)
	case *ast.ForStatement:
		f.visit(n.Initializer)
		f.visit(n.Test)
		f.perhapsVisit(n.Body)
		f.perhapsVisit(n.Update)
	case *ast.ForInStatement:
		f.loopOver(n.Into, n.Source, n.Body)
	case *ast.ForOfStatement:
		f.loopOver(n.Into, n.Source, n.Body)
	case *ast.TryStatement:
		f.try(n)
	default:
		eachChild(node, f.visit)
	}
}

func (f *flow) loopOver(into ast.ForInto, source ast.Expression, body ast.Statement) {
	f.visit(source)
	f.perhaps(func() {
		f.write(plain.LoopVariable(into))
		f.visit(body)
	})
}

func (f *flow) try(s *ast.TryStatement) {
	ends := []names{f.perhapsVisit(s.Body)}
	if s.Catch != nil {
		name := nameOf(s.Catch.Parameter)
		caught := f.perhaps(func() {
			f.set[name] = true
			f.visit(s.Catch.Body)
		})
		delete(caught, name)
		ends = append(ends, caught)
	}
	if s.Finally != nil {
		f.perhapsVisit(s.Finally)
	}
	f.oneOf(ends...)
}

// choice counts what a branch sets before anything in it can jump.
func (f *flow) choice(s *ast.SwitchStatement) {
	f.visit(s.Discriminant)
	var ends []names
	for n, branch := range s.Body {
		f.perhapsVisit(branch.Test)
		var atJump names
		end := f.perhaps(func() {
			for _, statement := range branch.Consequent {
				if atJump == nil && canJump(statement) {
					atJump = maps.Clone(f.set)
				}
				f.visit(statement)
			}
		})
		if atJump != nil {
			ends = append(ends, atJump)
		} else if n == len(s.Body)-1 {
			ends = append(ends, end)
		}
	}
	if slices.ContainsFunc(s.Body, func(branch *ast.CaseStatement) bool { return branch.Test == nil }) {
		f.oneOf(ends...)
	}
}

func canJump(node ast.Node) (found bool) {
	walk(node, func(n ast.Node) {
		_, jumps := n.(*ast.BranchStatement)
		found = found || jumps
	})
	return found
}

func (f *flow) function(literal *ast.FunctionLiteral) {
	f.set["arguments"], f.set[nameOf(literal.Name)] = true, true
	locals := slices.Clone(literal.ParameterList.List)
	for _, parameter := range locals {
		f.perhapsVisit(parameter.Initializer)
	}
	for _, declaration := range literal.DeclarationList {
		locals = append(locals, declaration.List...)
	}
	for _, local := range locals {
		f.set[nameOf(local.Target)] = true
	}
	f.body(literal.Body.List)
}

func (f *flow) call(callee ast.Expression, args []ast.Expression) {
	switch method, isMethod := callee.(*ast.DotExpression); {
	case isMethod && (f.javaClass(callee) != nil || f.javaClass(method.Left) != nil):
	case isMethod && nameOf(method.Left) != "":
		f.read(nameOf(method.Left), true)
	case nameOf(callee) != "":
		f.read(nameOf(callee), true)
	default:
		f.visit(callee)
	}
	for _, arg := range args {
		f.visit(arg)
	}
}

func (f *flow) javaClass(node ast.Expression) *javalib.Class {
	return plain.JavaClass(node, func(name string) bool { return f.declared[name] || f.set[name] })
}

func (f *flow) isJavaConstant(e *ast.DotExpression) bool {
	class := f.javaClass(e.Left)
	return class != nil && class.Field(e.Identifier.Name.String()) != nil
}

// read notes the use of a variable. JavaScript's own objects may be called, but not passed to where they could change.
func (f *flow) read(name string, called bool) {
	if f.set[name] {
		return
	}
	switch f.carried[name] = true; {
	case f.assigned[name]:
		f.keeps = true
	case f.declared[name] && !isPredefined(name), isConstant(name):
	case !called || !isPure(name):
		f.keeps = true
	}
}

// write notes an assignment. Whatever a variable holds was made in this row, unless it is a method of another object.
func (f *flow) write(target ast.Expression) {
	switch e := target.(type) {
	case *ast.Identifier:
		f.set[nameOf(e)] = true
	case *ast.DotExpression:
		f.keeps = f.keeps || !f.set[nameOf(e.Left)] || nameOf(e.Left) == ""
	case *ast.BracketExpression:
		f.keeps = f.keeps || !f.set[nameOf(e.Left)] || nameOf(e.Left) == ""
	default:
		f.keeps = true
	}
}

func isConstant(name string) bool {
	_, isStatus := statuses()[name]
	return isStatus || name == "undefined" || name == "NaN" || name == "Infinity"
}

func isPure(name string) bool {
	if function := builtin.Functions()[name]; function != nil {
		return function.Effect == builtin.Pure
	}
	return slices.Contains([]string{
		"Math", "JSON", "String", "Number", "Boolean", "Date", "Array", "Error", "RegExp", "parseInt", "parseFloat", "isNaN",
		"isFinite", "escape", "unescape", "encodeURI", "decodeURI", "encodeURIComponent", "decodeURIComponent",
		"str2RegExp", valuesOf, "createRowCopy", "putRow", "getInputRowMeta", "getOutputRowMeta",
	}, name) || slices.Contains(e4x.Globals(), name)
}
