package trans

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// stream is what planning knows of the rows on a hop.
type stream struct {
	fields row.Fields
	// unknown says that a check cannot tell the fields, so that any name may be one.
	unknown bool
	// mixed says why the rows have no one layout. That is an error only for a step that looks at the fields.
	mixed error
	// empty says that no row can come.
	empty bool
}

// Input is a stream into the step. Plan with its fields, and read it in the operator.
type Input struct {
	*engine.Input
	// From names the steps that feed it.
	From []string

	planner *Planner
	stream  stream
	excused error // the fault that a row from an empty stream would bring out

	wires     []*wire
	usage     usage
	filters   []filter
	matches   []match
	groupKeys Columns
	lateSort  *LateSort
	usedRows  int64 // 0 for all
}

// claim gives the rows that one producer sends over one hop to an input.
type claim struct {
	hop      *hop
	producer *Planner
	input    *Input
}

// Column is a field and where its vector stands in a batch.
type Column struct {
	row.Field
	Index int
}

// In gives the column's vector.
func (c Column) In(b row.Batch) *row.Vector { return b.Columns[c.Index] }

// Columns is some columns of one stream.
type Columns []Column

// Fields gives their fields.
func (cs Columns) Fields() row.Fields {
	fields := make(row.Fields, len(cs))
	for n, c := range cs {
		fields[n] = c.Field
	}
	return fields
}

// Positions gives where they stand in a batch.
func (cs Columns) Positions() []int {
	positions := make([]int, len(cs))
	for n, c := range cs {
		positions[n] = c.Index
	}
	return positions
}

// In gives the batch with only these columns.
func (cs Columns) In(b row.Batch) row.Batch {
	vectors := make([]*row.Vector, len(cs))
	for n := range cs {
		vectors[n] = b.Columns[cs[n].Index]
	}
	b.Columns = vectors
	return b
}

// Input gives the step's main input: the rows of all hops but those that were taken by name, which must come first.
func (p *Planner) Input() *Input {
	if p.main == nil {
		p.main = p.newInput(p.unclaimed(p.step.in...))
		p.main.Rejects = true
	}
	return p.main
}

// HasInput reports whether any hop feeds the main input. A step that asks is taken to make its own rows if none does.
func (p *Planner) HasInput() bool {
	fed := len(p.Input().From) > 0
	if !fed {
		p.MakesRows()
	}
	return fed
}

// InputFrom gives the rows of the hop from one step, apart from the main input.
func (p *Planner) InputFrom(name string) *Input {
	var claims []claim
	if from := p.plan.Step(name); name == "" {
		p.Failf("a step to read from is not named")
	} else if from == nil {
		p.Failf("it reads from %q, and there is no such step%s", name, p.plan.stepHint(name))
	} else if h := from.hopTo(p.step.StepNode); h == nil {
		p.Failf("it reads from %q, and no enabled hop comes from there", name)
	} else if claims = p.unclaimed(h); claims == nil {
		p.Failf("it reads from %q for two purposes", name)
	}
	in := p.newInput(claims)
	in.stream.unknown = in.stream.unknown || claims == nil
	return in
}

// SeparateInputs gives, in place of the main input, one input for each copy of each step that would feed it.
func (p *Planner) SeparateInputs() []*Input {
	var inputs []*Input
	for _, c := range p.unclaimed(p.step.in...) {
		inputs = append(inputs, p.newInput([]claim{c}))
	}
	return inputs
}

// PreviousSteps names the steps from which an enabled hop comes, in the order of the file.
func (p *Planner) PreviousSteps() []string {
	names := make([]string, len(p.step.in))
	for n, h := range p.step.in {
		names[n] = h.from.Name
	}
	return names
}

// HopDisabled reports whether the hop from a step is there but turned off.
func (p *Planner) HopDisabled(from string) bool {
	step := p.plan.Step(from)
	return step != nil && step.hopTo(p.step.StepNode) == nil && slices.Contains(step.disabledOut, p.step.StepNode)
}

func (p *Planner) unclaimed(hops ...*hop) []claim {
	var claims []claim
	for _, h := range hops {
		if slices.ContainsFunc(p.claims, func(c claim) bool { return c.hop == h }) {
			continue
		}
		from := p.plan.steps[h.from]
		for _, producer := range from.copies {
			if !pairsCopies(from, p.step) || producer.Copy == p.Copy {
				claims = append(claims, claim{hop: h, producer: producer})
			}
		}
	}
	return claims
}

func (p *Planner) newInput(claims []claim) *Input {
	in := &Input{Input: p.task.NewInput(), planner: p, stream: stream{empty: true}}
	p.inputs = append(p.inputs, in)
	for n, c := range claims {
		c.input = in
		p.claims = append(p.claims, c)
		if arriving := c.producer.streamOn(c.hop); n == 0 {
			in.stream = arriving
		} else {
			in.stream = in.merge(arriving, claims[0].hop.from, c.hop.from)
		}
		if !slices.Contains(in.From, c.hop.from.Name) {
			in.From = append(in.From, c.hop.from.Name)
		}
	}
	p.sawUnknown = p.sawUnknown || in.stream.unknown
	return in
}

