package settings

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Setting is what one struct field declares.
type Setting struct {
	Paths   [][]string // the spellings, each a path of tags; an empty path is the element itself
	Default string
	OneOf   []string
	Inject  []string // the keys by which metadata injection names it
	Vars    bool
	Refused bool
	Inert   bool
	List    bool         // the last tag of the path is repeated
	Type    reflect.Type // of the value, or of one item of a list
	// Owner and Field say where the declaration stands in the Go source.
	Owner reflect.Type
	Field string

	index []int
	group bool
}

// Name gives the path as the manual spells it.
func (s *Setting) Name() string { return strings.Join(s.Paths[0], "/") }

// StructField gives the field of Owner that declares the setting.
func (s *Setting) StructField() reflect.StructField { return s.Owner.Field(s.index[len(s.index)-1]) }

// Members gives the settings inside this one, or nil when it holds a plain value.
func (s *Setting) Members() []Setting {
	if !s.group {
		return nil
	}
	return Declared(s.Type)
}

var (
	declarations    sync.Map // reflect.Type to []Setting
	unmarshalerType = reflect.TypeFor[encoding.TextUnmarshaler]()
	nodeType        = reflect.TypeFor[Node]()
)

// Declared gives the settings of a struct type.
func Declared(t reflect.Type) []Setting {
	if known, ok := declarations.Load(t); ok {
		return known.([]Setting)
	}
	all := declare(t, nil)
	declarations.Store(t, all)
	return all
}

func declare(owner reflect.Type, outer []int) []Setting {
	var all []Setting
	for i := range owner.NumField() {
		field := owner.Field(i)
		index := append(slices.Clip(outer), i)
		if tag, ok := field.Tag.Lookup("kettle"); ok {
			all = append(all, declareField(owner, field, tag, index))
		} else if field.Anonymous && field.Type.Kind() == reflect.Struct {
			all = append(all, declare(field.Type, index)...)
		}
	}
	return all
}

func declareField(owner reflect.Type, field reflect.StructField, tag string, index []int) Setting {
	words := strings.Split(tag, ",")
	s := Setting{
		Default: field.Tag.Get("default"), OneOf: list(field.Tag.Get("oneof")), Inject: list(field.Tag.Get("inject")),
		Type: field.Type, Owner: owner, Field: field.Name, index: index,
	}
	for spelling := range strings.SplitSeq(words[0], "|") {
		s.Paths = append(s.Paths, slices.DeleteFunc(strings.Split(spelling, ">"), func(tag string) bool { return tag == "." }))
	}
	for _, option := range words[1:] {
		switch option {
		case "vars":
			s.Vars = true
		case "refused":
			s.Refused = true
		case "inert":
			s.Inert = true
		default:
			panic(fmt.Sprintf("%s.%s: unknown option %q", owner, field.Name, option))
		}
	}
	if field.Name == "_" && !s.Refused && !s.Inert {
		panic(fmt.Sprintf("%s: the setting %s would be ignored", owner, s.Name()))
	}
	if s.List = s.Type.Kind() == reflect.Slice && !isUnmarshaler(s.Type); s.List {
		s.Type = s.Type.Elem()
	}
	if s.Type.Kind() == reflect.Pointer {
		s.Type = s.Type.Elem()
	}
	s.group = s.Type.Kind() == reflect.Struct && s.Type != nodeType && !isUnmarshaler(s.Type)
	return s
}

func isUnmarshaler(t reflect.Type) bool { return reflect.PointerTo(t).Implements(unmarshalerType) }

func list(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, ",")
}

// find gives the element of a setting that is not a list, or nil.
func (s *Setting) find(parent *Node) *Node {
	var empty *Node
	for _, path := range s.Paths {
		if node := parent.Child(path...); node != nil && (node.Text != "" || len(node.Children) > 0) {
			return node
		} else if empty == nil {
			empty = node
		}
	}
	return empty
}

// Elements gives the elements under parent that hold the setting.
func (s *Setting) Elements(parent *Node) []*Node {
	if !s.List {
		if node := s.find(parent); node != nil {
			return []*Node{node}
		}
		return nil
	}
	for _, path := range s.Paths {
		last := len(path) - 1
		if stem, isNumbered := strings.CutSuffix(path[last], "#"); isNumbered {
			return parent.Child(path[:last]...).numbered(stem)
		}
		if items := slices.Collect(parent.Child(path[:last]...).All(path[last])); len(items) > 0 {
			return items
		}
	}
	return nil
}

// numbered gives the children stem0, stem1 and so on, up to the first that is missing or empty.
func (n *Node) numbered(stem string) []*Node {
	var items []*Node
	for {
		item := n.Child(stem + strconv.Itoa(len(items)))
		if item == nil || item.Text == "" {
			return items
		}
		items = append(items, item)
	}
}

// Undeclared gives the elements under node that hold a value, and that none of the struct types declares.
func Undeclared(node *Node, types ...reflect.Type) []*Node {
	known := map[*Node]bool{}
	var mark func(parent *Node, all []Setting)
	mark = func(parent *Node, all []Setting) {
		for _, s := range all {
			for _, path := range s.Paths {
				s.Paths = [][]string{path}
				for _, element := range s.Elements(parent) {
					known[element] = known[element] || !s.group
					mark(element, s.Members())
				}
			}
		}
	}
	for _, t := range types {
		mark(node, Declared(t))
	}
	var found []*Node
	var search func(*Node)
	search = func(n *Node) {
		if known[n] {
			return
		}
		if !isOff(n.Text) {
			found = append(found, n)
		}
		for _, child := range n.Children {
			// Kettle saves some settings twice, such as the Excel writer's rowWritingMethod.
			if first := n.Child(child.Name); !known[first] || first.Text != child.Text || len(child.Children) > 0 {
				search(child)
			}
		}
	}
	search(node)
	return found
}

// isOff reports whether text is one of the ways in which Kettle saves a setting that is not in use.
func isOff(text string) bool {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "", "n", "false", "0", "-1", "none":
		return true
	}
	return false
}
