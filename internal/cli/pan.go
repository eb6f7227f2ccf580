package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/capture"
	"github.com/gooseneck/gooseneck/internal/cli/option"
	"github.com/gooseneck/gooseneck/internal/override"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Pan gives the program that runs transformations.
func Pan() *Program {
	return &Program{
		name: option.Pan, subject: "Pan", extension: run.TransformationFile, load: loadTransformation,
		statusBadFile: statusFailed, statusListed: statusOK,
	}
}

func loadTransformation(s *session, source run.Source) (*loaded, error) {
	t, err := trans.Load(s.env, source)
	if err != nil {
		return nil, err
	}
	return s.loadedTransformation(t), nil
}

func (s *session) loadedTransformation(t *trans.Transformation) *loaded {
	work := func(ctx context.Context, call run.Call) int {
		if s.options.Preview != "" {
			return s.preview(ctx, t, call)
		}
		return s.logged(ctx, func() int { return s.runTransformation(ctx, t, call) })
	}
	return &loaded{
		Document: t.Document, name: t.Name, parameters: t.Parameters, scope: t.Scope, run: work,
		follow: func(r *override.Reach, call run.Call) error { return r.Transformation(call, t) },
	}
}

func (s *session) runTransformation(ctx context.Context, t *trans.Transformation, call run.Call) int {
	plan, err := t.Plan(call, trans.Options{Context: ctx})
	if err != nil {
		s.log.Named(t.Name).Errorf("%v", err)
		return s.statusAfter(err, t.Scope(call))
	}
	var captured *files.Output
	if s.options.Capture != "" {
		if captured, err = s.create(s.options.Capture); err != nil {
			return s.failf(statusNotStarted, "-capture: %v", err)
		}
		defer captured.Discard()
		capture.Leaves(plan, s.rules(), captured)
	}
	if _, err := plan.Run(ctx); err != nil {
		return s.statusAfter(err, plan.Vars())
	}
	if captured != nil {
		if err := captured.Commit(); err != nil {
			return s.failf(statusFailed, "-capture: %v", err)
		}
	}
	return statusOK
}

func (s *session) rules() *row.Rules { return new(s.env.Rules()) }

func failedStatus(err error) int {
	if trans.IsStartError(err) {
		return statusNotStarted
	}
	return statusFailed
}

// statusAfter gives pan's status after a failed run, which a variable may choose.
func (s *session) statusAfter(err error, vars *variables.Scope) int {
	const name = "KETTLE_TRANS_PAN_JVM_EXIT_CODE"
	text, _ := vars.Get(name)
	if status := failedStatus(err); text == "" || status != statusFailed {
		return status
	}
	status, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		s.log.Errorf("%s is %q, which is not a number, so the status is 1", name, text)
		return statusFailed
	}
	return status
}
