package javalib

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Definition declares a class.
type Definition struct {
	// Name is the full name, followed by any that are the same class in other packages, with spaces between.
	Name string
	// Supers names, with spaces between, the classes and interfaces that it extends, which must come earlier.
	Supers string
	// Members is called when the class is first looked into. It may be nil.
	Members func() []Member
}

// Library is a set of classes. It is safe for concurrent use.
type Library struct {
	Void, Null, Boolean, Byte, Short, Char, Int, Long, Float, Double, String, Object *Class

	classes map[string]*Class // by full name
	simple  map[string]*Class // by any name; the first class that has a simple one keeps it
	boxes   [KindObject]*Class
}

var standard struct {
	once    sync.Once
	library *Library
}

// Standard gives the classes that every script has.
func Standard() *Library {
	standard.once.Do(func() { standard.library = newStandard() })
	return standard.library
}

func newStandard() *Library {
	l := &Library{classes: map[string]*Class{}, simple: map[string]*Class{}}
	l.add(standardClasses())
	primitive := func(name, box string, kind Kind) *Class {
		c := &Class{Name: name, Kind: kind, Primitive: true, Twin: l.simple[box], library: l}
		l.classes[name], l.simple[name] = c, c
		if c.Twin != nil {
			c.Twin.Twin, c.Twin.Kind, l.boxes[kind] = c, kind, c.Twin
		}
		return c
	}
	l.Void, l.Boolean = primitive("void", "", KindNull), primitive("boolean", "Boolean", KindBoolean)
	l.Byte, l.Short = primitive("byte", "Byte", KindByte), primitive("short", "Short", KindShort)
	l.Char, l.Int = primitive("char", "Character", KindChar), primitive("int", "Integer", KindInt)
	l.Long, l.Float = primitive("long", "Long", KindLong), primitive("float", "Float", KindFloat)
	l.Double = primitive("double", "Double", KindDouble)
	l.Null, l.String = &Class{Name: "null", library: l}, l.Must("String")
	l.String.Kind, l.boxes[KindString], l.boxes[KindNull] = KindString, l.String, l.Null
	return l
}

// With gives a library that has more classes.
func (l *Library) With(more ...Definition) *Library {
	larger := *l
	larger.classes, larger.simple = maps.Clone(l.classes), maps.Clone(l.simple)
	larger.add(more)
	return &larger
}

func (l *Library) add(definitions []Definition) {
	for _, d := range definitions {
		names := strings.Fields(d.Name)
		c := &Class{Name: names[0], Kind: KindObject, library: l, define: d.Members}
		for super := range strings.FieldsSeq(d.Supers) {
			c.Supers = append(c.Supers, l.Must(super))
		}
		if l.Object == nil {
			l.Object = c
		} else if c.Supers == nil {
			c.Supers = []*Class{l.Object}
		}
		for _, name := range names {
			l.classes[name], l.simple[name] = c, c
		}
		if l.simple[c.String()] == nil {
			l.simple[c.String()] = c
		}
	}
}

// Class finds a class by its full name, or a primitive, or gives nil.
func (l *Library) Class(name string) *Class { return l.classes[name] }

// Names lists the full names of the classes.
func (l *Library) Names() []string { return slices.Sorted(maps.Keys(l.classes)) }

// Must finds a class that Go code names, by its simple or full name, with [] for an array.
func (l *Library) Must(name string) *Class {
	if element, ok := strings.CutSuffix(name, "[]"); ok {
		return l.Must(element).Array()
	}
	c := l.simple[name]
	if c == nil {
		panic("javalib: no class " + name)
	}
	return c
}

// Primitive gives the primitive type of a kind.
func (l *Library) Primitive(kind Kind) *Class { return l.boxes[kind].Twin }

// ClassOf gives the class of a value: that of a number is its box.
func (l *Library) ClassOf(v Value) *Class {
	if kind := v.Kind(); kind != KindObject {
		return l.boxes[kind]
	}
	if array, ok := v.ref.(*Array); ok {
		return array.Class
	}
	return l.Must(v.className())
}

// MissingClass gives the error that names a class that the library lacks.
func MissingClass(name string) error {
	return run.Unsupportedf("the Java class %s is not supported", name)
}

// MissingMember gives the error that names a method or field that the class lacks.
func (c *Class) MissingMember(name string) error {
	if name == Constructor {
		return run.Unsupportedf("new %s is not supported", c.Name)
	}
	return run.Unsupportedf("%s.%s is not supported%s", c.Name, name, suggest.Hint(name, c.MemberNames()))
}

// MissingOverload gives the error for arguments that fit no overload of a method.
func (c *Class) MissingOverload(name string, args []*Class) error {
	if len(c.Methods(name)) == 0 {
		return c.MissingMember(name)
	}
	names := make([]string, len(args))
	for n, arg := range args {
		names[n] = arg.String()
	}
	call := fmt.Sprintf("%s.%s", c.Name, name)
	if name == Constructor {
		call = "new " + c.Name
	}
	return run.Unsupportedf("%s(%s) is not supported with those arguments", call, strings.Join(names, ", "))
}
