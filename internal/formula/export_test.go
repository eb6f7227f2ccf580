package formula

import (
	"maps"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// CompileOnDecimals is Compile without the fast paths.
func CompileOnDecimals(source string, scope Scope, result *row.Field) (trans.Kernel, error) {
	return compile(source, scope, result, byDecimals)
}

// CompileOnEstimates is Compile without fractions.
func CompileOnEstimates(source string, scope Scope, result *row.Field) (trans.Kernel, error) {
	return compile(source, scope, result, byEstimates)
}

// Names lists the functions and operators.
func Names() []string { return slices.Sorted(maps.Keys(functions())) }
