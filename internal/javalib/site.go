package javalib

import "unicode/utf8"

// Site is a place in a script that calls a method by name. It searches the overloads again only when the receiver or
// an argument is of another class than the last time. It serves one call at a time.
type Site struct {
	Class *Class // of a constructor or a static method; nil for a method of the receiver
	Name  string

	method    *Method
	spreads   bool    // the last arguments make an array
	shapes    []shape // of the receiver and the arguments for which it was picked
	asTheyAre []bool  // the arguments that need no conversion
	values    []Value
}

// shape is all of a value that decides between overloads, unless it is an array.
type shape struct {
	kind     Kind
	isLetter bool // a String that may stand for a char
	class    string
}

func shapeOf(v Value) shape {
	switch kind := v.Kind(); kind {
	case KindObject:
		return shape{kind: kind, class: v.className()}
	case KindString:
		return shape{kind: kind, isLetter: len(v.Text()) <= utf8.UTFMax && utf8.RuneCountInString(v.Text()) == 1}
	default:
		return shape{kind: kind}
	}
}

// Call is [Env.Call], or [Env.CallStatic] with a null receiver.
func (s *Site) Call(e *Env, receiver Value, args []Value) (result Value, err error) {
	if !s.fits(receiver, args) {
		if err := s.pick(e, receiver, args); err != nil {
			return Value{}, err
		}
	}
	if s.values = s.values[:0]; !s.method.Static {
		s.values = append(s.values, receiver)
	}
	err = Try(func() {
		for n, param := range s.method.Params {
			switch {
			case s.spreads && n == len(s.method.Params)-1:
				s.values = append(s.values, e.coerce(Objects(append([]Value(nil), args[n:]...)), param))
			case s.asTheyAre[n]:
				s.values = append(s.values, args[n])
			default:
				s.values = append(s.values, e.coerce(args[n], param))
			}
		}
		result = s.method.Call(Args{e, s.values})
	})
	return result, err
}

func (s *Site) fits(receiver Value, args []Value) bool {
	if s.method == nil || len(s.shapes) != 1+len(args) || s.shapes[0] != shapeOf(receiver) {
		return false
	}
	for n, arg := range args {
		if _, isArray := arg.ref.(*Array); isArray || s.shapes[1+n] != shapeOf(arg) {
			return false
		}
	}
	return true
}

func (s *Site) pick(e *Env, receiver Value, args []Value) error {
	class := s.Class
	if class == nil && receiver.IsNull() {
		return &Exception{Class: "NullPointerException", Message: s.Name + " is called on null"}
	} else if class == nil {
		class = e.Library().ClassOf(receiver)
	}
	if s.method, s.spreads = e.cheapest(class.Methods(s.Name), receiver.IsNull(), args); s.method == nil {
		classes := make([]*Class, len(args))
		for n, arg := range args {
			classes[n] = e.Library().ClassOf(arg)
		}
		return class.MissingOverload(s.Name, classes)
	}
	s.shapes, s.asTheyAre = append(s.shapes[:0], shapeOf(receiver)), s.asTheyAre[:0]
	for n, arg := range args {
		s.shapes, s.asTheyAre = append(s.shapes, shapeOf(arg)), append(s.asTheyAre, e.isA(arg, s.method.Param(n, s.spreads)))
	}
	return nil
}
