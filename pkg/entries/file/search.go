package file

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"

	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// warnOfWildcards only warns, because a wildcard beside the name of a file is never used.
func warnOfWildcards(t *job.Turn, wildcards ...string) {
	for _, wildcard := range wildcards {
		if t.Checking() {
			_, err := filelist.NewFilter(wildcard, "")
			t.Warn(err)
		}
	}
}

// search says what is wanted from a folder.
type search struct {
	wildcard   string
	subfolders bool
	folders    bool                    // give folders as well as files
	spell      func(files.Path) string // a longer name that the wildcard may match instead of the short one
	except     files.Path              // a subfolder to leave out
}

// found is a file or folder that a search gave.
type found struct {
	path  files.Path
	name  string // relative to the folder that was searched
	isDir bool
	// linked is true of a link to a folder and of all behind it. That belongs elsewhere, and is never deleted or moved.
	linked bool
}

// in gives path itself if it is a file, and else what the search finds in it.
func (s search) in(ctx context.Context, path files.Path) iter.Seq2[found, error] {
	return func(yield func(found, error) bool) {
		info, err := path.Stat()
		switch {
		case errors.Is(err, fs.ErrNotExist):
			yield(found{}, missing(path))
		case err != nil:
			yield(found{}, err)
		case !info.IsDir():
			yield(found{path: path, name: path.Base()}, nil)
		default:
			s.walk(ctx, path, yield)
		}
	}
}

func (s search) walk(ctx context.Context, folder files.Path, yield func(found, error) bool) {
	wanted, err := filelist.NewFilter(s.wildcard, "")
	if err != nil {
		yield(found{}, err)
		return
	}
	const none = math.MaxInt
	linkDepth, exceptDepth := none, none // of the link, and of the subfolder left out, that the walk is in
	for entry, err := range folder.Walk(s.subfolders) {
		if ctx.Err() != nil {
			yield(found{}, context.Cause(ctx))
			return
		}
		if err == nil && entry.Depth <= linkDepth {
			if linkDepth = none; entry.IsLink && entry.IsDir {
				linkDepth = entry.Depth
			}
		}
		if err == nil && entry.Depth <= exceptDepth {
			if exceptDepth = none; entry.IsDir && !s.except.IsZero() && entry.Path.Same(s.except) {
				exceptDepth = entry.Depth
			}
		}
		taken := exceptDepth == none
		if taken && err == nil {
			taken, err = s.takes(entry, wanted)
		}
		if !taken && (err == nil || exceptDepth != none) {
			continue
		}
		name, _ := entry.Path.Rel(folder)
		if !yield(found{entry.Path, name, entry.IsDir, linkDepth != none}, err) {
			return
		}
	}
}

func (s search) takes(entry files.Entry, wanted filelist.Filter) (bool, error) {
	switch {
	case entry.IsDir && !s.folders, entry.IsLink && !entry.Path.Exists():
		return false, nil
	case s.spell != nil:
		return wanted.Takes(entry.Path.Base(), s.spell(entry.Path))
	}
	return wanted.Takes(entry.Path.Base())
}

// list gives all that the search finds, for an entry that must not meet the files it makes itself.
func (s search) list(ctx context.Context, path files.Path) ([]found, error) {
	var list []found
	for f, err := range s.in(ctx, path) {
		if err != nil {
			return nil, err
		}
		list = append(list, f)
	}
	return list, nil
}

func missing(path files.Path) error { return fmt.Errorf("%s does not exist", path) }

// existing resolves the name of a file or folder that must be there.
func existing(t *job.Turn, name string) (files.Path, error) {
	path, err := t.Path(name)
	if err == nil {
		if _, err = path.Stat(); errors.Is(err, fs.ErrNotExist) {
			err = missing(path)
		}
	}
	return path, err
}

// deletable resolves the name of what is to be deleted or emptied, and refuses what an empty or unset variable leaves.
func deletable(t *job.Turn, name string) (files.Path, error) {
	if isBlank(name) {
		return files.Path{}, errors.New("the name to delete is empty: is a variable empty?")
	}
	path, err := t.Path(name)
	if err != nil {
		return path, err
	}
	return path, path.MayDelete()
}
