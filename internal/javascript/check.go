package javascript

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/internal/javascript/plain"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Host gives the types of the Go objects and functions that scripts will find as globals, so that a method that they
// lack is refused before it is called.
type Host map[string]reflect.Type

// shape is what is known of a value before a script runs. The zero shape is nothing.
type shape struct {
	javaPackage string
	class       *javalib.Class
	isStatic    bool // it is the class, and no object of it
	host        reflect.Type
}

// checker finds what scripts use and Gooseneck lacks.
type checker struct {
	uses
	host    Host
	isField func(name string) bool
	sources map[string][]ast.Expression // all that is assigned to each variable; nil stands for anything
	shapes  map[ast.Node]shape
	script  *Script
	err     error
	writes  bool
}

// newChecker checks the scripts, and notes the first thing that is missing. isField may be nil.
func newChecker(scripts []*Script, host Host, isField func(string) bool) *checker {
	c := &checker{
		uses: usesOfAll(scripts), host: host, isField: isField,
		sources: map[string][]ast.Expression{}, shapes: map[ast.Node]shape{},
	}
	for _, s := range scripts {
		walk(s.tree, c.noteSources)
	}
	for _, c.script = range scripts {
		walk(c.script.tree, c.visit)
	}
	return c
}

func (c *checker) noteSources(node ast.Node) {
	note := func(target ast.Node, source ast.Expression) {
		if _, isNull := source.(*ast.NullLiteral); !isNull {
			c.sources[nameOf(target)] = append(c.sources[nameOf(target)], source)
		}
	}
	switch e := node.(type) {
	case *ast.Binding:
		if e.Initializer != nil {
			note(e.Target, e.Initializer)
		}
	case *ast.AssignExpression:
		if note(e.Left, e.Right); e.Operator != token.ASSIGN {
			note(e.Left, nil)
		}
	case *ast.ParameterList:
		for _, parameter := range e.List {
			note(parameter.Target, nil)
		}
	case *ast.ForInStatement:
		note(plain.LoopVariable(e.Into), nil)
	case *ast.ForOfStatement:
		note(plain.LoopVariable(e.Into), nil)
	case *ast.FunctionLiteral:
		note(e.Name, nil)
	}
}

func (c *checker) refuse(node ast.Node, err error) {
	if c.err == nil {
		c.err = c.script.at(node, err)
	}
}

func (c *checker) isOwn(name string) bool {
	return c.declared[name] || c.isField != nil && c.isField(name)
}

func (c *checker) visit(node ast.Node) {
	switch e := node.(type) {
	case *ast.CallExpression:
		c.checkCall(e.Callee)
	case *ast.NewExpression:
		c.checkCall(e.Callee)
	case *ast.DotExpression:
		if left := c.shapeOf(e.Left); left.isStatic && c.shapeOf(e) == (shape{}) {
			c.checkMember(e, left)
		}
	}
}

func (c *checker) checkCall(callee ast.Expression) {
	name := nameOf(callee)
	if what := missingNames()[name]; what != "" && !c.isOwn(name) && c.host[name] == nil {
		c.refuse(callee, run.Unsupportedf("%s is not supported", what))
	} else if function := builtin.Functions()[name]; function != nil && function.Effect == builtin.Writes {
		c.writes = true
	}
	if target := c.shapeOf(callee); isClassName(target.javaPackage) {
		c.refuse(callee, javalib.MissingClass(className(target.javaPackage)))
	} else if target.isStatic {
		c.checkMethod(callee, target.class, javalib.Constructor)
	} else if method, ok := callee.(*ast.DotExpression); ok {
		c.checkMember(method, c.shapeOf(method.Left))
	}
}

// isClassName is false for such as net.toFixed: where a check cannot tell the fields, net may be one.
func isClassName(path string) bool {
	root, rest, dotted := strings.Cut(path, ".")
	return path != "" && (!dotted || strings.Contains(rest, ".") || !slices.Contains([]string{"org", "com", "net", "edu"}, root))
}

// className cuts the members off a dotted name: by custom, a class is the first part with a capital.
func className(path string) string {
	parts := strings.Split(path, ".")
	if n := slices.IndexFunc(parts, func(part string) bool { return part[0] >= 'A' && part[0] <= 'Z' }); n >= 0 {
		parts = parts[:n+1]
	}
	return strings.Join(parts, ".")
}

var stringMethods = sync.OnceValue(func() []string {
	vm := goja.New()
	return vm.ToValue("").ToObject(vm).Prototype().GetOwnPropertyNames()
})

