package javalib

import (
	"slices"
	"strings"
	"sync"
)

// Class is a Java type: a class, an interface, a primitive or an array.
type Class struct {
	Name      string // in full, with a dot before a nested class
	Kind      Kind   // of its values; KindNull for void and for the type of null
	Primitive bool
	Element   *Class // of an array
	// Twin is the box of a primitive, and the primitive of a box.
	Twin   *Class
	Supers []*Class

	library *Library
	define  func() []Member

	parsed  sync.Once
	methods map[string][]*Method
	fields  map[string]*Method

	arrayed sync.Once
	array   *Class
}

// Method is one overload of a method or a constructor, or a field, which is read as a method with no parameters.
type Method struct {
	Name    string
	Static  bool     // also true of a constructor
	Params  []*Class // without the receiver
	Varargs bool     // the last parameter is an array that may be spelt out
	Result  *Class
	Writes  bool // it changes something outside the run
	// Call takes a receiver that is not null, unless the method is static, and then arguments of the declared types.
	Call func(a Args) Value
}

// Constructor is the name under which [Class.Methods] lists constructors.
const Constructor = "new"

// Member declares a constructor, method or field of a class by a signature such as
//
//	new(String?)
//	static writes int name(long|double, Object...)
//	static int MAX_VALUE
//
// A "|" and a final "?" stand for several overloads, "a/b" as a name for several names, and This for the class.
// A static field is a [Constant].
type Member struct {
	Signature string
	Call      func(a Args) Value
}

// String gives the name without its package.
func (c *Class) String() string { return c.Name[strings.LastIndexByte(c.Name, '.')+1:] }

// Array gives the class of arrays of c.
func (c *Class) Array() *Class {
	c.arrayed.Do(func() {
		c.array = &Class{Name: c.Name + "[]", Kind: KindObject, Element: c, Supers: []*Class{c.library.Object}, library: c.library}
		c.array.define = arrayMembers
	})
	return c.array
}

func arrayMembers() []Member {
	return []Member{
		{"int length", func(a Args) Value { return Int(a.Array(0).Len()) }},
		{"This clone()", func(a Args) Value { return Ref(a.Array(0).Copy(0, a.Array(0).Len())) }},
	}
}

// Zero gives the value that a field of the type starts with.
func (c *Class) Zero() Value {
	if c.Primitive && c.Kind != KindNull {
		return Value{0, c.Kind}
	}
	return Value{}
}

// Extends reports whether c is other or a subtype of it. The type of null extends every class.
func (c *Class) Extends(other *Class) bool {
	switch {
	case c == other:
		return true
	case c.Primitive || other.Primitive:
		return false
	case c.Kind == KindNull || other == c.library.Object:
		return true
	case c.Element != nil && other.Element != nil:
		return c.Element.Extends(other.Element)
	}
	return slices.ContainsFunc(c.Supers, func(super *Class) bool { return super.Extends(other) })
}

// Methods lists the overloads of a name, inherited ones too.
func (c *Class) Methods(name string) []*Method {
	c.parsed.Do(c.parse)
	return c.methods[name]
}

// Field finds a field, or gives nil.
func (c *Class) Field(name string) *Method {
	c.parsed.Do(c.parse)
	return c.fields[name]
}

// MemberNames lists the names of the methods and fields, in order.
func (c *Class) MemberNames() []string {
	c.parsed.Do(c.parse)
	var names []string
	for name := range c.methods {
		names = append(names, name)
	}
	for name := range c.fields {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

func (c *Class) parse() {
	c.methods, c.fields = map[string][]*Method{}, map[string]*Method{}
	if c.define != nil {
		for _, member := range c.define() {
			c.declare(member)
		}
	}
	for _, super := range c.Supers {
		super.parsed.Do(super.parse)
		for name, overloads := range super.methods {
			for _, m := range overloads {
				overrides := func(own *Method) bool { return slices.Equal(own.Params, m.Params) }
				if name != Constructor && !slices.ContainsFunc(c.methods[name], overrides) {
					c.methods[name] = append(c.methods[name], m)
				}
			}
		}
		for name, field := range super.fields {
			if c.fields[name] == nil {
				c.fields[name] = field
			}
		}
	}
}

func (c *Class) declare(member Member) {
	head, params, isMethod := strings.Cut(strings.TrimSuffix(member.Signature, ")"), "(")
	words := strings.Fields(head)
	m := Method{Static: words[0] == "static", Writes: slices.Contains(words, "writes"), Result: c, Call: member.Call}
	names := words[len(words)-1]
	if names == Constructor {
		m.Static = true
	} else {
		m.Result = c.named(words[len(words)-2])
	}
	params, m.Varargs = strings.CutSuffix(params, "...")
	if m.Varargs {
		params += "[]"
	}
	for m.Name = range strings.SplitSeq(names, "/") {
		if !isMethod {
			field := m
			c.fields[m.Name] = &field
			continue
		}
		for _, list := range c.overloads(params) {
			overload := m
			overload.Params = list
			c.methods[m.Name] = append(c.methods[m.Name], &overload)
		}
	}
}

// overloads expands the parameters of a signature.
func (c *Class) overloads(params string) [][]*Class {
	var ended [][]*Class
	open := [][]*Class{nil}
	for param := range strings.FieldsSeq(strings.ReplaceAll(params, ",", " ")) {
		param, optional := strings.CutSuffix(param, "?")
		if optional {
			ended = append(ended, open...)
		}
		var longer [][]*Class
		for _, list := range open {
			for name := range strings.SplitSeq(param, "|") {
				longer = append(longer, append(slices.Clip(list), c.named(name)))
			}
		}
		open = longer
	}
	return append(ended, open...)
}

func (c *Class) named(name string) *Class {
	if name == "This" {
		return c
	}
	return c.library.Must(name)
}
