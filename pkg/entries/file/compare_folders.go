package file

import (
	"context"
	"errors"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// CompareFolders is true if two folders hold the same names, or if two files have the same bytes.
type CompareFolders struct {
	Pair
	Subfolders bool   `kettle:"include_subfolders"`                                                    // compare what subfolders hold too
	Only       string `kettle:"compareonly" oneof:"all,only_files,only_folders,specify" default:"all"` // what is compared; specify takes what matches the wildcard
	Wildcard   string `kettle:"wildcard,vars"`                                                         // regular expression for whole names
	Sizes      bool   `kettle:"compare_filesize"`                                                      // files must have the same size
	Contents   bool   `kettle:"compare_filecontent"`                                                   // files must have the same bytes
}

func init() { job.Register[CompareFolders]("FOLDERS_COMPARE", "Compare folders") }

// Run implements [job.Entry].
func (c *CompareFolders) Run(ctx context.Context, t *job.Turn) (bool, error) {
	first, second, err := c.paths(t)
	if err != nil || first.IsDir() != second.IsDir() {
		return false, err
	}
	buffers := new(comparer)
	if !first.IsDir() {
		return buffers.sameContent(ctx, first, second)
	}
	as, err := c.list(ctx, first)
	if err != nil {
		return false, err
	}
	bs, err := c.list(ctx, second)
	if err != nil || len(as) != len(bs) {
		return false, err
	}
	for n, a := range as { // both lists are in the order of their names
		if same, err := c.same(ctx, buffers, a, bs[n]); !same || err != nil {
			t.Log.Detailedf("%s differs from %s", a.path, bs[n].path)
			return false, err
		}
	}
	return true, nil
}

func (c *CompareFolders) list(ctx context.Context, folder files.Path) ([]found, error) {
	s := search{subfolders: c.Subfolders, folders: c.Only != "only_files"}
	if c.Only == "specify" {
		s.wildcard = c.Wildcard
	}
	list, err := s.list(ctx, folder)
	return slices.DeleteFunc(list, func(f found) bool { return c.Only == "only_folders" && !f.isDir }), err
}

func (c *CompareFolders) same(ctx context.Context, buffers *comparer, a, b found) (bool, error) {
	switch {
	case a.name != b.name || a.isDir != b.isDir:
		return false, nil
	case a.isDir || !c.Contents && !c.Sizes:
		return true, nil
	case c.Contents:
		return buffers.sameContent(ctx, a.path, b.path)
	}
	sizeA, errA := sizeOf(a.path)
	sizeB, errB := sizeOf(b.path)
	return sizeA == sizeB, errors.Join(errA, errB, context.Cause(ctx))
}

func sizeOf(path files.Path) (int64, error) {
	info, err := path.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}
