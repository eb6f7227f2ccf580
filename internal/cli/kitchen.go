package cli

import (
	"context"

	"github.com/gooseneck/gooseneck/internal/cli/option"
	"github.com/gooseneck/gooseneck/internal/override"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Kitchen gives the program that runs jobs.
func Kitchen() *Program {
	return &Program{
		name: option.Kitchen, subject: "Kitchen", extension: run.JobFile, load: loadJob,
		statusBadFile: statusNotLoaded, statusListed: statusNotLoaded,
	}
}

func loadJob(s *session, source run.Source) (*loaded, error) {
	j, err := job.Load(s.env, source)
	if err != nil {
		return nil, err
	}
	return s.loadedJob(j), nil
}

func (s *session) loadedJob(j *job.Job) *loaded {
	work := func(ctx context.Context, call run.Call) int {
		return s.logged(ctx, func() int {
			if result, err := j.Run(ctx, call); err != nil || !result.OK || result.Errors > 0 {
				return statusFailed
			}
			return statusOK
		})
	}
	return &loaded{
		Document: j.Document, name: j.Name, parameters: j.Parameters, scope: j.Scope, run: work, job: j,
		follow: func(r *override.Reach, call run.Call) error { return r.Job(call, j) },
	}
}
