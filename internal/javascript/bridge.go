package javascript

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// packageRoots are the globals by which scripts reach Java's classes.
func packageRoots() []string {
	return []string{"Packages", "java", "javax", "org", "com", "net", "edu"}
}

// closed is the part of a [goja.DynamicObject] to which scripts can add nothing.
type closed struct{}

func (closed) Set(string, goja.Value) bool { return false }
func (closed) Has(string) bool             { return false }
func (closed) Delete(string) bool          { return false }
func (closed) Keys() []string              { return nil }

// Get leaves every name to the prototype.
func (closed) Get(string) goja.Value { return nil }

// javaPackage gives a package, in which any name that is no class is another package.
func (m *Machine) javaPackage(path string) goja.Value {
	missing := func() { m.fail(javalib.MissingClass(path)) }
	children := map[string]goja.Value{}
	target := m.ToValue(func(goja.ConstructorCall) *goja.Object { missing(); return nil }).ToObject(m.Runtime)
	return m.ToValue(m.NewProxy(target, &goja.ProxyTrapConfig{
		Get: func(target *goja.Object, name string, _ goja.Value) goja.Value {
			if name == "prototype" {
				return target.Get(name)
			} else if children[name] != nil {
				return children[name]
			}
			full := strings.TrimPrefix(path+"."+name, "Packages.")
			if class := m.java.Library().Class(full); class != nil {
				children[name] = m.javaClass(class)
			} else {
				children[name] = m.javaPackage(full)
			}
			return children[name]
		},
	}))
}

// javaClass gives a class: its constructor, with its static members and nested classes.
func (m *Machine) javaClass(class *javalib.Class) *goja.Object {
	if object := m.classes[class]; object != nil {
		return object
	}
	object := m.ToValue(func(call goja.ConstructorCall) *goja.Object {
		made, err := m.java.New(class, m.toJavaAll(call.Arguments)...)
		m.throw(err)
		return m.wrap(made)
	}).ToObject(m.Runtime)
	m.classes[class] = object
	_ = object.DefineDataPropertySymbol(goja.SymHasInstance, m.ToValue(func(v goja.Value) bool {
		java, ok := javaOf(v)
		return ok && m.java.Library().ClassOf(java).Extends(class)
	}), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE)
	for _, name := range class.MemberNames() {
		if field := class.Field(name); field != nil {
			m.defineField(object, class, name)
			continue
		}
		m.defineFunction(object, name, func(call goja.FunctionCall) goja.Value {
			result, err := m.java.CallStatic(class, name, m.toJavaAll(call.Arguments)...)
			if m.throw(err); name == "valueOf" && !result.IsNull() {
				return m.wrap(result) // a box, which keeps its class
			}
			return m.fromJava(result)
		})
	}
	for _, name := range m.java.Library().Names() {
		if nested, ok := strings.CutPrefix(name, class.Name+"."); ok {
			m.define(object, nested, m.javaClass(m.java.Library().Class(name)))
		}
	}
	return object
}

func (m *Machine) defineGetter(object *goja.Object, name string, get native) {
	_ = object.DefineAccessorProperty(name, m.ToValue(get), nil, goja.FLAG_TRUE, goja.FLAG_FALSE)
}

func (m *Machine) defineField(object *goja.Object, class *javalib.Class, name string) {
	m.defineGetter(object, name, func(call goja.FunctionCall) goja.Value {
		receiver, _ := javaOf(call.This)
		value, err := m.java.Get(class, name, receiver)
		m.throw(err)
		return m.fromJava(value)
	})
}

// javaObject is a Java value in a script. Its methods are on its prototype.
type javaObject struct {
	closed
	value javalib.Value
}

func javaOf(v goja.Value) (javalib.Value, bool) {
	if object, ok := hostOf[javaObject](v); ok {
		return object.value, true
	}
	return javalib.Value{}, false
}

func (m *Machine) wrap(v javalib.Value) *goja.Object {
	object := m.NewDynamicObject(&javaObject{value: v})
	_ = object.SetPrototype(m.javaPrototype(m.java.Library().ClassOf(v))) // a new object is in no cycle
	return object
}

func (m *Machine) fromJava(v javalib.Value) goja.Value {
	if v.Kind() == javalib.KindObject {
		if array, ok := v.Object().(*javalib.Array); ok {
			return m.NewDynamicArray(&javaArray{array, m})
		}
		return m.wrap(v)
	} else if simple, whole := builtin.FromJava(v); whole {
		return m.fromSimple(simple)
	}
	return m.longNumber(v)
}

