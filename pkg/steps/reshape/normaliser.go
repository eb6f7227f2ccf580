package reshape

import (
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Normaliser turns fields into rows: each row gives one for each type that is listed, with the fields of that type
// under common names. A new field has the type and the format of its first source.
type Normaliser struct {
	TypeField string `kettle:"typefield"` // new field that holds the type
	Fields    []struct {
		Name   string `kettle:"name" inject:"NAME"`       // field to turn
		Type   string `kettle:"value" inject:"VALUE"`     // type of the row that gets it
		Target string `kettle:"norm" inject:"NORMALISED"` // new field that gets it
	} `kettle:"fields>field"`
}

func init() { trans.Register[Normaliser]("Normaliser", "Row normaliser") }

// normalised is a new field.
type normalised struct {
	row.Field
	sources map[string]trans.Column // by type
}

// Plan implements [trans.Step].
func (s *Normaliser) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	var types []string
	var targets []normalised
	var turned trans.Columns
	typeField := row.NewField(s.TypeField, row.String)
	for _, f := range s.Fields {
		source := in.Find(f.Name)
		if !slices.Contains(types, f.Type) {
			types, typeField.Length = append(types, f.Type), max(typeField.Length, row.Length(f.Type))
		}
		n := slices.IndexFunc(targets, func(t normalised) bool { return t.Name == f.Target })
		if n < 0 {
			n, targets = len(targets), append(targets, normalised{source.CopyAs(f.Target), map[string]trans.Column{}})
		}
		if other, taken := targets[n].sources[f.Type]; taken {
			p.Failf("both %q and %q are to become %q in the rows of type %q", other.Name, f.Name, f.Target, f.Type)
		}
		targets[n].sources[f.Type], turned = source, append(turned, source)
	}
	kept := trans.Without(in.Fields(), turned)
	fields := in.Fields().With(typeField)
	var kernels [][]trans.Kernel
	for n := range targets {
		kernels = append(kernels, targets[n].kernels(p, types))
		fields = fields.With(targets[n].Field)
	}
	p.Output(append(kept.Fields(), fields[len(in.Fields()):]...))
	p.KeepsOrder()
	in.CarryOnly(kept)

	names := row.NewBuilder(row.String, len(types))
	for _, name := range types {
		names.AppendText(name)
	}
	n := &normalising{kept, names.Vector(), kernels}
	return func(t *engine.Task) error {
		if len(types) == 0 {
			return nil
		}
		step := max(t.BatchSize()/len(types), 1)
		return in.Parallel(func(b row.Batch, out *engine.Output) error { return n.turn(b, step, out) })
	}, nil
}

// kernels gives the values of the field in the rows of each type. It stays lazy if all its sources are read alike.
func (t *normalised) kernels(p *trans.Planner, types []string) []trans.Kernel {
	for _, source := range t.sources {
		t.Lazy = t.Lazy && source.Type == t.Type && trans.Merged(row.Fields{t.Field}, row.Fields{source.Field})[0].Lazy
	}
	kernels := make([]trans.Kernel, len(types))
	for n, name := range types {
		source, ok := t.sources[name]
		if ok && !t.Lazy {
			p.Input().Bind(source)
		}
		switch {
		case !ok:
			kernels[n] = trans.Repeating(t.Type, row.Value{})
		case source.Type == t.Type:
			kernels[n] = func(b row.Batch, _ *row.Faults) *row.Vector { return source.In(b) }
		default:
			kernels[n] = p.As(source, t.Type)
		}
	}
	return kernels
}

type normalising struct {
	kept    trans.Columns
	types   *row.Vector
	kernels [][]trans.Kernel // by new field, then by type
}

// turn sends the rows of a batch, a step of them at a time, so that many types do not make a huge batch.
func (n *normalising) turn(b row.Batch, step int, out *engine.Output) error {
	var bad row.Faults
	byType := make([]row.Batch, n.types.Len())
	for _, kernels := range n.kernels {
		for k, kernel := range kernels {
			byType[k].Columns = append(byType[k].Columns, kernel(b, &bad))
		}
	}
	bad = bad.FirstOfEachRow()
	if err := out.Reject(b, bad); err != nil {
		return err
	}
	// A few pieces are made before the first is sent, since sending waits for the batches before.
	const piecesAhead = 8
	var pieces []row.Batch
	for rows := range slices.Chunk(bad.SoundRows(b.Len), step) {
		if pieces = append(pieces, n.piece(b, byType, rows)); len(pieces) == piecesAhead {
			if err := sendAll(out, pieces); err != nil {
				return err
			}
			pieces = pieces[:0]
		}
	}
	return sendAll(out, pieces)
}

func (n *normalising) piece(b row.Batch, byType []row.Batch, rows []int32) row.Batch {
	size := len(rows) * len(byType)
	sources, types, refs := make([]int32, 0, size), make([]int32, 0, size), make([]row.Ref, 0, size)
	for _, i := range rows {
		for k := range int32(len(byType)) {
			sources, types, refs = append(sources, i), append(types, k), append(refs, row.Ref{Batch: k, Row: i})
		}
	}
	return n.kept.In(b).Take(sources).With(n.types.Take(types)).With(row.Gather(byType, refs).Columns...)
}

func sendAll(out *engine.Output, batches []row.Batch) error {
	for _, b := range batches {
		if err := out.Send(b); err != nil {
			return err
		}
	}
	return nil
}
