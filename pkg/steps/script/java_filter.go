package script

import (
	"errors"

	"github.com/gooseneck/gooseneck/internal/condition"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// JavaFilter parts rows by a Java expression. With no target steps, it passes on the rows for which that is true.
type JavaFilter struct {
	TrueTo    string `kettle:"send_true_to"`   // step for the rows that meet the condition
	FalseTo   string `kettle:"send_false_to"`  // step for the other rows
	Condition string `kettle:"condition,vars"` // the expression
}

func init() { trans.Register[JavaFilter]("JavaFilter", "Java filter") }

// Plan implements [trans.Step].
func (s *JavaFilter) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	test, err := javaKernel(p, p.Edit().Columns, s.Condition, row.Boolean)
	p.Fail(err)
	onTrue, onFalse := p.Target(s.TrueTo), p.Target(s.FalseTo)
	if (onTrue == nil) != (onFalse == nil) {
		p.Fail(trans.StartError(errors.New("it needs a step for the true rows and one for the false rows, or neither")))
	}
	if onTrue == nil {
		onTrue = &p.Task().Main
	}
	p.KeepsOrder()
	in.Carry(0)
	return func(*engine.Task) error {
		return in.Parallel(func(b row.Batch, out *engine.Output) error {
			b, marks, err := engine.Sift(out, b, test.NeverNull("", errors.New("the condition is null, not true or false")))
			if err != nil {
				return err
			}
			return condition.Send(out, b, truths(marks), onTrue, onFalse)
		})
	}, nil
}

func truths(v *row.Vector) []bool {
	marks := make([]bool, v.Len())
	for i, n := range v.Ints() {
		marks[i] = n != 0
	}
	return marks
}
