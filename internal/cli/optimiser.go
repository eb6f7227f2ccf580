package cli

import (
	"context"

	"github.com/gooseneck/gooseneck/internal/check"
	"github.com/gooseneck/gooseneck/internal/cli/option"
	"github.com/gooseneck/gooseneck/internal/trace"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

func (s *session) optimiserControl() (c control) {
	o := &s.options.Optimiser
	c.prepare = func(env *run.Env) error {
		if o.Level != nil {
			env.Optimise = *o.Level
		}
		env.Files.Mounts.Offline = env.Files.Mounts.Offline || o.Explain
		return nil
	}
	c.forEntry = func(env *run.Env, entry *option.Values) {
		if entry.Own.Optimiser.Level != nil && entry.Seeing.Trace != trace.VerboseData {
			env.Optimise = *entry.Optimiser.Level
		}
	}
	if o.Explain {
		c.around = func(_ context.Context, file *loaded, call run.Call, _ runner) int {
			return s.explain(file.Document, call)
		}
	}
	return c
}

// explain prints the plan of a transformation, and of each that a file calls, at any depth.
func (s *session) explain(top *run.Document, call run.Call) int {
	status := statusOK
	for report, err := range check.From(top, call, s.printPlan) {
		if err != nil {
			status = s.failf(statusFailed, "%v", err)
		}
		for _, finding := range report.Findings {
			if finding.Severity == run.SeverityError {
				status = s.failf(statusFailed, "%v", finding.Error)
			} else {
				s.log.Warnf("%v", finding.Error) // such as a callee that only a run can name
			}
		}
	}
	return status
}

func (s *session) printPlan(t *trans.Transformation, call run.Call) run.Report {
	lines, report := t.Explain(call)
	s.printMasked(lines)
	return report
}
