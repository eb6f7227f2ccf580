// Package filelist finds the files that a reading step names, and gives the fields that describe each file.
package filelist

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/files"
)

// Settings is the table of files of a reading step, which the XML holds as one list for each column. Embed it.
type Settings struct {
	Names      []string `kettle:"file>name,vars" inject:"FILENAME"`                     // file or folder
	Masks      []string `kettle:"file>filemask,vars" inject:"FILEMASK"`                 // regular expression for whole short names in the folder
	Excludes   []string `kettle:"file>exclude_filemask,vars" inject:"EXCLUDE_FILEMASK"` // regular expression for names to leave out
	Required   []bool   `kettle:"file>file_required" inject:"FILE_REQUIRED"`            // fail if the line gives no file
	Subfolders []bool   `kettle:"file>include_subfolders" inject:"INCLUDE_SUBFOLDERS"`  // look in subfolders too
}

// Line is one line of the table.
type Line struct {
	Name, Mask, Exclude  string
	Required, Subfolders bool
}

// Lines gives the lines that have a name.
func (s *Settings) Lines() []Line {
	var lines []Line
	for n, name := range s.Names {
		if strings.TrimSpace(name) != "" {
			lines = append(lines, Line{name, at(s.Masks, n), at(s.Excludes, n), at(s.Required, n), at(s.Subfolders, n)})
		}
	}
	return lines
}

// at allows for older files, which lack some of the lists.
func at[T any](list []T, n int) (item T) {
	if n < len(list) {
		item = list[n]
	}
	return item
}

// Kind says which entries of a folder are listed.
type Kind uint8

// The kinds of entry.
const (
	Files Kind = iota
	Folders
	FilesAndFolders
)

// Listing is what some lines name.
type Listing struct {
	Paths []files.Path
	// Missing and Unreadable have an error for each required line that gave nothing. As in Kettle, a folder with no
	// match counts as unreadable.
	Missing, Unreadable []Absent
	// Skipped has the lines that gave nothing and are not required.
	Skipped []Absent
}

// Absent says why a line gave no file.
type Absent struct {
	Path files.Path
	Err  error
}

// Err reports the required lines that gave nothing, or is nil.
func (l *Listing) Err() error {
	var causes []error
	for _, absent := range slices.Concat(l.Missing, l.Unreadable) {
		causes = append(causes, absent.Err)
	}
	return errors.Join(causes...)
}

// List finds what the lines name. As in Kettle, each folder puts all that was found so far in code-point order.
// Its error is for a bad name or mask, or a folder that cannot be listed: see [Listing.Err] for files that are absent.
func List(ctx context.Context, system files.System, kind Kind, lines ...Line) (Listing, error) {
	var l Listing
	for _, line := range lines {
		path, err := system.Resolve(line.Name)
		if err != nil {
			return l, err
		}
		switch info, err := path.Stat(); {
		case errors.Is(err, fs.ErrNotExist):
			l.note(&l.Missing, line, path, fmt.Errorf("%s does not exist", path))
		case err != nil:
			l.note(&l.Unreadable, line, path, err)
		case !info.IsDir():
			l.Paths = append(l.Paths, path) // even if it cannot be read, so that opening it tells the user
		default:
			if err := l.addFolder(ctx, path, kind, line); err != nil {
				return l, err
			}
		}
	}
	return l, nil
}

func (l *Listing) note(ifRequired *[]Absent, line Line, path files.Path, err error) {
	if line.Required {
		*ifRequired = append(*ifRequired, Absent{path, fmt.Errorf("a required file is missing: %w", err)})
	} else {
		l.Skipped = append(l.Skipped, Absent{path, err})
	}
}

func (l *Listing) addFolder(ctx context.Context, folder files.Path, kind Kind, line Line) error {
	wanted, err := NewFilter(line.Mask, line.Exclude)
	if err != nil {
		return err
	}
	before := len(l.Paths)
	for entry, err := range folder.Walk(line.Subfolders) {
		if kind == Folders && errors.Is(err, fs.ErrPermission) {
			continue // as Kettle does, so that a folder such as lost+found stops nothing
		}
		if err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		if kind == Files && entry.IsDir || kind == Folders && !entry.IsDir || entry.IsLink && !entry.Path.Exists() {
			continue
		}
		if ok, err := wanted.Takes(entry.Path.Base()); err != nil {
			return err
		} else if ok {
			l.Paths = append(l.Paths, entry.Path)
		}
	}
	if len(l.Paths) == before {
		l.note(&l.Unreadable, line, folder, line.noMatch(folder))
	}
	slices.SortStableFunc(l.Paths, func(a, b files.Path) int { return strings.Compare(a.String(), b.String()) })
	return nil
}

func (line Line) noMatch(folder files.Path) error {
	if line.Mask == "" {
		return fmt.Errorf("the folder %s has nothing to read", folder)
	}
	return fmt.Errorf("nothing in the folder %s matches %s", folder, line.Mask)
}

// Under gives path itself or, if it is a folder, all the files in it and its subfolders.
func Under(ctx context.Context, path files.Path) ([]files.Path, error) {
	return In(ctx, path, Line{Subfolders: true})
}

// In gives path itself or, if it is a folder, the files in it that a line with no name takes.
func In(ctx context.Context, path files.Path, line Line) ([]files.Path, error) {
	if !path.IsDir() {
		return []files.Path{path}, nil
	}
	var l Listing
	err := l.addFolder(ctx, path, Files, line)
	return l.Paths, err
}
