package check

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// injectedStep is a step of a template that metadata injection fills in. Templates are known by their bare names,
// since their folders are mostly in variables or in a repository. Both names are in lower case.
type injectedStep struct{ template, step string }

func newInjectedStep(template, step string) injectedStep {
	template = strings.ToLower(path.Base(strings.ReplaceAll(template, `\`, "/")))
	return injectedStep{strings.TrimSuffix(template, ".ktr"), strings.ToLower(step)}
}

// injectedSteps gives, for each step that one of the sources fills in, the name of that source.
func injectedSteps(sources []run.Source, newCall func() (run.Call, error)) map[injectedStep]string {
	found := map[injectedStep]string{}
	call, err := newCall()
	if err != nil {
		return found
	}
	for _, source := range sources {
		if !mentions(source, "MetaInject") { // which is far quicker than parsing each file again
			continue
		}
		doc, err := run.Read(call.Env, source)
		if err != nil {
			continue // its own verdict says so
		}
		for step := range doc.Root.All("step") {
			if step.Value("type") != "MetaInject" {
				continue
			}
			for mapping := range step.Child("mappings").All("mapping") {
				template := cmp.Or(step.Value("filename"), step.Value("trans_name"))
				found[newInjectedStep(template, mapping.Value("target_step_name"))] = source.Path.Base()
			}
		}
	}
	return found
}

func mentions(source run.Source, word string) bool {
	text, _ := source.Path.ReadAll(settings.MaxSize) // its own verdict says what is wrong with it
	return bytes.Contains(text, []byte(word))
}

// excuseTemplate makes warnings of the errors in settings that injection has yet to fill in. What is not supported
// stays an error.
func excuseTemplate(source run.Source, findings []run.Finding, injected func() map[injectedStep]string) {
	for n, f := range findings {
		if f.Severity != run.SeverityError || f.Name == "" || errors.Is(f.Err, errors.ErrUnsupported) {
			continue
		}
		if by := injected()[newInjectedStep(source.Path.Base(), f.Name)]; by != "" {
			findings[n] = run.Finding{Severity: run.SeverityWarning, Error: f.Wrap(fmt.Errorf("%w, until %s fills it in", f.Err, by))}
		}
	}
}
