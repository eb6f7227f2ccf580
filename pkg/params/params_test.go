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

func given(namesAndValues ...string) (values params.Values) {
	for pair := range slices.Chunk(namesAndValues, 2) {
		values = append(values, variables.Given{Name: pair[0], Value: pair[1]})
	}
	return values
}

func TestApply(t *testing.T) {
	scope := variables.New()
	params.Apply(scope, declared, given("region", "", "DAY", " a=b", "DAY", "late", "OTHER", "1"))
	want := map[string]string{"region": "north", "DAY": " a=b", "PASSWORD": "hunter2"}
	if got := maps.Collect(scope.All()); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestUndeclared(t *testing.T) {
	want := []string{`parameter "REGOIN" is not declared in the file (did you mean "region"?)`}
	if got := params.Undeclared(declared, given("REGOIN", "1", "DAY", "1", "REGOIN", "2")); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
