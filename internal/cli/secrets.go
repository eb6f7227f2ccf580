package cli

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/cli/option"
	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/endpoint"
	"github.com/gooseneck/gooseneck/internal/override"
	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

var passwordInURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^\s/:@]*:([^\s/@]+)@`) })

// hidePasswords finds the variables that a file, or a local one that it calls, uses as passwords. A step hides its
// password only when it is planned, and by then a variable with an innocent name may have been logged or recorded.
func hidePasswords(file *loaded, call run.Call) {
	reach := override.Reach{OnlyLocal: true, Loaded: func(doc *run.Document, call *run.Call) {
		search := passwordSearch{call}
		search.in(doc.Root)
		if shared, err := database.SharedObjects(call, doc); err == nil {
			search.in(shared)
		}
	}}
	if call.Env.Revise != nil { // an override must not count as used by a file that the run does not read
		call.Env = override.Unrevised(call.Env, "passwords")
	}
	_ = file.follow(&reach, call) // only overrides give errors
}

type passwordSearch struct{ call *run.Call }

func (s passwordSearch) in(node *settings.Node) {
	for _, child := range node.Children {
		s.in(child)
		if _, found := variables.FindReference(child.Text); !found {
			continue
		}
		// The second is a parameter that is passed on under a telling name.
		if variables.IsSecret(child.Name) || child.Name == "value" && variables.IsSecret(node.Value("name")) {
			s.hide(child.Text)
		} else if strings.Contains(child.Text, "://") {
			for _, match := range passwordInURL().FindAllStringSubmatch(child.Text, -1) {
				s.hide(match[1])
			}
		}
	}
}

func (s passwordSearch) hide(text string) {
	value, err := s.call.Vars.Expand(text)
	if _, unset := variables.FindReference(value); err == nil && !unset {
		s.call.Log.Secrets().Add(value)
	}
}

// secretsOf also knows the parameters that the file does not declare, which never become variables.
func secretsOf(options *option.Values) *runlog.Secrets {
	secrets := new(runlog.Secrets)
	secrets.Add(options.Password)
	secrets.Add(options.Package.Key)
	endpoint.Hide(options.Move.From, secrets)
	endpoint.Hide(options.Move.To, secrets)
	endpoint.Hide(options.Policies.Reject, secrets)
	for _, given := range options.Params {
		if variables.IsSecret(given.Name) {
			secrets.Add(given.Value)
		}
	}
	return secrets
}

// hideSecrets masks the secrets among the options before any of them is used.
func hideSecrets(secrets *runlog.Secrets, global *variables.Scope, options *option.Values) {
	for _, values := range append(slices.Collect(maps.Values(options.Entries)), options) {
		vars := global.Child("") // a scope reports the secrets that are set in it, once their variables are known
		if values.Own != nil {
			setVariables(vars, values)
		}
		setParameters(vars, values.Params)
		for _, change := range values.Overrides.All() {
			if value, isSecret := change.Secret(); isSecret {
				resolved, _ := vars.Expand(value) // a cycle is reported where the value is used
				secrets.Add(resolved)
			}
		}
	}
}
