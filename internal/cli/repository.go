package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/internal/cli/option"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// connect opens the repository that the variables or the options name, if they name one.
func (s *session) connect(env *run.Env, log *runlog.Logger) error {
	typed := s.options.Repository
	standing, _ := env.Global.Get("KETTLE_REPOSITORY")
	name := cmp.Or(standing, typed)
	if name == "" || s.options.NoRepository {
		return nil
	}
	if typed != "" && !strings.EqualFold(typed, name) {
		log.Warnf("KETTLE_REPOSITORY is %q, which overrides -rep=%s", standing, typed)
	}
	err := env.Connect(name)
	if err != nil && s.options.File != "" {
		return fmt.Errorf("%w; -norep runs the file without it", err)
	}
	return err
}

func (s *session) listRepositories() int {
	known, err := run.Repositories(s.env.Global)
	if err != nil {
		return s.failf(s.program.statusBadFile, "%v", err)
	}
	for n, info := range known {
		line := fmt.Sprintf("#%d : %s [%s]", n+1, info.Name, info.Description)
		if s.program.name == option.Kitchen {
			line += "  id=" + info.ID
		}
		s.print(line)
	}
	return s.program.statusListed
}

// useRepository lists a folder of the repository, or uses a file in it.
func (s *session) useRepository(ctx context.Context) int {
	repository, o := s.env.Repository, s.options
	if repository == nil {
		return s.failf(statusNotLoaded, "no repository is in use: write -rep=NAME, or -file=FILE")
	}
	names, err := repository.Folders(o.Dir)
	if err == nil && o.List {
		names, err = repository.Names(o.Dir, s.program.extension)
	}
	if err != nil {
		return s.failf(statusNotLoaded, "%v", err)
	}
	if o.List || o.ListDirs {
		s.print(names...)
		return statusOK
	}
	source, err := repository.Find(o.Dir, o.Name, s.program.extension)
	if err != nil {
		return s.failf(s.program.statusBadFile, "%v", err)
	}
	return s.use(ctx, source)
}
