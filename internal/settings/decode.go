package settings

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Unsupported is the error for a type or setting that Gooseneck lacks. It matches errors.ErrUnsupported.
type Unsupported string

func (u Unsupported) Error() string { return string(u) }

// Is makes errors.Is(err, errors.ErrUnsupported) true.
func (Unsupported) Is(target error) bool { return target == errors.ErrUnsupported }

// Decoder fills structs from XML.
type Decoder struct {
	// Vars gives the values of variables. With none, they stay as written.
	Vars *variables.Scope
	// UsedVariables is set once a decoded value held a variable, and so may differ from run to run.
	UsedVariables bool

	failure error
}

// Decode fills the struct that into points to from the children of node. It goes on past a bad value, which leaves
// its field at the default, and gives the first such error, or the first refusal, as an *[Error].
func (d *Decoder) Decode(node *Node, into any) error {
	d.failure = nil
	d.group(node, reflect.ValueOf(into).Elem())
	return d.failure
}

func (d *Decoder) group(parent *Node, into reflect.Value) {
	all := Declared(into.Type())
	for i := range all {
		switch s := &all[i]; {
		case s.Refused:
			d.refuse(s, parent)
		case s.Field == "_":
		case s.List:
			items := s.Elements(parent)
			field := into.FieldByIndex(s.index)
			field.Grow(len(items))
			field.SetLen(len(items))
			for n, item := range items {
				d.element(s, item, field.Index(n))
			}
		default:
			d.element(s, s.find(parent), into.FieldByIndex(s.index))
		}
	}
}

func (d *Decoder) refuse(s *Setting, parent *Node) {
	for _, node := range s.Elements(parent) {
		if len(node.Children) > 0 || !isOff(node.Text) && !strings.EqualFold(node.Text, s.Default) {
			d.fail(node, Unsupported(fmt.Sprintf("the setting <%s> is not supported", s.Name())))
		}
	}
}

func (d *Decoder) fail(node *Node, err error) {
	if d.failure == nil || errors.Is(err, errors.ErrUnsupported) && !errors.Is(d.failure, errors.ErrUnsupported) {
		d.failure = &Error{node.Line, err}
	}
}

func (d *Decoder) element(s *Setting, node *Node, into reflect.Value) {
	if into.Kind() == reflect.Pointer {
		if node == nil {
			return
		}
		if s.Type == nodeType {
			into.Set(reflect.ValueOf(node))
			return
		}
		into.Set(reflect.New(s.Type))
		into = into.Elem()
	}
	if s.group {
		d.group(node, into)
		return
	}
	if s.Default != "" {
		if err := s.set(into, s.Default); err != nil {
			panic(fmt.Sprintf("%s.%s: bad default: %v", s.Owner, s.Field, err))
		}
	}
	if node == nil || node.Text == "" {
		return
	}
	text, err := d.expand(s, node.Text)
	if err == nil && (text != "" || into.Kind() == reflect.String && s.OneOf == nil) {
		err = s.set(into, text)
	}
	if err != nil {
		d.fail(node, fmt.Errorf("<%s>: %w", cmp.Or(s.Name(), node.Name), err))
	}
}

func (d *Decoder) expand(s *Setting, text string) (string, error) {
	if !s.Vars || d.Vars == nil || !strings.ContainsAny(text, "$%") {
		return text, nil
	}
	d.UsedVariables = d.UsedVariables || strings.Contains(text, "${") || strings.Count(text, "%%") > 1
	return d.Vars.Expand(text)
}

func (s *Setting) set(into reflect.Value, text string) error {
	if into.Type().PkgPath() != "" {
		if unmarshaler, ok := into.Addr().Interface().(encoding.TextUnmarshaler); ok {
			return unmarshaler.UnmarshalText([]byte(text))
		}
	}
	if into.Kind() == reflect.String && s.OneOf == nil {
		into.SetString(text)
		return nil
	}
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	switch into.Kind() {
	case reflect.String:
		n := slices.IndexFunc(s.OneOf, func(choice string) bool { return strings.EqualFold(choice, text) })
		if n < 0 {
			return fmt.Errorf("%q is not one of %s", text, strings.Join(s.OneOf, ", "))
		}
		into.SetString(s.OneOf[n])
	case reflect.Bool:
		into.SetBool(row.IsTrue(text))
	case reflect.Int, reflect.Int64:
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return fmt.Errorf("%q is not a whole number", text)
		}
		into.SetInt(n)
	case reflect.Float64:
		x, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return fmt.Errorf("%q is not a number", text)
		}
		into.SetFloat(x)
	default:
		panic(fmt.Sprintf("%s.%s: a setting cannot be a %s", s.Owner, s.Field, into.Type()))
	}
	return nil
}
