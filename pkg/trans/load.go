package trans

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/dominikbraun/graph"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Transformation is a loaded .ktr. It never changes, and may run any number of times at once.
type Transformation struct {
	*run.Document
	Name       string
	Parameters []params.Declared
	// Steps are those that run, each after the steps that feed it.
	Steps []*StepNode

	info fileInfo
	all  []*StepNode // in the order of the file
	hops []*hop      // the enabled ones, in the order of the file
	dag  graph.Graph[string, *StepNode]

	replaced []*StepNode // by a later step of the same name
}

// StepNode is a step as the file has it.
type StepNode struct {
	run.Place
	XML *settings.Node

	header      stepHeader
	kind        run.Kind
	unusable    error // why the step cannot run
	in, out     []*hop
	disabledOut []*StepNode
}

type hop struct{ from, to *StepNode }

// Kind gives the step's type, or an error if that is not supported.
func (s *StepNode) Kind() (run.Kind, error) { return s.kind, s.unusable }

// Settings decodes the step's settings, with the variables of vars. It also reports whether they held a variable.
func (s *StepNode) Settings(vars *variables.Scope) (step Step, usedVariables bool, err error) {
	if s.unusable != nil {
		return nil, false, s.unusable
	}
	decoder := settings.Decoder{Vars: vars}
	step = reflect.New(s.kind.Settings).Interface().(Step)
	if err = decoder.Decode(s.XML, step); err != nil && !decoder.UsedVariables {
		err = run.Definite(err)
	}
	return step, decoder.UsedVariables, err
}

// Load reads a transformation, or gives the one that the run has read already. Its errors are of type *run.Error.
func Load(env *run.Env, source run.Source) (*Transformation, error) {
	return run.Load(env, source, "transformation", Build)
}

// Build makes a transformation from its XML.
func Build(doc *run.Document) (*Transformation, error) {
	t := &Transformation{Document: doc}
	if err := new(settings.Decoder).Decode(doc.Root, &t.info); err != nil {
		return nil, doc.Errorf(0, "%w", err)
	}
	if log := doc.Root.Child("info", "log"); log.Child("trans-log-table") == nil {
		t.info.LogFields = oldLogFields(log)
	}
	t.Name = cmp.Or(t.info.Name, strings.TrimSuffix(doc.Path.Base(), "."+doc.Path.Ext()))
	t.Parameters = t.info.Parameters
	t.readSteps()
	running, err := t.readHops()
	if err == nil {
		err = t.sortSteps(running)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// readSteps lists the steps. As in Kettle, one takes the place of an earlier one of the same name.
func (t *Transformation) readSteps() {
	positions := map[string]int{}
	for element := range t.Root.All("step") {
		s := newStepNode(t.Document, element)
		key := strings.ToLower(s.Name)
		if n, taken := positions[key]; taken {
			t.replaced, t.all[n] = append(t.replaced, t.all[n]), s
		} else {
			positions[key], t.all = len(t.all), append(t.all, s)
		}
	}
}

func newStepNode(doc *run.Document, element *settings.Node) *StepNode {
	s := &StepNode{XML: element}
	headerErr := new(settings.Decoder).Decode(element, &s.header)
	s.Place = run.Place{File: doc.Label, Line: element.Line, Kind: "step", Name: s.header.Name, Type: s.header.Type}
	s.kind, s.unusable = registry.Find(s.Type)
	s.unusable = cmp.Or(s.unusable, run.Definite(headerErr))
	return s
}

// Step finds a step by name, in any case, whether it runs or not. It gives nil when there is none.
func (t *Transformation) Step(name string) *StepNode {
	var similar *StepNode
	for _, s := range t.all {
		if s.Name == name {
			return s
		} else if similar == nil && strings.EqualFold(s.Name, name) {
			similar = s
		}
	}
	return similar
}

func (t *Transformation) stepHint(name string) string {
	names := make([]string, len(t.all))
	for i, s := range t.all {
		names[i] = s.Name
	}
	return suggest.Hint(name, names)
}

// readHops connects the steps, and gives those that run: the ones on an enabled hop, and drawn ones with no hop at all.
func (t *Transformation) readHops() ([]*StepNode, error) {
	onAnyHop := map[*StepNode]bool{}
	for element := range t.Root.Child("order").All("hop") {
		fromName, toName := element.Value("from"), element.Value("to")
		from, to := t.Step(fromName), t.Step(toName)
		onAnyHop[from], onAnyHop[to] = true, true
		enabled := !strings.EqualFold(element.Value("enabled"), "N")
		switch {
		case !enabled && from != nil:
			from.disabledOut = append(from.disabledOut, to)
		case !enabled:
		case from == nil:
			return nil, t.Errorf(element.Line, "a hop comes from %q, and there is no such step%s", fromName, t.stepHint(fromName))
		case to == nil:
			return nil, t.Errorf(element.Line, "a hop leads to %q, and there is no such step%s", toName, t.stepHint(toName))
		case from.hopTo(to) == nil:
			h := &hop{from, to}
			t.hops, from.out, to.in = append(t.hops, h), append(from.out, h), append(to.in, h)
		}
	}
	return slices.DeleteFunc(slices.Clone(t.all), func(s *StepNode) bool {
		return len(s.in)+len(s.out) == 0 && (onAnyHop[s] || !s.header.Drawn)
	}), nil
}

func (s *StepNode) hopTo(to *StepNode) *hop {
	for _, h := range s.out {
		if h.to == to {
			return h
		}
	}
	return nil
}

func (t *Transformation) sortSteps(running []*StepNode) error {
	t.dag = graph.New(func(s *StepNode) string { return s.Name }, graph.Directed())
	byName := map[string]*StepNode{}
	for _, s := range running {
		if err := t.dag.AddVertex(s); err != nil {
			return s.Wrap(err)
		}
		byName[s.Name] = s
	}
	for _, h := range t.hops {
		if err := t.dag.AddEdge(h.from.Name, h.to.Name); err != nil {
			return h.from.Wrap(err)
		}
	}
	names, err := graph.StableTopologicalSort(t.dag, func(a, b string) bool { return byName[a].Line < byName[b].Line })
	if err != nil {
		return t.cycleError()
	}
	for _, name := range names {
		t.Steps = append(t.Steps, byName[name])
	}
	return nil
}

func (t *Transformation) cycleError() error {
	for _, h := range t.hops {
		if way, err := graph.ShortestPath(t.dag, h.to.Name, h.from.Name); err == nil {
			return h.from.Wrap(errors.New("the hops form a cycle: " + h.from.Name + " → " + strings.Join(way, " → ")))
		}
	}
	return t.Errorf(0, "the hops form a cycle")
}

// feeds reports whether rows of one step can reach another, or the two are the same.
func (t *Transformation) feeds(from, to *StepNode) bool {
	_, err := graph.ShortestPath(t.dag, from.Name, to.Name)
	return err == nil
}