func (m *Machine) javaPrototype(class *javalib.Class) *goja.Object {
	if prototype := m.prototypes[class]; prototype != nil {
		return prototype
	}
	prototype, members := m.NewObject(), class.MemberNames()
	m.prototypes[class] = prototype
	for _, name := range members {
		if property, ok := beanProperty(name); ok {
			m.defineGetter(prototype, property, m.javaMethod(name))
		}
	}
	for _, name := range members {
		if len(class.Methods(name)) == 0 {
			m.defineField(prototype, class, name)
		} else if name != "valueOf" {
			m.defineFunction(prototype, name, m.javaMethod(name))
		}
	}
	m.defineFunction(prototype, "toJSON", func(call goja.FunctionCall) goja.Value { return m.primitiveOf(call.This, "json") })
	_ = prototype.SetSymbol(goja.SymToPrimitive, func(call goja.FunctionCall) goja.Value {
		return m.primitiveOf(call.This, call.Argument(0).String())
	})
	if class == m.java.Library().String {
		m.fallBackToString(prototype)
	}
	return prototype
}

// fallBackToString gives Java's strings the methods of JavaScript's that they lack, and those that take a RegExp.
func (m *Machine) fallBackToString(prototype *goja.Object) {
	text := m.ToValue("").ToObject(m.Runtime).Prototype()
	_ = prototype.SetPrototype(text)
	for _, name := range []string{"replace", "split"} {
		java := m.javaMethod(name)
		standard, _ := goja.AssertFunction(text.Get(name))
		m.defineFunction(prototype, name, func(call goja.FunctionCall) goja.Value {
			if pattern, ok := call.Argument(0).(*goja.Object); !ok || pattern.ClassName() != "RegExp" {
				return java(call)
			}
			return passOn(standard(call.This, call.Arguments...))
		})
	}
}

// beanProperty gives the property that a getter stands for, such as time for getTime.
func beanProperty(method string) (string, bool) {
	rest, ok := strings.CutPrefix(method, "get")
	if !ok || rest == "" {
		return "", false
	}
	return strings.ToLower(rest[:1]) + rest[1:], true
}

func (m *Machine) javaMethod(name string) native {
	return func(call goja.FunctionCall) goja.Value {
		receiver, _ := javaOf(call.This)
		result, err := m.java.Call(receiver, name, m.toJavaAll(call.Arguments)...)
		m.throw(err)
		return m.fromJava(result)
	}
}

// primitiveOf gives a Java value as its text or, where a number is wanted and it has one, as that.
func (m *Machine) primitiveOf(v goja.Value, hint string) goja.Value {
	java, _ := javaOf(v)
	if hint == "number" || hint == "json" && java.Kind() != javalib.KindObject {
		if simple, whole := builtin.FromJava(java); whole && !simple.IsText() {
			return m.ToValue(simple.Num)
		}
	}
	var text string
	m.throw(javalib.Try(func() { text = java.String() }))
	return m.ToValue(text)
}

func (m *Machine) toJavaAll(values []goja.Value) []javalib.Value {
	converted := make([]javalib.Value, len(values))
	for n, v := range values {
		converted[n] = m.toJava(v, 0)
	}
	return converted
}

func (m *Machine) toJava(v goja.Value, depth int) javalib.Value {
	const mostDepth = 100
	java := m.toJavaIfSimple(v)
	object, isObject := v.(*goja.Object)
	switch {
	case !java.IsNull() || !isObject:
		return java
	case object.ClassName() != "Array":
		if _, isField := hostOf[fieldValue](v); !isField {
			m.throw(fmt.Errorf("%s is an object of JavaScript's, which cannot be passed to Java", row.Quote(v.String())))
		}
		return javalib.Text(v.String())
	case depth > mostDepth:
		m.throw(errors.New("an array that is passed to Java holds itself"))
	}
	var items []javalib.Value
	m.ForOf(object, func(item goja.Value) bool {
		items = append(items, m.toJava(item, depth+1))
		return true
	})
	return javalib.Objects(items)
}

// javaArray is a Java array in a script.
type javaArray struct {
	*javalib.Array
	m *Machine
}

func (a *javaArray) SetLen(int) bool { return false }

func (a *javaArray) Get(i int) goja.Value {
	if i < 0 || i >= a.Len() {
		return goja.Undefined()
	}
	return a.m.fromJava(a.Array.Get(i))
}

func (a *javaArray) Set(i int, v goja.Value) bool {
	item := a.m.toJava(v, 0)
	if kind := a.Class.Element.Kind; kind.IsNumeric() {
		item = javalib.Double(v.ToFloat()).As(kind)
	}
	a.m.throw(javalib.Try(func() { a.Array.Set(i, item) }))
	return true
}
