package params_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

var declared = []params.Declared{
	{Name: "region", Default: "north", Description: "Where"}, {Name: "DAY"}, {Name: "PASSWORD", Default: "hunter2"},
}

func given(t *testing.T, options ...string) (values params.Values) {
	t.Helper()
	for _, option := range options {
		value, err := params.Parse(option)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

func TestApply(t *testing.T) {
	scope := variables.New()
	params.Apply(scope, declared, given(t, "region=", " DAY = a=b", "DAY=late", "OTHER=1"))
	want := map[string]string{"region": "north", "DAY": " a=b", "PASSWORD": "hunter2"}
	if got := maps.Collect(scope.All()); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestList(t *testing.T) {
	want := []string{
		"Parameter: DAY=1 : ", "Parameter: PASSWORD=, default=*** : ", "Parameter: region=, default=north : Where",
	}
	if got := params.List(declared, given(t, "DAY=1")); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestUndeclared(t *testing.T) {
	want := []string{`parameter "REGOIN" is not declared in the file (did you mean "region"?)`}
	if got := params.Undeclared(declared, given(t, "REGOIN=1", "DAY=1", "REGOIN=2")); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestParseRefuses(t *testing.T) {
	for _, option := range []string{"DAY", "=1"} {
		if _, err := params.Parse(option); err == nil {
			t.Errorf("%q was accepted", option)
		}
	}
}
