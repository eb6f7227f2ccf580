package javascript

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/dop251/goja/ast"

	"github.com/gooseneck/gooseneck/pkg/run"
)

// modules are the compiled files of [run.Env.Modules].
type modules struct {
	once    sync.Once
	scripts []*Script
	globals names // that they define
	methods names // that they may add to JavaScript's own objects
	writes  bool
	err     error
}

// CompileModules compiles the run's modules, once, and gives the first fault in them.
func CompileModules(env *run.Env) error { return modulesOf(env).err }

func modulesOf(env *run.Env) *modules {
	if len(env.Modules) == 0 {
		return new(modules)
	}
	m := run.Shared[modules](env, "")
	m.once.Do(func() { m.err = m.compile(env) })
	return m
}

func (m *modules) compile(env *run.Env) error {
	m.globals, m.methods = names{}, names{}
	for _, path := range env.Modules {
		source, err := readSource(path)
		if err != nil {
			return err
		}
		s, err := parse(env.Label(path), source)
		if err != nil {
			return err
		}
		m.scripts = append(m.scripts, s)
		walk(s.tree, m.noteMethod)
		for _, statement := range s.tree.Body {
			m.noteGlobals(statement)
		}
	}
	c := newChecker(m.scripts, nil, nil)
	m.writes = c.writes
	for _, s := range m.scripts {
		if c.err == nil {
			c.err = s.compile(nil, s.uses.hasXML())
		}
	}
	return c.err
}

// noteGlobals counts all that a statement at the top declares, since it may be a function that sets globals.
func (m *modules) noteGlobals(statement ast.Statement) {
	if declaration, ok := statement.(*ast.FunctionDeclaration); ok {
		m.globals[nameOf(declaration.Function.Name)] = true
		return
	}
	u := usesOf(&ast.Program{Body: []ast.Statement{statement}})
	maps.Copy(m.globals, u.declared)
	if u.hasThis {
		maps.Copy(m.globals, u.properties)
	}
}

func (m *modules) noteMethod(node ast.Node) {
	if assignment, ok := node.(*ast.AssignExpression); ok {
		if member, ok := assignment.Left.(*ast.DotExpression); ok {
			m.methods[member.Identifier.Name.String()] = true
		}
	}
}

// loadModules runs the modules in a new machine.
func (m *Machine) loadModules(env *run.Env) error {
	all := modulesOf(env)
	if all.err != nil {
		return all.err
	}
	for _, s := range all.scripts {
		if _, err := m.Run(s); err != nil {
			return errors.New(err.Error()) // it is no fault of a row
		}
	}
	return nil
}

// usesModules reports whether the scripts may reach a module. Those that do not still run at full speed.
func (plan *Plan) usesModules() bool {
	all := modulesOf(plan.planner.Env)
	uses := slices.ContainsFunc(slices.Collect(maps.Keys(all.globals)), func(name string) bool {
		return plan.uses.mentioned[name] && !plan.isGiven(name)
	}) || slices.ContainsFunc(slices.Collect(maps.Keys(all.methods)), func(name string) bool { return plan.uses.properties[name] })
	if uses && all.writes {
		plan.planner.Writes()
	}
	return uses
}
