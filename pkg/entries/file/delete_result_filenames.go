package file

import (
	"context"
	"slices"

	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// DeleteResultFilenames takes files out of the result, and leaves them on disk. With wildcards it only takes out
// files that exist.
type DeleteResultFilenames struct {
	ResultChoice
}

// ResultChoice is the settings that choose among the files of the result.
type ResultChoice struct {
	UseWildcards bool   `kettle:"specify_wildcard"`     // take only the files that the wildcards choose
	Wildcard     string `kettle:"wildcard,vars"`        // regular expression for whole names; empty takes all
	Exclude      string `kettle:"wildcardexclude,vars"` // regular expression for names to leave

	_ string `kettle:"foldername,inert"`
}

// Check implements [job.Checker].
func (c *ResultChoice) Check(*job.Turn) error {
	_, err := c.filter()
	return err
}

func (c *ResultChoice) filter() (filelist.Filter, error) {
	if !c.UseWildcards {
		return filelist.Filter{}, nil
	}
	return filelist.NewFilter(c.Wildcard, c.Exclude)
}

func init() {
	job.Register[DeleteResultFilenames]("DELETE_RESULT_FILENAMES", "Delete filenames from result")
}

// Run implements [job.Entry].
func (d *DeleteResultFilenames) Run(ctx context.Context, t *job.Turn) (bool, error) {
	wanted, err := d.filter()
	if err != nil {
		return false, err
	}
	k, gone := newTally(ctx, t, Success{}), map[files.Path]bool{}
	each(k, all(t.Result.Files.All()), func(file run.File) error {
		taken, err := wanted.Takes(file.Path.Base())
		gone[file.Path] = taken && (!d.UseWildcards || file.Path.Exists())
		return err
	})
	dropFromResult(t, gone)
	return k.outcome()
}

func dropFromResult(t *job.Turn, gone map[files.Path]bool) {
	kept := slices.DeleteFunc(t.Result.Files.All(), func(file run.File) bool { return gone[file.Path] })
	t.Result.Files = run.FileSet{}.With(kept...)
}