func (c *checker) checkMember(e *ast.DotExpression, of shape) {
	switch name := e.Identifier.Name.String(); {
	case of.host == reflect.TypeFor[*fieldValue]():
		if fieldMethods()[name] == nil {
			c.refuse(e, run.Unsupportedf("the method %s of a field in compatibility mode is not supported", name))
		}
	case of.host != nil:
		if _, found := hostMethod(of.host, name); !found {
			c.refuse(e, run.Unsupportedf("Kettle's method %s is not supported here", name))
		}
	case of.class == nil, of.class.Field(name) != nil:
	case of.class != javalib.Standard().String || of.isStatic || !slices.Contains(stringMethods(), name):
		c.checkMethod(e, of.class, name)
	}
}

// checkMethod also looks in the subclasses, since a script does not cast.
func (c *checker) checkMethod(node ast.Node, class *javalib.Class, name string) {
	library, methods := javalib.Standard(), class.Methods(name)
	if len(methods) == 0 && name != javalib.Constructor {
		for _, other := range library.Names() {
			if subclass := library.Class(other); subclass.Extends(class) {
				methods = slices.Concat(methods, subclass.Methods(name))
			}
		}
	}
	if len(methods) == 0 {
		c.refuse(node, class.MissingMember(name))
	}
	c.writes = c.writes || slices.ContainsFunc(methods, func(m *javalib.Method) bool { return m.Writes })
}

func hostMethod(host reflect.Type, name string) (reflect.Method, bool) {
	return host.MethodByName(strings.ToUpper(name[:1]) + name[1:])
}

func (c *checker) shapeOf(node ast.Expression) shape {
	known, seen := c.shapes[node]
	if !seen && node != nil {
		c.shapes[node] = shape{} // for a variable that is made from itself
		known = c.infer(node)
		c.shapes[node] = known
	}
	return known
}

func (c *checker) infer(node ast.Expression) shape {
	switch e := node.(type) {
	case *ast.Identifier:
		return c.variable(nameOf(e))
	case *ast.DotExpression:
		return member(c.shapeOf(e.Left), e.Identifier.Name.String())
	case *ast.NewExpression:
		if callee := c.shapeOf(e.Callee); callee.isStatic {
			return shape{class: callee.class}
		}
	case *ast.CallExpression:
		if method, ok := e.Callee.(*ast.DotExpression); ok {
			return resultOf(c.shapeOf(method.Left), method.Identifier.Name.String())
		} else if callee := c.shapeOf(e.Callee).host; callee != nil && callee.Kind() == reflect.Func {
			return hostResult(callee)
		}
	}
	return shape{}
}

func (c *checker) variable(name string) shape {
	sources := c.sources[name]
	switch {
	case len(sources) == 0 && c.host[name] != nil:
		return hostShape(c.host[name])
	case !c.isOwn(name) && slices.Contains(packageRoots(), name):
		return shape{javaPackage: name}
	case len(sources) != 1 || c.isField != nil && c.isField(name):
		return shape{}
	default:
		return c.shapeOf(sources[0])
	}
}

func member(of shape, name string) shape {
	outer := of.javaPackage
	if of.isStatic {
		outer = of.class.Name
	} else if outer == "" {
		return shape{}
	}
	full := strings.TrimPrefix(outer+"."+name, "Packages.")
	if class := javalib.Standard().Class(full); class != nil {
		return shape{class: class, isStatic: true}
	} else if !of.isStatic {
		return shape{javaPackage: full}
	} else if field := of.class.Field(name); field != nil {
		return objectOf(field.Result)
	}
	return shape{}
}

// objectOf gives nothing for the classes whose values become JavaScript's own.
func objectOf(class *javalib.Class) shape {
	if class.Twin != nil || class.Primitive || class.Element != nil || class == javalib.Standard().Object {
		return shape{}
	}
	return shape{class: class}
}

func resultOf(receiver shape, name string) shape {
	switch {
	case receiver.host == reflect.TypeFor[*fieldValue]() && name == "Clone":
		return receiver
	case receiver.host != nil:
		if method, found := hostMethod(receiver.host, name); found {
			return hostResult(method.Type)
		}
	case receiver.class != nil:
		methods := receiver.class.Methods(name)
		if len(methods) > 0 && !slices.ContainsFunc(methods, func(m *javalib.Method) bool { return m.Result != methods[0].Result }) {
			return objectOf(methods[0].Result)
		}
	}
	return shape{}
}

func hostShape(t reflect.Type) shape {
	if t == reflect.TypeFor[*javalib.RowMeta]() {
		return shape{class: javalib.Standard().Must("RowMetaInterface")}
	}
	return shape{host: t}
}

func hostResult(function reflect.Type) shape {
	if function.NumOut() > 0 && (function.Out(0).Kind() == reflect.Pointer || function.Out(0).Kind() == reflect.Struct) {
		return hostShape(function.Out(0))
	}
	return shape{}
}
