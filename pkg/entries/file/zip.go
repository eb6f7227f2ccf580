package file

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/gooseneck/gooseneck/internal/archive"
	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/internal/outfile"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Zip packs a file, or the files of a folder, into a zip archive.
type Zip struct {
	Source      string `kettle:"sourcedirectory,vars"`          // file or folder
	Wildcard    string `kettle:"wildcard,vars"`                 // regular expression for whole names in the folder; empty takes all
	Exclude     string `kettle:"wildcardexclude,vars"`          // regular expression for names to leave out; with subfolders, for paths too
	Subfolders  bool   `kettle:"include_subfolders"`            // take the files of subfolders too
	Archive     string `kettle:"zipfilename,vars"`              // the archive
	MakeFolder  bool   `kettle:"createparentfolder"`            // make its folder where that is missing
	IfExists    int    `kettle:"ifzipfileexists" default:"-1"`  // if it exists: 0 takes a new name, 1 appends, 2 does nothing, 3 fails, else it is replaced
	Level       int    `kettle:"compressionrate" default:"1"`   // 0 none, 1 usual, 2 smallest, 3 fastest
	AddToResult bool   `kettle:"addfiletoresult"`               // add the archive to the result
	FromRows    bool   `kettle:"isfromprevious"`                // take source, wildcard, exclusion and archive from the result rows instead
	Depth       string `kettle:"stored_source_path_depth,vars"` // how many parts of its path a file that a row names keeps; 0 is all
	Stamp
	Afterwards
}

// The choices of Zip.IfExists.
const (
	zipUnique = iota
	zipAppend
	zipSkip
	zipFail
)

func init() { job.Register[Zip]("ZIP_FILE", "Zip file") }

// Check implements [job.Checker].
func (z *Zip) Check(t *job.Turn) error {
	warnOfWildcards(t, z.Wildcard, z.Exclude)
	return nil
}

type zipLine struct{ source, wildcard, exclude, archive string }

// zipper is one run of Zip. It gathers the lines that append to one archive, which is then written only once.
type zipper struct {
	*Zip
	turn    *job.Turn
	dispose func(files.Path) error

	archive files.Path // zero when nothing is gathered
	sources []archive.Source
	spent   []files.Path // the sources to dispose of
}

// Run implements [job.Entry].
func (z *Zip) Run(ctx context.Context, t *job.Turn) (bool, error) {
	dispose, err := z.disposer(ctx, t)
	if err != nil {
		return false, err
	}
	lines, stamp := all([]zipLine{{z.Source, z.Wildcard, z.Exclude, z.Archive}}), stamper{}
	if z.FromRows {
		lines = table(t, true, nil, func(c cells) zipLine { return zipLine{c.at(0), c.at(1), c.at(2), c.at(3)} }, "source")
	} else if stamp, err = z.stamper(true); err != nil {
		return false, err
	}
	p := zipper{Zip: z, turn: t, dispose: dispose}
	k := newTally(ctx, t, Success{Condition: ifNoErrors})
	each(k, lines, func(line zipLine) error {
		target, err := t.Path(line.archive)
		if err != nil {
			return fmt.Errorf("the archive for %s: %w", line.source, err)
		}
		if target = stamp.now(target); target != p.archive || z.IfExists != zipAppend {
			if err := p.write(ctx); err != nil {
				return err
			}
		}
		return p.gather(ctx, line, target)
	})
	if err := p.write(ctx); err != nil {
		return false, err
	}
	return k.outcome()
}

func (p *zipper) gather(ctx context.Context, line zipLine, target files.Path) error {
	source, err := existing(p.turn, line.source)
	if err == nil && (p.After == deleteAfter || p.After == moveAfter) {
		err = source.MayDelete()
	}
	if err == nil {
		err = outfile.NeedFolder(target.Dir(), p.MakeFolder)
	}
	if err != nil {
		return err
	}
	list, err := p.list(ctx, line, source, target)
	if target.Exists() {
		switch p.IfExists {
		case zipFail:
			return fmt.Errorf("%s exists already", target)
		case zipSkip:
			p.addToResult(target)
			return nil
		case zipUnique:
			if err == nil {
				target, err = uniqueName(target, "_"+uniqueArchived, true)
			}
		}
	}
	if err != nil {
		return err
	}
	p.archive = target
	for _, f := range list {
		p.sources = append(p.sources, archive.Source{Path: f.path, Name: f.name})
		if !f.linked {
			p.spent = append(p.spent, f.path)
		}
	}
	return nil
}

// list gives the files of a line, among which the archive itself never is.
func (p *zipper) list(ctx context.Context, line zipLine, source, target files.Path) ([]found, error) {
	if !source.IsDir() {
		if source.Same(target) {
			return nil, fmt.Errorf("%s cannot be packed into itself", source)
		}
		return []found{{path: source, name: p.storedName(source)}}, nil
	}
	wanted, err := filelist.NewFilter(line.wildcard, "")
	if err != nil {
		return nil, err
	}
	kept, err := filelist.NewFilter("", line.exclude)
	if err != nil {
		return nil, err
	}
	every, err := search{subfolders: p.Subfolders}.list(ctx, source)
	if err != nil {
		return nil, err
	}
	var list []found
	for _, f := range every {
		names := []string{f.path.Base()}
		if p.Subfolders {
			names = append(names, filepath.ToSlash(f.path.String()))
		}
		taken, err := wanted.Takes(names[0])
		if taken {
			taken, err = kept.Takes(names...)
		}
		if err != nil {
			return nil, err
		}
		if taken && !target.Same(f.path) {
			list = append(list, f)
		}
	}
	// As in Kettle, wildcards that leave nothing give an empty archive only without subfolders.
	if len(every) == 0 || p.Subfolders && len(list) == 0 {
		return nil, fmt.Errorf("the folder %s has no file to pack", source)
	}
	return list, nil
}

func (p *zipper) storedName(file files.Path) string {
	if !p.FromRows {
		return file.Base()
	}
	return archive.NameAtDepth(file, p.Depth)
}

// write makes the archive that has been gathered, and only then disposes of its sources.
func (p *zipper) write(ctx context.Context) error {
	target, sources, spent := p.archive, p.sources, p.spent
	if target.IsZero() {
		return nil
	}
	p.archive, p.sources, p.spent = files.Path{}, nil, nil
	options := archive.Options{Level: archive.Usual, Append: p.IfExists == zipAppend}
	if levels := []archive.Level{archive.Uncompressed, archive.Usual, archive.Smallest, archive.Fastest}; p.Level >= 0 && p.Level < len(levels) {
		options.Level = levels[p.Level]
	}
	if err := archive.Write(ctx, target, sources, options); err != nil {
		return err
	}
	p.turn.Log.Detailedf("Packed %d files into %s", len(sources), target)
	p.addToResult(target)
	for _, source := range spent {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if err := p.dispose(source); err != nil {
			return err
		}
	}
	return nil
}

func (p *zipper) addToResult(target files.Path) {
	if p.AddToResult {
		p.turn.AddFile(target, run.GeneralFile)
	}
}