// merge gives the input's stream with another flowing in. As in Kettle, fields match by position and keep the first's
// names.
func (in *Input) merge(b stream, first, second *StepNode) (merged stream) {
	a := in.stream
	err := SameLayout(a.fields, b.fields)
	if err != nil {
		err = fmt.Errorf("the rows of %q and %q come together, and %w", first.Name, second.Name, err)
	}
	switch merged = a; {
	case a.unknown || a.mixed != nil:
	case b.unknown || b.mixed != nil:
		merged = b
	case err == nil:
		merged.fields = Merged(a.fields, b.fields)
	case b.empty:
		in.excused = err
	case a.empty:
		in.excused, merged = err, b
	default:
		merged.mixed = err
	}
	merged.empty = a.empty && b.empty
	return merged
}

// SameLayout says why rows of two layouts cannot share a stream, or gives nil.
func SameLayout(a, b row.Fields) error {
	if len(a) != len(b) {
		return fmt.Errorf("one has %d fields (%s) and the other %d (%s)",
			len(a), strings.Join(a.Names(), ", "), len(b), strings.Join(b.Names(), ", "))
	}
	for n := range a {
		if a[n].Type != b[n].Type {
			return fmt.Errorf("field %d is the %s %q in one and the %s %q in the other", n+1, a[n].Type, a[n].Name, b[n].Type, b[n].Name)
		}
	}
	return nil
}

// Merged gives the fields of a stream that holds rows of two of the same layout. A field stays lazy only if both read
// it in the same way; otherwise whoever merges the rows has to decode it.
func Merged(a, b row.Fields) row.Fields {
	merged := slices.Clone(a)
	for n := range merged {
		merged[n].SortRank = 0
		merged[n].Lazy = a[n].Lazy && b[n].Lazy && *a[n].ReadAs == *b[n].ReadAs
	}
	return merged
}

// Fields gives the fields without binding them, for a step that only moves whole rows.
func (in *Input) Fields() row.Fields {
	if in.stream.mixed != nil {
		in.planner.Fail(run.Definite(in.stream.mixed))
	}
	return in.stream.fields
}

// Column finds a field by name, in any case, and binds it: its vectors will have values, even if read lazily.
func (in *Input) Column(name string) Column { return in.Bind(in.Find(name)) }

// Columns finds and binds several fields.
func (in *Input) Columns(names ...string) Columns {
	columns := make(Columns, len(names))
	for n, name := range names {
		columns[n] = in.Column(name)
	}
	return columns
}

// BindAll binds every field, for a step that reads all values.
func (in *Input) BindAll() Columns {
	columns := columnsOf(in.Fields())
	for _, c := range columns {
		in.Bind(c)
	}
	return columns
}

// Bind makes sure that the vectors of a column have values.
func (in *Input) Bind(c Column) Column {
	if c.Index >= len(in.stream.fields) {
		return c
	}
	if f := in.stream.fields[in.Touch(c).Index]; f.Lazy {
		decode, err := in.planner.Rules.Decoder(f)
		in.planner.Fail(inField(c.Name, err))
		in.Decode(c.Index, decode)
		if f.Type != row.String {
			in.usage.bound = append(in.usage.bound, c.Index)
		}
	}
	return c
}

// Touch declares that the step looks at a column, which it leaves lazy.
func (in *Input) Touch(c Column) Column {
	in.usage.read = append(in.usage.read, c.Index)
	return c
}

// Find finds a field by name without binding it, for a step that moves the column or reads its lazy text.
func (in *Input) Find(name string) Column {
	in.planner.rowSource = max(in.planner.rowSource, sourceInputs)
	fields := in.Fields()
	if n := fields.Index(name); n >= 0 {
		return in.Touch(Column{fields[n], n})
	}
	return in.Missing(name, fields)
}

// MayLackFields reports whether a field that is missing is no error: a check cannot tell the fields, or no row can come.
func (in *Input) MayLackFields() bool { return in.stream.unknown || in.stream.empty }

// Missing notes that a field is not among those in which it was sought, and gives a stand-in for it.
func (in *Input) Missing(name string, among row.Fields) Column {
	if !in.stream.unknown && in.stream.empty && name != "" {
		in.excuse(fmt.Errorf("there is no field %q", name))
	} else if !in.stream.unknown {
		names := among.Names()
		hint := suggest.Hint(name, names)
		if hint == "" {
			hint = " (the fields are: " + strings.Join(names, ", ") + ")"
		}
		err := fmt.Errorf("there is no field %q%s", name, hint)
		if _, hasVariable := variables.FindReference(name + strings.Join(names, " ")); hasVariable {
			in.planner.Fail(Doubtful(err))
		} else if name == "" {
			in.planner.Failf("a field is not named")
		} else {
			in.planner.Fail(run.Definite(err))
		}
	}
	return Column{Field: row.NewField(name, row.String)}
}

func columnsOf(fields row.Fields) Columns {
	columns := make(Columns, len(fields))
	for n, f := range fields {
		columns[n] = Column{f, n}
	}
	return columns
}

func inField(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("field %q: %w", name, err)
}
