package file

import (
	"context"
	"errors"
	"io/fs"

	"github.com/gooseneck/gooseneck/internal/outfile"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// FTPPut sends the files of a folder to an FTP server.
type FTPPut struct {
	FTPServer
	FTPMode
	Source   string `kettle:"localDirectory,vars"`  // folder with the files
	Wildcard string `kettle:"wildcard,vars"`        // regular expression for whole names; empty takes all
	Target   string `kettle:"remoteDirectory,vars"` // folder on the server
	OnlyNew  bool   `kettle:"only_new"`             // pass over a file that the server has
	Remove   bool   `kettle:"remove"`               // delete each file once it is sent
}

func init() { job.Register[FTPPut]("FTP_PUT", "Put a file with FTP") }

// Run implements [job.Entry].
func (p *FTPPut) Run(ctx context.Context, t *job.Turn) (bool, error) {
	_, ok, err := p.send(ctx, t)
	return ok, err
}

func (p *FTPPut) send(ctx context.Context, t *job.Turn) (sent int64, ok bool, err error) {
	into, err := p.folder(ctx, t, p.FTPMode, p.Target)
	if err == nil {
		err = outfile.NeedFolder(into, false)
	}
	if err != nil {
		return 0, false, err
	}
	folder, err := t.Path(p.Source)
	if err != nil {
		return 0, false, err
	}
	sources, err := filesIn(ctx, folder, p.Wildcard)
	if errors.Is(err, fs.ErrNotExist) { // no failure in Kettle
		t.Log.Warnf("nothing is sent: %v", missing(folder))
	} else if err != nil {
		return 0, false, err
	}
	k := newTally(ctx, t, Success{Condition: ifNoErrors})
	each(k, all(sources), func(source files.Path) error {
		target := into.Join(source.Base())
		if p.OnlyNew {
			if _, err := target.Stat(); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		if err := k.count(carry(ctx, t, source, target)); err != nil || !p.Remove || target.Same(source) {
			return err
		}
		return source.Remove()
	})
	ok, err = k.outcome()
	return int64(k.done), ok, err
}
