package file

import (
	"context"

	"github.com/gooseneck/gooseneck/internal/remote/sftp"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// SFTPGet fetches the files of a folder from an SFTP server.
type SFTPGet struct {
	sftp.Server
	Source      string `kettle:"sftpdirectory,vars"`      // folder on the server
	Wildcard    string `kettle:"wildcard,vars"`           // regular expression for whole names; empty takes all
	FromRows    bool   `kettle:"copyprevious"`            // take the names from the result rows instead
	Target      string `kettle:"targetdirectory,vars"`    // folder that the files go to
	MakeTarget  bool   `kettle:"createtargetfolder"`      // make that folder where it is missing
	Remove      bool   `kettle:"remove"`                  // delete each file from the server once it is here
	AddToResult bool   `kettle:"isaddresult" default:"Y"` // add the new files to the result
}

func init() { job.Register[SFTPGet]("SFTP", "Get a file with SFTP") }

// Run implements [job.Entry].
func (g *SFTPGet) Run(ctx context.Context, t *job.Turn) (bool, error) {
	if g.FromRows && t.Previous.Rows.Len() == 0 {
		return true, nil
	}
	into, err := targetFolder(t, g.Target, g.MakeTarget)
	if err != nil {
		return false, err
	}
	folder, err := g.Folder(ctx, &t.Call, g.Source)
	if err != nil {
		return false, err
	}
	sources, err := chosenIn(ctx, t, folder, g.Wildcard, g.FromRows)
	if err != nil {
		return false, err
	}
	k := newTally(ctx, t, Success{Condition: ifNoErrors})
	each(k, all(sources), func(source files.Path) error {
		target := into.Join(source.Base())
		if err := k.count(carry(ctx, t, source, target)); err != nil {
			return err
		}
		if g.AddToResult {
			t.AddFile(target, run.GeneralFile)
		}
		if g.Remove && !target.Same(source) {
			return source.Remove()
		}
		return nil
	})
	t.Result.FilesRetrieved = int64(k.done)
	return k.outcome()
}
