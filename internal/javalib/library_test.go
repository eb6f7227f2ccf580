package javalib_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/javalib"
)

func TestEverySignatureNamesKnownClasses(t *testing.T) {
	library := javalib.Standard()
	for _, name := range library.Names() {
		if c := library.Class(name); !c.Primitive && len(c.MemberNames()) == 0 {
			t.Errorf("%s has no members", name)
		}
	}
}

func TestDynamicCallsPickOverloadsByValue(t *testing.T) {
	env := &javalib.Env{}
	text, number := javalib.Text, javalib.Double
	for _, c := range []struct {
		receiver javalib.Value
		method   string
		args     []javalib.Value
		want     string
	}{
		{text("héllo"), "substring", []javalib.Value{number(1), number(3)}, "él"},
		{text("a.b"), "indexOf", []javalib.Value{text(".")}, "1"},
		{text("a"), "concat", []javalib.Value{number(2)}, "a2"},
		{text(""), "format", []javalib.Value{text("%s=%.1f"), text("x"), number(0.25)}, "x=0.3"},
		{text("a"), "substring", []javalib.Value{number(2)}, "java.lang.StringIndexOutOfBoundsException: begin 2, end 1, length 1"},
	} {
		result, err := env.Call(c.receiver, c.method, c.args...)
		got := result.String()
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.method, got, c.want)
		}
	}
}

func TestAMissingMethodIsNamed(t *testing.T) {
	_, err := new(javalib.Env).Call(javalib.Text("a"), "lenght")
	if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), "java.lang.String.lenght") {
		t.Errorf("got %v", err)
	}
}
