package trans

import (
	"slices"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// target is a hop that does not carry the step's ordinary output.
type target struct {
	outlet *engine.Outlet
	stream *stream // nil for the step's output fields
}

// Output declares the fields that the step sends. A step that declares none passes on those of its main input.
func (p *Planner) Output(fields row.Fields) {
	p.output, p.outputSet = stream{fields: p.own(fields), unknown: p.sawUnknown}, true
}

// OutputUnknown tells a check that the step learns its fields only in a run.
func (p *Planner) OutputUnknown() { p.output, p.outputSet = stream{unknown: true}, true }

// KeepsOrder declares that the output is sorted as the SortRank of its fields says. Without it, no order is assumed.
func (p *Planner) KeepsOrder() { p.keepsOrder = true }

// PassOn gives the operator that sends the rows of the main input on as they are.
func (p *Planner) PassOn() engine.Operator {
	in := p.Input()
	p.KeepsOrder()
	in.Carry(0)
	in.OneForOne(Streams)
	return func(t *engine.Task) error { return in.Each(t.Send) }
}

// own marks the step as the origin of new fields.
func (p *Planner) own(fields row.Fields) row.Fields {
	if slices.ContainsFunc(fields, func(f row.Field) bool { return f.Origin == "" }) {
		fields = slices.Clone(fields)
		for n := range fields {
			if fields[n].Origin == "" {
				fields[n].Origin = p.Name
			}
		}
	}
	return fields
}

// Target gives the outlet to one step, whose hop then no longer carries the ordinary output. It gives nil when the
// name is empty or no step has it, and an outlet that drops its rows when the hop is disabled.
func (p *Planner) Target(name string) *engine.Outlet { return p.target(name, nil) }

// TargetWith is [Planner.Target] for rows that have other fields than the step's output.
func (p *Planner) TargetWith(name string, fields row.Fields) *engine.Outlet {
	return p.target(name, &stream{fields: p.own(fields).Unsorted(), unknown: p.sawUnknown})
}

func (p *Planner) target(name string, carries *stream) *engine.Outlet {
	to := p.plan.Step(name)
	if name == "" || to == nil {
		return nil
	}
	h := p.step.hopTo(to)
	if h == nil {
		if !slices.Contains(p.step.disabledOut, to) {
			p.Failf("it sends rows to %q, and no hop leads there", name)
		}
		return &engine.Outlet{}
	}
	if p.targets[h] == nil {
		p.setTarget(h, &target{&engine.Outlet{Tapped: carries == nil}, carries})
	}
	return p.targets[h].outlet
}

func (p *Planner) setTarget(h *hop, t *target) {
	if p.targets == nil {
		p.targets = map[*hop]*target{}
	}
	p.targets[h] = t
}

// NextSteps names the steps to which an enabled hop leads, in the order of the file.
func (p *Planner) NextSteps() []string {
	names := make([]string, len(p.step.out))
	for n, h := range p.step.out {
		names[n] = h.to.Name
	}
	return names
}

// ErrorCode sets Kettle's code for the step's error rows.
func (p *Planner) ErrorCode(code string) { p.errorCode = code }

// ErrorFields declares the fields of the rows that the step rejects, where they are not those of its main input.
func (p *Planner) ErrorFields(fields row.Fields) {
	p.errorFields = p.own(fields)
	p.Input().Rejects = false
}

// HasErrorHop reports whether rejected rows have somewhere to go.
func (p *Planner) HasErrorHop() bool {
	h, _ := p.errorHop()
	return h != nil
}

// ErrorStep names the step that takes rejected rows, or is empty if none does.
func (p *Planner) ErrorStep() string {
	if h, _ := p.errorHop(); h != nil {
		return h.to.Name
	}
	return ""
}

func (p *Planner) errorHop() (*hop, errorHandling) {
	for _, element := range p.plan.info.ErrorHandling {
		if p.plan.Step(element.Value("source_step")) != p.step.StepNode {
			continue
		}
		var handling errorHandling
		err := (&settings.Decoder{Vars: p.Vars}).Decode(element, &handling)
		if h := p.step.hopTo(p.plan.Step(handling.Target)); handling.Enabled && h != nil {
			p.Fail(StartError(Doubtful(err)))
			return h, handling
		}
	}
	return nil, errorHandling{}
}

// finishOutputs settles what each hop out of the step carries.
func (p *Planner) finishOutputs() {
	in, idle := p.Input(), p.isIdle()
	if idle {
		p.excuseFailures()
	}
	if !p.outputSet {
		p.output = in.stream
	}
	if !p.keepsOrder {
		p.output.fields = p.output.fields.Unsorted()
	}
	if h, handling := p.errorHop(); h != nil {
		p.addErrorHop(h, handling)
	}
	p.planAsides()
	p.output.empty = idle
	for _, t := range p.targets {
		if t.stream != nil {
			t.stream.empty = idle
		}
	}
	if p.Failed() {
		p.output = stream{unknown: true}
		for _, t := range p.targets {
			t.stream = nil
		}
	}
}

func (p *Planner) addErrorHop(h *hop, handling errorHandling) {
	rejected := p.main.stream
	if p.errorFields != nil {
		rejected = stream{fields: p.errorFields, unknown: p.sawUnknown}
	}
	count := p.Rules.NewField(handling.Count, row.Integer)
	count.Length = 3
	rejected.fields = rejected.fields.With(row.Fields{
		count, row.NewField(handling.Descriptions, row.String), row.NewField(handling.Fields, row.String),
		row.NewField(handling.Codes, row.String),
	}.Named()...)
	rejected.fields = p.own(rejected.fields).Unsorted()
	p.task.ErrorHop = &engine.ErrorHop{
		Count: handling.Count != "", Descriptions: handling.Descriptions != "", Fields: handling.Fields != "",
		Codes: handling.Codes != "", Code: p.errorCode,
		MaxRows: handling.MaxRows, MaxPercent: handling.MaxPercent, MinRows: handling.MinRows,
	}
	p.setTarget(h, &target{&p.task.ErrorHop.Outlet, &rejected})
}

func (p *Planner) streamOn(h *hop) stream {
	if t := p.targets[h]; t != nil && t.stream != nil {
		return *t.stream
	}
	return p.output
}

func (p *Planner) outletOn(h *hop) *engine.Outlet {
	if t := p.targets[h]; t != nil {
		return t.outlet
	}
	return &p.task.Main
}
