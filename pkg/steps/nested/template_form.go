package nested

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// maxInjectedRows is the most rows that one step may give to the settings of a template.
const maxInjectedRows = 1_000_000

// injectionTarget is one setting of the template, and where its values come from.
type injectionTarget struct {
	Step   string `kettle:"target_step_name" inject:"MAPPING_TARGET_STEP"`      // step of the template
	Key    string `kettle:"target_attribute_key" inject:"MAPPING_TARGET_FIELD"` // the setting's injection key
	Source string `kettle:"source_step" inject:"MAPPING_SOURCE_STEP"`           // step that gives the values; empty for a constant
	Field  string `kettle:"source_field" inject:"MAPPING_SOURCE_FIELD"`         // field that has them, or the constant

	_ bool `kettle:"target_detail,inert"` // the key says whether it belongs to a list
}

// form is a template, and the inputs that fill it in.
type form struct {
	template *trans.Transformation
	sources  []*valueSource
	blanks   map[*settings.Node][]*settings.Injection // by the XML of their step
	options  trans.Options                            // with the rows that stream in
}

// valueSource is a step whose rows are settings.
type valueSource struct {
	in      *trans.Input
	columns trans.Columns
	formats []row.Formatter
	blanks  []*settings.Injection // one for each column
}

func (s *MetaInject) planForm(p *trans.Planner, template *trans.Transformation) *form {
	f := &form{template: template, blanks: map[*settings.Node][]*settings.Injection{}}
	sources := map[*trans.StepNode]*valueSource{}
	streams := s.StreamFrom != "" && s.StreamTo != ""
	if streams {
		var err error
		f.options, err = feedFrom(p.InputFrom(s.StreamFrom)).enter(template, s.StreamTo)
		p.Fail(err)
	}
	for _, name := range p.PreviousSteps() {
		if step := p.Transformation().Step(name); !streams || step != p.Transformation().Step(s.StreamFrom) {
			sources[step] = &valueSource{in: p.InputFrom(name)}
			f.sources = append(f.sources, sources[step])
		}
	}
	for _, target := range s.Targets {
		blank, err := f.addBlank(target)
		switch source := sources[p.Transformation().Step(target.Source)]; {
		case blank == nil:
			p.Fail(trans.StartError(run.Definite(err)))
		case target.Source == "":
			blank.Values, blank.Constant = []string{target.Field}, true
		case source != nil:
			source.add(p, target.Field, blank)
		case !p.HopDisabled(target.Source):
			p.Fail(trans.StartError(fmt.Errorf("%s comes from %q, and no hop brings settings from there", target.Key, target.Source)))
		}
	}
	return f
}

// addBlank gives the place for a target's values, or nil with no error for a step that neither runs nor could.
func (f *form) addBlank(target injectionTarget) (*settings.Injection, error) {
	step := f.template.Step(target.Step)
	if step == nil {
		return nil, fmt.Errorf("%s is for %q, and %s has no such step", target.Key, target.Step, f.template.Label)
	}
	kind, err := step.Kind()
	if kind.Settings == nil {
		if !slices.Contains(f.template.Steps, step) {
			return nil, nil
		}
		return nil, step.Wrap(err)
	}
	key, err := settings.FindKey(kind.Settings, cmp.Or(currentKey(target.Key), target.Key))
	if err != nil {
		return nil, step.Wrap(err)
	}
	blank := &settings.Injection{Key: key}
	f.blanks[step.XML] = append(f.blanks[step.XML], blank)
	return blank, nil
}

// currentKey gives today's name of a key that older files have, or the empty text.
func currentKey(old string) string {
	return map[string]string{
		"SCHENAMENAMEFIELD": "SCHEMANAMEFIELD", "DATABASE_FIELDNAME": "DATABASE_FIELD_NAME", "STREAM_FIELDNAME": "DATABASE_STREAM_NAME",
	}[old]
}

func (v *valueSource) add(p *trans.Planner, field string, blank *settings.Injection) {
	column := v.in.Column(field)
	format := row.Formatter(row.AppendPlain) // a mask would put padding or grouping into a number
	if !column.Type.IsNumeric() {
		format = p.Formatter(column.Field)
	}
	v.columns, v.formats, v.blanks = append(v.columns, column), append(v.formats, format), append(v.blanks, blank)
}

func (v *valueSource) read() error {
	return v.in.Each(func(b row.Batch) error {
		if len(v.columns) > 0 && b.Start+int64(b.Len) > maxInjectedRows {
			return fmt.Errorf("%q gives more than the limit of %d rows of settings", strings.Join(v.in.From, ", "), maxInjectedRows)
		}
		for n, column := range v.columns {
			for i := range b.Len {
				var text []byte
				if !column.In(b).IsNull(i) {
					text = v.formats[n](nil, column.In(b), i)
				}
				v.blanks[n].Values = append(v.blanks[n].Values, row.Freeze(text))
			}
		}
		return nil
	})
}

// fill reads the settings, and gives the transformation that they make of the template.
func (f *form) fill() (*trans.Transformation, error) {
	for _, source := range f.sources {
		if err := source.read(); err != nil {
			return nil, err
		}
	}
	doc := *f.template.Document
	doc.Root = doc.Root.Clone()
	for n, original := range f.template.Root.Children {
		var injections []settings.Injection
		for _, blank := range f.blanks[original] {
			injections = append(injections, *blank)
		}
		settings.Inject(doc.Root.Children[n], injections)
	}
	return trans.Build(&doc)
}
