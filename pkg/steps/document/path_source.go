package document

import (
	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// pathSource calls use for each file that a step is to read.
type pathSource func(t *engine.Task, use func(files.Path) error) error

// acceptedPaths gives the files that a field of a previous step names.
func acceptedPaths(p *trans.Planner, step, field string) pathSource {
	var in *trans.Input
	if step == "" {
		in = p.Input()
	} else {
		in = p.InputFrom(step)
	}
	named := filelist.NamedBy(p, in, field)
	return func(t *engine.Task, use func(files.Path) error) error {
		return named.Each(t, func(path files.Path, _ row.Batch) error { return use(path) })
	}
}
