package nested

import (
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// JobExecutor runs a job for each group of rows, which are its result rows at the start. A variable takes the value
// typed or, where there is none, that of the group's first row. The field of the result files is always named "filename".
type JobExecutor struct{ Execution }

func init() { trans.Register[JobExecutor]("JobExecutor", "Job executor") }

// Plan implements [trans.Step].
func (s *JobExecutor) Plan(p *trans.Planner) (engine.Operator, error) {
	child, err := load(p, &s.Callee, run.JobFile, job.Load)
	if err != nil {
		return nil, err
	}
	fileField := row.NewField("filename", row.String)
	fileField.Length, fileField.Precision = 255, 0
	e := executor{
		Execution: &s.Execution, parameters: child.Parameters, assign: assignFromFirstRow,
		rowFields: fieldsOf(s.RowFields), matchRows: columnsInPlace, fileField: fileField,
		run: func(ctx context.Context, call run.Call, _ bool) (run.Result, error) {
			result, _ := child.Run(ctx, call) // it has logged what went wrong
			if !result.OK {
				return result, fmt.Errorf("the job %s did not succeed", child.Label)
			}
			return result, nil
		},
	}
	return e.plan(p), nil
}

func assignFromFirstRow(a *rowAssignment, text fieldText, g *group) assignment {
	if text == nil || !isBlank(a.Value) {
		return a.assignment
	}
	return assignment{Name: a.Name, Value: text(g.first), exact: true}
}
