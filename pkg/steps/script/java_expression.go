package script

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gooseneck/gooseneck/internal/java"
	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// JavaExpression computes fields by Java expressions. Each may use the results of those before it.
type JavaExpression struct {
	Formulas []javaFormula `kettle:"formula"`
}

type javaFormula struct {
	Name      string   `kettle:"field_name"`                   // new field
	Source    string   `kettle:"formula_string"`               // the expression
	Type      row.Type `kettle:"value_type"`                   // type of the result
	Length    int      `kettle:"value_length" default:"-1"`    // length of the result
	Precision int      `kettle:"value_precision" default:"-1"` // precision of the result
	Replace   string   `kettle:"replace_field"`                // field that takes the result, in place of a new one
}

func init() { trans.Register[JavaExpression]("Janino", "User defined Java expression") }

// ComputesInBinaryFloat implements [trans.BinaryFloatStep].
func (*JavaExpression) ComputesInBinaryFloat() {}

// Plan implements [trans.Step].
func (s *JavaExpression) Plan(p *trans.Planner) (engine.Operator, error) {
	p.ErrorCode("UJE001")
	e, rejects := p.Edit(), p.HasErrorHop()
	for n, f := range s.Formulas {
		if f.Name == "" && f.Replace == "" {
			p.Fail(run.Definite(fmt.Errorf("the expression %s has no field's name", row.Quote(f.Source))))
		}
		out := p.Rules.NewField(f.Name, f.Type)
		var old trans.Column
		if f.Replace != "" {
			if old = e.Find(f.Replace); old.Type == f.Type || f.Type == row.None {
				out = old.Field
			}
			out.Name, out.Origin = old.Name, ""
		}
		out.Length, out.Precision, out.Cuts = f.Length, f.Precision, f.Length > 0
		kernel, err := javaKernel(p, s.visible(e.Columns, n), f.Source, out.Type)
		if err != nil {
			p.Fail(fmt.Errorf("field %q: %w", out.Name, err))
		}
		named := func(b row.Batch, bad *row.Faults) *row.Vector {
			before := len(*bad)
			result := kernel(b, bad)
			for i := before; i < len(*bad) && !rejects; i++ {
				(*bad)[i].Field = out.Name // Kettle's error rows name no field, but a message should
			}
			return result
		}
		if f.Replace != "" {
			e.Replace(old, out, named)
		} else {
			e.Add(out, named)
		}
	}
	return e.Operator(), nil
}

// visible gives the columns that formula n sees. As in Kettle, the new fields that are still to come are null.
func (s *JavaExpression) visible(columns trans.Columns, n int) trans.Columns {
	columns = slices.Clone(columns)
	for _, f := range s.Formulas[n:] {
		if f.Replace == "" {
			columns = append(columns, trans.Column{Field: row.NewField(f.Name, f.Type), Index: -1})
		}
	}
	return columns
}

// javaKernel compiles an expression over some columns of the main input, or computed from it.
func javaKernel(p *trans.Planner, columns trans.Columns, source string, t row.Type) (trans.Kernel, error) {
	expression, err := java.CompileExpression(source, javaFields{p.Input(), columns})
	if err != nil {
		return nil, err
	}
	if expression.Writes {
		p.Writes()
	}
	// An Env keeps compiled patterns and masks, so it is worth using again.
	idle := make(chan *javalib.Env, 64)
	return func(b row.Batch, bad *row.Faults) *row.Vector {
		var env *javalib.Env
		select {
		case env = <-idle:
		default:
			env = &javalib.Env{Context: p.Task().Context(), Run: &p.Call, Transient: true}
		}
		result := expression.Column(env, b, t, bad)
		if err := env.Close(false); err != nil {
			bad.Add(b.Len-1, "", err)
		}
		select {
		case idle <- env:
		default:
		}
		return result
	}, nil
}

// javaFields binds the fields that an expression names.
type javaFields struct {
	in      *trans.Input
	columns trans.Columns
}

func (f javaFields) Find(name string) (column int, t row.Type, found bool) {
	n := slices.IndexFunc(f.columns, func(c trans.Column) bool { return c.Name == name })
	// Where the input is unknown, a column may be a stand-in with the wrong type.
	if n < 0 || !f.in.FieldsKnown() {
		return 0, row.None, false
	}
	c := f.columns[n]
	if c.Index >= 0 {
		f.in.Bind(c)
	}
	return c.Index, c.Type, true
}

func (f javaFields) Missing(name string) error {
	if !f.in.FieldsKnown() {
		return nil
	}
	return errors.New("there is no field or supported class " + name + suggest.Hint(name, f.columns.Fields().Names()))
}
