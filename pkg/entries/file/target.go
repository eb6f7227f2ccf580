package file

import (
	"context"
	"errors"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/internal/outfile"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// Stamp is the settings that put the date and time into the name of a target.
type Stamp struct {
	AddDate bool   `kettle:"add_date|adddate"` // add _yyyyMMdd to the name
	AddTime bool   `kettle:"add_time|addtime"` // add _HHmmssSSS to the name
	UseMask bool   `kettle:"SpecifyFormat"`    // add the time under the mask instead
	Mask    string `kettle:"date_time_format"` // date mask
}

// stamper adds a time to names. The zero value leaves them as they are.
type stamper struct {
	layout          *mask.Date
	beforeExtension bool
}

func (s Stamp) stamper(beforeExtension bool) (stamper, error) {
	if s.UseMask && s.Mask != "" {
		return newStamper(s.Mask, beforeExtension)
	}
	pattern := ""
	if s.AddDate {
		pattern = "_yyyyMMdd"
	}
	if s.AddTime {
		pattern += "_HHmmssSSS"
	}
	return newStamper(pattern, beforeExtension)
}

func newStamper(pattern string, beforeExtension bool) (stamper, error) {
	if pattern == "" {
		return stamper{}, nil
	}
	layout, err := mask.CompileDate(pattern, mask.DateOptions{})
	return stamper{layout, beforeExtension}, err
}

// name stamps a name, whose parts have "/" between them.
func (s stamper) name(name string, at time.Time) string {
	if s.layout == nil {
		return name
	}
	return s.insert(name, string(s.layout.Append(nil, at.UnixMilli(), 0)))
}

func (s stamper) insert(name, text string) string {
	if !s.beforeExtension {
		return name + text
	}
	return withoutExtension(name) + text + path.Ext(name)
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// now stamps the last part of a path with the present time.
func (s stamper) now(target files.Path) files.Path {
	if s.layout == nil {
		return target
	}
	return target.Dir().Join(s.name(target.Base(), time.Now()))
}

// The masks of Kettle's unique names.
const (
	uniqueMoved    = "ddMMyyyy_HHmmssSSS"
	uniqueArchived = "yyyyddMM_hhmmssSSS"
)

// uniqueName gives a path that nothing has yet, by adding the time and, if that is not enough, a number.
func uniqueName(taken files.Path, pattern string, beforeExtension bool) (files.Path, error) {
	s, err := newStamper(pattern, beforeExtension)
	if err != nil {
		return taken, err
	}
	stamped := s.now(taken)
	free := stamped
	for n := 2; free.Exists() || free.IsLink(); n++ {
		free = stamped.Dir().Join(s.insert(stamped.Base(), "_"+strconv.Itoa(n)))
	}
	return free, nil
}

// targetFolder resolves the name of a folder that files go to, and makes it if that is allowed.
func targetFolder(t *job.Turn, name string, create bool) (files.Path, error) {
	if isBlank(name) {
		return files.Path{}, errors.New("the name of the target folder is empty")
	}
	folder, err := t.Path(name)
	if err != nil {
		return folder, err
	}
	return folder, outfile.NeedFolder(folder, create)
}

// Afterwards is the settings that say what becomes of a source once it is packed or unpacked.
type Afterwards struct {
	After      int    `kettle:"afterzip|afterunzip"`                            // 1 deletes the source, 2 moves it, else it stays
	MoveTo     string `kettle:"movetodirectory,vars"`                           // folder to move it to
	MakeMoveTo bool   `kettle:"createMoveToDirectory|create_move_to_directory"` // make that folder where it is missing
}

const (
	deleteAfter = 1
	moveAfter   = 2
)

// disposer gives the function that deals with a source.
func (a Afterwards) disposer(ctx context.Context, t *job.Turn) (func(files.Path) error, error) {
	switch a.After {
	case deleteAfter:
		return files.Path.Remove, nil
	case moveAfter:
		folder, err := targetFolder(t, a.MoveTo, a.MakeMoveTo)
		return func(source files.Path) error { return source.Rename(ctx, folder.Join(source.Base())) }, err
	}
	return func(files.Path) error { return nil }, nil
}
