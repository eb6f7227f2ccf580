package option

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// layer is the options from one source: a command line, a configuration, or one of its entries.
type layer struct {
	*parser
	settings []setting
	// file is the name of the configuration, and folder is where its relative paths start. A command line has neither.
	file, folder string
	place        string // of the setting that is being stored
}

// setting is one value for one option.
type setting struct {
	option      *Option
	text, place string
	expanded    bool
}

// lastText gives the value that the last of the layers to name an option has for it.
func lastText(layers []*layer, name string) (text string, given bool) {
	for _, l := range layers {
		for _, s := range l.settings {
			if s.option.Name == name {
				text, given = s.text, true
			}
		}
	}
	return text, given
}

// overlay stores the environment variables, the layers of a configuration and then those that were typed.
func (p *parser) overlay(configured ...*layer) (*Values, error) {
	configured = slices.DeleteFunc(configured, func(l *layer) bool { return l == nil })
	for _, l := range configured {
		l.settings = slices.DeleteFunc(l.settings, func(s setting) bool {
			_, typed := lastText(p.typed, s.option.Name)
			return typed && s.option.times != merged
		})
	}
	layers := slices.Concat(configured, p.typed)
	// The names of files of variables may hold variables too, so they have a round of their own.
	for _, due := range []role{fileOfVariables, plain} {
		if err := p.expand(layers, due); err != nil {
			return nil, err
		}
	}
	environment := &layer{parser: p}
	for _, o := range p.own {
		if _, given := lastText(layers, o.Name); o.Env != "" && !given && p.getenv(o.Env) != "" {
			environment.settings = append(environment.settings, setting{option: o, text: p.getenv(o.Env), place: o.Env})
		}
	}
	return p.store(append([]*layer{environment}, layers...)...)
}

// expand replaces the variables in the due settings of a configuration, and starts their paths at its folder.
func (p *parser) expand(layers []*layer, due role) error {
	var scope *variables.Scope
	for _, l := range layers {
		for n, s := range l.settings {
			if l.file == "" || s.expanded || s.option.role != due {
				continue
			}
			var err error
			if _, found := variables.FindReference(s.text); found {
				if scope == nil {
					if scope, err = p.scopeOf(layers); err != nil {
						return err
					}
				}
				if s.text, err = expandAll(scope, s.text); err != nil {
					return fmt.Errorf("%s: %w", s.place, err)
				}
			}
			if err := s.option.checkConfigured(s.text); err != nil {
				return fmt.Errorf("%s: %w", s.place, err)
			}
			if s.option.path != nil && s.option.path(s.text, l, layers) {
				s.text = l.Path(s.text)
			}
			s.expanded = true
			l.settings[n] = s
		}
	}
	return nil
}

// checkConfigured refuses in a configuration what a command line lets pass for Kettle's sake.
func (o *Option) checkConfigured(text string) error {
	if _, known := settings.YesOrNo(text); o.Value == "" && !known && text != "" {
		return fmt.Errorf("%q is neither true nor false", text)
	}
	if o.strict != nil {
		if err := o.strict(text); err != nil {
			return fmt.Errorf("%w: write %s", err, o.Usage)
		}
	}
	return nil
}

func expandAll(scope *variables.Scope, text string) (string, error) {
	if name, unset := scope.Unresolved(text); unset {
		return "", fmt.Errorf("variable %q is not set", name)
	}
	return scope.Expand(text)
}

// scopeOf gives the variables and parameters that the layers set, as far as their files can be named by now.
func (p *parser) scopeOf(layers []*layer) (*variables.Scope, error) {
	var known []*layer
	for _, l := range layers {
		part := *l
		part.settings = slices.DeleteFunc(slices.Clone(l.settings), func(s setting) bool {
			return s.option.role != variable && (s.option.role != fileOfVariables || l.file != "" && !s.expanded)
		})
		known = append(known, &part)
	}
	v, err := p.store(known...)
	if err != nil {
		return nil, err
	}
	scope, err := v.Root(p.getenv, nil)
	if err != nil {
		return nil, err
	}
	for _, given := range slices.Backward(v.Params) {
		scope.Set(given.Name, given.Value, given.From)
	}
	return scope, nil
}

// Path starts a relative path at the layer's folder. It leaves a URL, a CONNECTION?table=NAME, and a name that starts
// with a variable.
func (l *layer) Path(name string) string {
	if l.folder == "" || name == "" || name == "-" || strings.ContainsAny(name[:1], `/\$%~`) || strings.ContainsAny(name, ":?") {
		return name
	}
	return l.folder + string(filepath.Separator) + name
}

// store gives the values of layers, each of which wins over those before it.
func (p *parser) store(layers ...*layer) (*Values, error) {
	v := &Values{layers: layers}
	rows := map[string]*Option{}
	for _, group := range v.groups(p.program) {
		for n, o := range group.Options {
			rows[o.Name] = &group.Options[n]
		}
	}
	storeSome := func(l *layer, files bool) error {
		for _, s := range l.settings {
			if into := rows[s.option.Name].into; into != nil && (s.option.role == fileOfVariables) == files {
				if l.place = s.place; s.option.lasting {
					v.Lasting = append(v.Lasting, s.option.Name)
				}
				if err := into(s.text); err != nil {
					return fmt.Errorf("%s: %w", s.place, err)
				}
			}
		}
		return nil
	}
	for _, l := range layers {
		v.reading = l
		if err := storeSome(l, true); err != nil {
			return nil, err
		}
		weaker := v.Params // of a parameter that is given twice, the first counts
		v.Params = nil
		if err := storeSome(l, false); err != nil {
			return nil, err
		}
		for n := range v.Params {
			v.Params[n].From = l.origin(v.Params[n].From)
		}
		v.Params = append(v.Params, weaker...)
	}
	v.reading = nil
	return v, nil
}

// origin gives the name of the configuration, or else that of the option.
func (l *layer) origin(option variables.Origin) variables.Origin {
	if l.file != "" {
		return variables.Origin(l.file)
	}
	return option
}
