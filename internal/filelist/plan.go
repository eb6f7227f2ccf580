package filelist

import (
	"context"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// AtStart has the files listed before any row moves, and gives the listing that is then filled in. With strict, a
// required file that is absent stops the run from starting. A check lists at once, and warns.
func (s *Settings) AtStart(p *trans.Planner, kind Kind, strict bool) *Listing {
	listing, lines := &Listing{}, s.Lines()
	for _, line := range lines {
		p.Path(line.Name)
		_, err := NewFilter(line.Mask, line.Exclude)
		p.Fail(trans.StartError(err))
	}
	list := func(ctx context.Context) (err error) {
		if *listing, err = List(ctx, p.Env.Files, kind, lines...); err != nil {
			return err
		}
		for _, skipped := range listing.Skipped {
			p.Log.Basicf("Nothing to read: %v", skipped.Err)
		}
		if strict {
			return listing.Err()
		}
		return nil
	}
	if p.Checking() && !p.Failed() {
		p.Warn(list(context.Background()))
	}
	p.OnStart(list)
	return listing
}

// Named is a field whose values name files.
type Named struct {
	planner *trans.Planner
	in      *trans.Input
	field   string
	text    trans.Kernel
}

// NamedBy binds the field of an input that holds the names of files.
func NamedBy(p *trans.Planner, in *trans.Input, field string) Named {
	return Named{p, in, field, p.As(in.Column(field), row.String)}
}

// Each calls use for every row of the input in turn, with a batch of just that row and the file that it names, which
// need not exist. Variables in the name are replaced. A row with no usable name is a bad row.
func (n Named) Each(t *engine.Task, use func(path files.Path, source row.Batch) error) error {
	return n.in.Each(func(b row.Batch) error {
		var bad row.Faults
		names := n.text(b, &bad) // a value that has no text is null, and so is refused below
		for i := range b.Len {
			path, err := n.resolve(names.Text(i))
			if err != nil {
				err = t.Reject(b, row.Faults{{Row: i, Field: n.field, Err: err}})
			} else {
				source := b.Slice(i, i+1)
				source.Start = b.Start + int64(i)
				err = use(path, source)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (n Named) resolve(name string) (files.Path, error) {
	name, err := n.planner.Vars.Expand(strings.Clone(name))
	if err != nil {
		return files.Path{}, err
	}
	return n.planner.Env.Files.Resolve(name)
}
