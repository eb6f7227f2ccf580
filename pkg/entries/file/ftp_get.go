package file

import (
	"context"
	"errors"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/outfile"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// FTPGet fetches the files of a folder from an FTP server.
type FTPGet struct {
	FTPServer
	FTPMode
	Source   string `kettle:"ftpdirectory|FTPSdirectory,vars"`                                                                          // folder on the server
	Wildcard string `kettle:"wildcard,vars"`                                                                                            // regular expression for whole names; empty takes all
	Target   string `kettle:"targetdirectory,vars"`                                                                                     // folder that the files go to
	OnlyNew  bool   `kettle:"only_new"`                                                                                                 // replace no file there
	IfExists string `kettle:"ifFileExists" oneof:"ifFileExistsSkip,ifFileExistsCreateUniq,ifFileExistsFail" default:"ifFileExistsSkip"` // what to do instead
	Stamp
	BeforeExtension bool   `kettle:"AddDateBeforeExtension"`  // put the date before the extension
	AddToResult     bool   `kettle:"isaddresult" default:"Y"` // add the new files to the result
	Remove          bool   `kettle:"remove"`                  // delete each file from the server once it is here
	Move            bool   `kettle:"movefiles"`               // or else move it on the server
	MoveTo          string `kettle:"movetodirectory,vars"`    // folder to move it to, from the one that it is in
	MakeMoveTo      bool   `kettle:"createmovefolder"`        // make that folder where it is missing
	Success
}

func init() { job.Register[FTPGet]("FTP", "Get a file with FTP") }

// Run implements [job.Entry].
func (g *FTPGet) Run(ctx context.Context, t *job.Turn) (bool, error) {
	stamp, err := g.stamper(g.BeforeExtension)
	if err != nil {
		return false, err
	}
	into, err := targetFolder(t, g.Target, false)
	if err != nil {
		return false, err
	}
	folder, err := g.folder(ctx, t, g.FTPMode, g.Source)
	if err != nil {
		return false, err
	}
	sources, err := filesIn(ctx, folder, g.Wildcard)
	if err != nil {
		return false, err
	}
	dispose, err := g.disposer(ctx, folder)
	if err != nil {
		return false, err
	}
	k := newTally(ctx, t, g.Success)
	each(k, all(sources), func(source files.Path) error {
		target, err := g.place(stamp.now(into.Join(source.Base())))
		if err != nil || target.IsZero() {
			return err
		}
		if err := k.count(carry(ctx, t, source, target)); err != nil || target.Same(source) {
			return err
		}
		if g.AddToResult {
			t.AddFile(target, run.GeneralFile)
		}
		return dispose(source)
	})
	t.Result.FilesRetrieved = int64(k.done)
	return k.outcome()
}

// place gives the name that a file gets, or the zero Path if it is not wanted.
func (g *FTPGet) place(target files.Path) (files.Path, error) {
	switch {
	case !g.OnlyNew || !target.Exists():
		return target, nil
	case g.IfExists == "ifFileExistsCreateUniq":
		return uniqueName(target, uniqueArchived, true)
	case g.IfExists == "ifFileExistsFail":
		return target, fmt.Errorf("%s exists already", target)
	}
	return files.Path{}, nil
}

// disposer gives the function that deals with a file of the server's folder once it is here.
func (g *FTPGet) disposer(ctx context.Context, folder files.Path) (func(files.Path) error, error) {
	switch {
	case g.Remove:
		return files.Path.Remove, nil
	case !g.Move:
		return func(files.Path) error { return nil }, nil
	case isBlank(g.MoveTo):
		return nil, errors.New("the name of the folder to move files to is empty")
	}
	done := folder.Within(g.MoveTo)
	return func(source files.Path) error { return source.Rename(ctx, done.Join(source.Base())) }, outfile.NeedFolder(done, g.MakeMoveTo)
}
