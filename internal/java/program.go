package java

import (
	"errors"
	"slices"

	"github.com/gooseneck/gooseneck/internal/javalib"
)

// Source is the body of a class: imports, and then members with no braces around them.
type Source struct{ Name, Text string }

// Host is what a program runs within.
type Host struct {
	Library *javalib.Library
	Base    string   // the class of the library that the main class extends
	Imports []string // packages that need no import
	Prelude string   // fields that the main class inherits, as Java
}

// Program is compiled classes. The main one has one object in each [Machine], so its members all count as static.
type Program struct {
	// Writes reports whether the code calls something that changes a file.
	Writes bool
	// Keeps lists the classes of the fields that outlast a call: those of the main class, and all static ones.
	Keeps []*javalib.Class

	library *javalib.Library
	main    *scriptClass
	classes []*scriptClass
	statics []value
}

// ownPackage keeps the names of a script's classes apart from the library's.
const ownPackage = "script"

// scriptClass is a class that a script declares.
type scriptClass struct {
	node     *classNode
	imports  []importNode
	class    *class
	outer    *scriptClass
	fields   map[string]scriptVariable
	methods  map[string][]*javalib.Method
	routines map[*javalib.Method]*routine
	bodies   []func() // compile the methods, once every member is declared

	blank                 []value // the fields of a new object
	initialise, setStatic routine
}

type scriptVariable struct {
	variable
	static bool
}

// Compile compiles a main class, and others that it may use. Its errors are of type *[Error].
func Compile(host Host, main Source, others ...Source) (*Program, error) {
	p := &Program{}
	if err := javalib.Try(func() { p.compile(host, append(slices.Clone(others), main)) }); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Program) compile(host Host, sources []Source) {
	for _, source := range sources {
		parser := newParser(source.Name, source.Text)
		imports := append([]importNode{{name: ownPackage, every: true}}, parser.imports()...)
		for _, name := range host.Imports {
			imports = append(imports, importNode{name: name, every: true})
		}
		p.main = p.addClass(parser.classBody(source.Name, ""), imports, nil)
	}
	p.main.node.fields = append(newParser("", host.Prelude).classBody("", "").fields, p.main.node.fields...)
	definitions := make([]javalib.Definition, len(p.classes))
	for n, s := range p.classes {
		if definitions[n].Name = ownPackage + "." + s.node.name; s == p.main {
			definitions[n].Supers = host.Base
		}
	}
	p.library = host.Library.With(definitions...)
	c := &compiler{library: p.library, base: p.library.Must(host.Base), main: p.main, classes: map[*class]*scriptClass{}}
	for _, s := range p.classes {
		if s.class = p.library.Class(ownPackage + "." + s.node.name); c.classes[s.class] != nil {
			s.node.failf("two classes are named %s", s.node.name)
		}
		c.classes[s.class] = s
	}
	for _, s := range p.classes {
		c.declareMembers(s)
	}
	for _, s := range p.classes {
		c.compileFields(s, true, &s.setStatic)
		c.compileFields(s, false, &s.initialise)
		for _, compile := range s.bodies {
			compile()
		}
	}
	p.statics, p.Writes, p.Keeps = c.statics, c.writes, c.kept
}

// addClass lists a class after those within it, which is the order in which their static fields are set.
func (p *Program) addClass(n *classNode, imports []importNode, outer *scriptClass) *scriptClass {
	if !isName(n.name) {
		n.failf("%q cannot be the name of a class", n.name)
	}
	s := &scriptClass{node: n, imports: imports, outer: outer}
	for _, inner := range n.classes {
		p.addClass(inner, imports, s)
	}
	p.classes = append(p.classes, s)
	return s
}

func isName(s string) bool {
	return s != "" && !isPrimitive(s) && !slices.ContainsFunc([]rune(s), func(r rune) bool { return !isNamePart(r) })
}

func (c *compiler) declareMembers(s *scriptClass) {
	c.scope = scope{imports: s.imports, class: s}
	s.fields, s.methods, s.routines = map[string]scriptVariable{}, map[string][]*javalib.Method{}, map[*javalib.Method]*routine{}
	for _, f := range s.node.fields {
		d, _ := f.node.(*declaration)
		for i := 0; d != nil && i < len(d.variables); i++ {
			field := scriptVariable{variable{name: d.variables[i].name, class: c.variableType(d.variables[i])}, f.static || s == c.main}
			store := &s.blank
			if field.static {
				store, c.kept = &c.statics, append(c.kept, field.class)
			}
			field.slot, *store = len(*store), append(*store, field.class.Zero())
			s.fields[field.name] = field
		}
	}
	methods := s.node.methods
	if s != c.main && !slices.ContainsFunc(methods, func(m *methodNode) bool { return m.name == javalib.Constructor }) {
		methods = append(methods, &methodNode{name: javalib.Constructor, result: typeName{name: "void"}})
	}
	for _, n := range methods {
		c.declareMethod(s, n)
	}
}

