package document

import (
	"context"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// openAtStart has a writer's first file, which open puts in *file, made before any row moves.
func openAtStart(p *trans.Planner, open func() error, file **files.Output) {
	p.OnStart(func(context.Context) error { return open() })
	// The engine drops a staged file only if the run gets as far as starting.
	p.OnEnd(func(failed bool) error {
		if failed && *file != nil {
			(*file).Discard()
		}
		return nil
	})
}
