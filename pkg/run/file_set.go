package run

import (
	"slices"
	"time"

	"github.com/gooseneck/gooseneck/pkg/files"
)

// File is a file that a step or entry added to the result.
type File struct {
	Path    files.Path
	Type    FileType
	Origin  string // the step or entry
	Parent  string // its transformation or job
	Comment string
	Added   time.Time
}

// FileSet is the files of a result, each path once. It never changes, and a set made from it shares its memory, so
// that adding a file takes the same time however many there are. The zero value is empty.
type FileSet struct{ last *addition }

// addition is one link of a set's history. A path that was added again is only weeded out when the set is read.
type addition struct {
	before *addition
	files  []File
	total  int // files in this link and those before it
	weeded int // files in the first link
}

// With gives the set with more files, each in place of an earlier one of the same path.
func (s FileSet) With(more ...File) FileSet {
	switch {
	case len(more) == 0:
		return s
	case s.last == nil:
		return FileSet{&addition{files: slices.Clone(more), total: len(more), weeded: len(more)}}
	}
	next := FileSet{&addition{s.last, slices.Clone(more), s.last.total + len(more), s.last.weeded}}
	if next.last.total > 2*next.last.weeded+32 { // or a loop that adds the same file would grow without end
		return FileSet{}.With(next.All()...)
	}
	return next
}

// Union gives the files of both sets. It is quick when other was made by adding to s.
func (s FileSet) Union(other FileSet) FileSet {
	if s.last == nil {
		return other
	}
	for a := other.last; a != nil && a.total >= s.last.total; a = a.before {
		if a == s.last {
			return other
		}
	}
	return s.With(other.All()...)
}

// Since gives what [FileSet.With] added to base to make s. It gives false if s was not made so, as far as it can tell.
func (s FileSet) Since(base FileSet) (added []File, ok bool) {
	var history [][]File
	for a := s.last; a != base.last; a = a.before {
		if a == nil {
			return nil, false
		}
		history = append(history, a.files)
	}
	slices.Reverse(history)
	return slices.Concat(history...), true
}

// All lists the files in the order in which their paths were first added. The slice is the caller's own.
func (s FileSet) All() []File {
	var history []*addition
	for a := s.last; a != nil; a = a.before {
		history = append(history, a)
	}
	var all []File
	position := map[files.Path]int{}
	for _, a := range slices.Backward(history) {
		for _, file := range a.files {
			if n, known := position[file.Path]; known {
				all[n] = file
			} else {
				position[file.Path], all = len(all), append(all, file)
			}
		}
	}
	return all
}