func (c *compiler) declareMethod(s *scriptClass, n *methodNode) {
	constructs := n.name == javalib.Constructor
	if s == c.main && constructs {
		n.refuse("a constructor of the main class")
	} else if s != c.main && !n.static && (n.name == "equals" || n.name == "hashCode") {
		n.refuse("a class with its own " + n.name)
	}
	hasThis := s != c.main && !n.static
	method := &javalib.Method{Name: n.name, Static: !hasThis || constructs, Varargs: n.varargs, Result: c.resolve(n.result)}
	if constructs {
		method.Result = s.class
	}
	for _, param := range n.params {
		method.Params = append(method.Params, c.variableType(param))
	}
	r := &routine{}
	s.methods[n.name], s.routines[method] = append(s.methods[n.name], method), r
	s.bodies = append(s.bodies, func() { *r = c.routine(s, n, hasThis) })
}

func (c *compiler) open(s *scriptClass, hasThis bool) {
	c.scope = scope{imports: s.imports, class: s, hasThis: hasThis, result: c.library.Void}
	if hasThis {
		c.reserve(1)
	}
}

func (c *compiler) routine(s *scriptClass, n *methodNode, hasThis bool) routine {
	c.open(s, hasThis)
	c.result = c.resolve(n.result)
	for _, param := range n.params {
		c.declare(param.name, c.variableType(param))
	}
	body := c.statement(n.body)
	if c.result == c.library.Void {
		return routine{c.slots, body}
	}
	return routine{c.slots, func(m *Machine) flow {
		if body(m) != returns {
			m.at = &n.place
			javalib.Raise(errors.New(n.name + " ends without returning a value"))
		}
		return returns
	}}
}

// compileFields compiles the initialisers of the static fields of a class, or of the others.
func (c *compiler) compileFields(s *scriptClass, static bool, into *routine) {
	c.open(s, !static)
	var nodes []node
	for _, f := range s.node.fields {
		d, declares := f.node.(*declaration)
		if (f.static || s == c.main) != static {
			continue
		} else if !declares {
			nodes = append(nodes, f.node)
			continue
		}
		for _, v := range d.variables {
			if v.initial != nil {
				nodes = append(nodes, &assignment{binary: binary{v.place, "", &selector{v.place, nil, v.name}, v.initial}})
			}
		}
	}
	into.body = sequence(c.statements(nodes))
	into.slots = c.slots
}

func (s *scriptClass) construct(m *Machine, constructor *routine, args []value) value {
	args = append([]value{javalib.Ref(&instance{s, slices.Clone(s.blank), m})}, args...)
	m.invoke(&s.initialise, args[:1])
	m.invoke(constructor, args)
	return args[0]
}

// anonymousClass compiles the one kind that scripts need: a Comparator that uses no local variable from around it.
func (c *compiler) anonymousClass(n *construction, t *class) operand {
	methods := n.body.methods
	if t != c.library.Must("Comparator") || c.class == nil || len(n.body.fields) > 0 || len(methods) != 1 ||
		methods[0].name != "compare" || len(methods[0].params) != 2 {
		n.refuse("an anonymous " + t.String())
	}
	outer := c.scope
	compare := c.routine(c.class, methods[0], false)
	c.scope = outer
	return operand{place: n.place, class: t, eval: func(m *Machine) value {
		return javalib.Ref(&javalib.Comparator{Compare: func(a, b value) int { return int(m.invoke(&compare, []value{a, b}).Long()) }})
	}}
}

// Entry is a method of the main class that Go calls.
type Entry struct{ routine *routine }

// Entry finds a method of the main class by its name and the classes of its result and parameters, or gives nil.
func (p *Program) Entry(result, name string, params ...string) *Entry {
	for _, method := range p.main.methods[name] {
		if method.Result == p.library.Must(result) &&
			slices.EqualFunc(method.Params, params, func(t *class, name string) bool { return t == p.library.Must(name) }) {
			return &Entry{p.main.routines[method]}
		}
	}
	return nil
}

// Declares reports whether the main class has a method of a name.
func (p *Program) Declares(name string) bool { return len(p.main.methods[name]) > 0 }

// Start gives the fields their first values. host is the object of the class that the main one extends.
func (p *Program) Start(env *javalib.Env, host javalib.Value) (*Machine, error) {
	env.Classes = p.library
	m := &Machine{env: env, host: host, statics: slices.Clone(p.statics)}
	for _, s := range p.classes {
		if _, err := m.Call(&Entry{&s.setStatic}); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Call runs a method. What it throws comes as an *[Error] with the line.
func (m *Machine) Call(entry *Entry, args ...javalib.Value) (result javalib.Value, err error) {
	saved := m.frame
	if err = javalib.Try(func() { result = m.invoke(entry.routine, args) }); err != nil {
		if m.frame = saved; m.at != nil {
			err = m.at.wrap(err)
		}
	}
	return result, err
}
