package file

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	"github.com/gooseneck/gooseneck/internal/archive"
	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Unzip unpacks a zip archive, or the archives of a folder. It makes all the folders of an archive, even those from
// which it takes no file.
type Unzip struct {
	Archive         string `kettle:"zipfilename,vars"`            // archive, or folder of archives
	ArchiveWildcard string `kettle:"wildcardSource,vars"`         // regular expression for the names or paths of archives in that folder
	FromRows        bool   `kettle:"isfromprevious"`              // take these two from the result rows instead
	Folder          string `kettle:"targetdirectory,vars"`        // where to unpack
	MakeFolder      bool   `kettle:"createfolder"`                // make that folder where it is missing
	OwnFolder       bool   `kettle:"rootzip"`                     // unpack into a subfolder named after the archive
	Wildcard        string `kettle:"wildcard,vars"`               // regular expression for the whole path of a member; empty takes all
	Exclude         string `kettle:"wildcardexclude,vars"`        // regular expression for the paths to leave out
	KeepTimes       bool   `kettle:"setOriginalModificationDate"` // give each file the time that it has in the archive
	StampOwnTime    bool   `kettle:"addOriginalTimestamp"`        // the date added to a name is that time, not the present
	AddToResult     bool   `kettle:"addfiletoresult"`             // add the unpacked files to the result

	IfExists string `kettle:"iffileexists" oneof:"SKIP,OVERWRITE,UNIQ,FAIL,OVERWRITE_DIFF_SIZE,OVERWRITE_EQUAL_SIZE,OVERWRITE_ZIP_BIG,OVERWRITE_ZIP_BIG_EQUAL,OVERWRITE_ZIP_BIG_SMALL,OVERWRITE_ZIP_BIG_SMALL_EQUAL" default:"SKIP"` // if a file exists; the last two replace it with a smaller one
	Stamp
	Afterwards
	Success
}

func init() { job.Register[Unzip]("UNZIP", "Unzip file") }

// Check implements [job.Checker].
func (u *Unzip) Check(t *job.Turn) error {
	warnOfWildcards(t, u.ArchiveWildcard)
	_, err := filelist.NewFilter(u.Wildcard, u.Exclude)
	return err
}

// unpacker is one run of Unzip.
type unpacker struct {
	*Unzip
	tally   *tally
	into    *archive.Folder
	wanted  filelist.Filter
	stamp   stamper
	dispose func(files.Path) error
}

// Run implements [job.Entry].
func (u *Unzip) Run(ctx context.Context, t *job.Turn) (bool, error) {
	lines := all([]SourceLine{{u.Archive, u.ArchiveWildcard}})
	if u.FromRows {
		if t.Previous.Rows.Len() == 0 {
			return false, errors.New("there are no result rows to name the archives")
		}
		lines = (&Sources{FromRows: true}).lines(t)
	}
	p := unpacker{Unzip: u, tally: newTally(ctx, t, u.Success)}
	if err := p.prepare(ctx, t); err != nil {
		return false, err
	}
	each(p.tally, lines, func(line SourceLine) error {
		source, err := t.Path(line.Name)
		if err == nil && (u.After == deleteAfter || u.After == moveAfter) {
			err = source.MayDelete()
		}
		if err != nil {
			return err
		}
		archives, err := search{wildcard: line.Wildcard, spell: files.Path.String}.list(ctx, source)
		each(p.tally, all(archives), p.unpack)
		return err
	})
	t.Result.Lines.Written = int64(p.tally.done)
	return p.tally.outcome()
}

func (p *unpacker) prepare(ctx context.Context, t *job.Turn) error {
	folder, err := targetFolder(t, p.Folder, p.MakeFolder)
	if err != nil {
		return err
	}
	if p.into, err = archive.In(folder); err != nil {
		return err
	}
	if p.dispose, err = p.disposer(ctx, t); err != nil {
		return err
	}
	if p.wanted, err = filelist.NewFilter(p.Wildcard, p.Exclude); err != nil {
		return err
	}
	if p.stamp, err = p.stamper(true); err != nil || p.FromRows {
		return err
	}
	_, err = existing(t, p.Archive) // false under every success condition
	return err
}

func (p *unpacker) unpack(source found) error {
	r, err := archive.Open(source.path)
	if err != nil {
		return err
	}
	top, errorsBefore := ".", p.tally.errors
	if p.OwnFolder {
		top = withoutExtension(source.path.Base())
	}
	if _, err = p.into.Subfolder(top); err == nil {
		url := "zip:" + source.path.URL() + "!/" // Kettle matches wildcards with a member's URL
		each(p.tally, all(r.Members), func(member archive.Member) error {
			if err := p.extract(r, member, source.path, top, url); err != nil {
				return fmt.Errorf("%s: %w", source.name, err)
			}
			return nil
		})
	}
	// An archive of which anything failed may hold the only copy, and stays.
	if err = cmp.Or(err, r.Close(), context.Cause(p.tally.ctx)); err != nil || p.tally.errors > errorsBefore {
		return err
	}
	return p.tally.count(p.dispose(source.path))
}

func (p *unpacker) extract(r *archive.Reader, member archive.Member, source files.Path, top, url string) error {
	name, at := path.Join(top, member.Name), time.Now()
	if member.IsDir {
		_, err := p.into.Subfolder(name)
		return err
	}
	if p.StampOwnTime {
		at = member.Modified
	}
	if taken, err := p.wanted.Takes(member.Name, url+member.Name); !taken {
		_, folderErr := p.into.Subfolder(path.Dir(name))
		return cmp.Or(err, folderErr)
	}
	target, err := p.into.File(p.stamp.name(name, at))
	if err != nil {
		return err
	}
	if oldSize, err := sizeOf(target); err == nil {
		if target, err = p.instead(target, cmp.Compare(member.Size, oldSize)); err != nil || target.IsZero() {
			return err
		}
		if target.Same(source) {
			return fmt.Errorf("its member %s would replace the archive itself", member.Name)
		}
	}
	if err := r.Extract(p.tally.ctx, member, target); err != nil {
		return err
	}
	if p.AddToResult {
		p.tally.turn.AddFile(target, run.GeneralFile)
	}
	if p.KeepTimes {
		return target.SetModTime(member.Modified)
	}
	return nil
}

// instead gives the path to write when target exists, or the zero Path for none. order compares the member's size
// with the file's.
func (p *unpacker) instead(target files.Path, order int) (files.Path, error) {
	switch p.IfExists {
	case "FAIL":
		return target, fmt.Errorf("%s exists already", target)
	case "UNIQ":
		return uniqueName(target, uniqueArchived, true)
	}
	replace := map[string]bool{
		"OVERWRITE": true, "OVERWRITE_DIFF_SIZE": order != 0, "OVERWRITE_EQUAL_SIZE": order == 0,
		"OVERWRITE_ZIP_BIG": order > 0, "OVERWRITE_ZIP_BIG_EQUAL": order >= 0,
		"OVERWRITE_ZIP_BIG_SMALL": order < 0, "OVERWRITE_ZIP_BIG_SMALL_EQUAL": order <= 0,
	}
	if replace[p.IfExists] {
		return target, nil
	}
	return files.Path{}, nil
}
