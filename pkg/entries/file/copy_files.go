package file

import (
	"context"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// CopyFiles copies files, or the files of folders. One that exists at the destination is passed over, unless the
// entry is set to replace it.
type CopyFiles struct {
	Transfer
	Replace      bool `kettle:"overwrite_files"`     // replace files that exist
	DeleteSource bool `kettle:"remove_source_files"` // delete each source once it is copied
}

func init() { job.Register[CopyFiles]("COPY_FILES", "Copy files") }

// Run implements [job.Entry].
func (c *CopyFiles) Run(ctx context.Context, t *job.Turn) (bool, error) {
	k := newTally(ctx, t, Success{})
	each(k, c.lines(t), func(line TransferLine) error {
		l, err := c.load(ctx, t, line, c.DeleteSource)
		if err == nil {
			each(k, all(l.items), func(f found) error { return c.copy(ctx, t, f, l.folder.Join(f.name)) })
		}
		return err
	})
	return k.outcome()
}

func (c *CopyFiles) copy(ctx context.Context, t *job.Turn, source found, target files.Path) error {
	if source.isDir {
		return target.MkdirAll()
	}
	if target.Exists() && (!c.Replace || target.Same(source.path)) {
		t.Log.Detailedf("%s exists, and is left as it is", target)
		return nil
	}
	if err := target.Dir().MkdirAll(); err != nil {
		return err
	}
	if err := source.path.CopyTo(ctx, target); err != nil {
		return err
	}
	t.Log.Detailedf("Copied %s to %s", source.path, target)
	if c.AddToResult {
		t.AddFile(target, run.GeneralFile)
	}
	if c.DeleteSource && !source.linked {
		return source.path.Remove()
	}
	return nil
}
