package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/gooseneck/gooseneck/internal/cli/option"
	"github.com/gooseneck/gooseneck/internal/javascript"
	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func (s *session) outsideControl() control {
	return control{prepare: s.loadModules, around: func(ctx context.Context, file *loaded, _ run.Call, next runner) int {
		for _, declared := range file.parameters {
			if slices.ContainsFunc(s.options.Outside.Variables, func(v variables.Given) bool { return v.Name == declared.Name }) {
				s.log.Warnf("%[1]q is a parameter of the file, which hides the variable of that name: write -param:%[1]s=value", declared.Name)
			}
		}
		return next(ctx)
	}}
}

func (s *session) loadModules(env *run.Env) error {
	for _, name := range s.options.Outside.Modules {
		name, err := env.Global.Expand(name)
		if err != nil {
			return fmt.Errorf("-modules: %w", err)
		}
		path, err := env.Files.Resolve(name)
		if err != nil {
			return fmt.Errorf("-modules: %w", err)
		}
		env.Modules = append(env.Modules, path)
	}
	if err := javascript.CompileModules(env); err != nil {
		return fmt.Errorf("-modules: %w", err)
	}
	return nil
}

func setVariables(vars *variables.Scope, entry *option.Values) {
	for _, given := range ownVariables(entry) {
		vars.Set(given.Name, given.Value, given.From)
	}
}

// ownVariables gives those that the configuration gives an entry, each before the values that beat it.
func ownVariables(entry *option.Values) []variables.Given {
	own := make(map[string]bool, len(entry.Own.Outside.Variables))
	for _, given := range entry.Own.Outside.Variables {
		own[given.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(entry.Outside.Variables), func(given variables.Given) bool { return !own[given.Name] })
}

// ownParameters gives those that the configuration gives an entry, with the values that win.
func ownParameters(entry *option.Values) params.Values {
	values := slices.Clone(entry.Own.Params)
	for n, given := range values {
		values[n], _ = entry.Params.Get(given.Name)
	}
	return values
}

func setParameters(vars *variables.Scope, values params.Values) {
	for _, given := range slices.Backward(values) {
		if given.Value != "" {
			vars.Set(given.Name, given.Value, given.From)
		}
	}
}
