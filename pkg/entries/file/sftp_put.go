package file

import (
	"context"
	"errors"
	"slices"

	"github.com/gooseneck/gooseneck/internal/outfile"
	"github.com/gooseneck/gooseneck/internal/remote/sftp"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// SFTPPut sends files to a folder of an SFTP server.
type SFTPPut struct {
	sftp.Server
	Source      string `kettle:"localdirectory,vars"`                                        // folder with the files
	Wildcard    string `kettle:"wildcard,vars"`                                              // regular expression for whole names; empty takes all
	FromRows    bool   `kettle:"copyprevious"`                                               // send the files that the result rows name instead
	FromResult  bool   `kettle:"copypreviousfiles"`                                          // send the files of the result instead
	AllowNone   bool   `kettle:"successWhenNoFile"`                                          // it is no error if there is no file
	Target      string `kettle:"sftpdirectory,vars"`                                         // folder on the server
	MakeTarget  bool   `kettle:"createRemoteFolder"`                                         // make that folder where it is missing
	After       string `kettle:"aftersftpput" oneof:"nothing,delete,move" default:"nothing"` // what becomes of a file that is sent
	Remove      bool   `kettle:"remove"`                                                     // an older way to say delete
	MoveTo      string `kettle:"destinationfolder,vars"`                                     // folder to move it to
	MakeMoveTo  bool   `kettle:"createdestinationfolder"`                                    // make that folder where it is missing
	AddToResult bool   `kettle:"addFilenameResut"`                                           // add the files that stay to the result
}

func init() { job.Register[SFTPPut]("SFTPPUT", "Put a file with SFTP") }

// Run implements [job.Entry].
func (p *SFTPPut) Run(ctx context.Context, t *job.Turn) (bool, error) {
	if p.FromRows && t.Previous.Rows.Len() == 0 || p.FromResult && len(t.Previous.Files.All()) == 0 {
		return true, nil
	}
	after := Afterwards{MoveTo: p.MoveTo, MakeMoveTo: p.MakeMoveTo}
	if p.After == "move" {
		after.After = moveAfter
	} else if p.After == "delete" || p.Remove {
		after.After = deleteAfter
	}
	dispose, err := after.disposer(ctx, t)
	if err != nil {
		return false, err
	}
	into, err := p.Folder(ctx, &t.Call, p.Target)
	if err == nil {
		err = outfile.NeedFolder(into, p.MakeTarget)
	}
	if err != nil {
		return false, err
	}
	sources, err := p.sources(ctx, t)
	if err != nil {
		return false, err
	}
	k := newTally(ctx, t, Success{Condition: ifNoErrors})
	each(k, all(sources), func(source files.Path) error {
		target := into.Join(source.Base())
		if err := carry(ctx, t, source, target); err != nil || target.Same(source) {
			return err
		}
		if p.AddToResult && after.After == 0 {
			t.AddFile(source, run.GeneralFile)
		}
		return dispose(source)
	})
	return k.outcome()
}

func (p *SFTPPut) sources(ctx context.Context, t *job.Turn) ([]files.Path, error) {
	if p.FromRows || p.FromResult {
		sources, err := p.named(t)
		if err != nil {
			return nil, err
		}
		return sources, p.needSome(sources)
	}
	folder, err := t.Path(p.Source)
	if err != nil {
		return nil, err
	}
	sources, err := filesIn(ctx, folder, p.Wildcard)
	if err != nil || len(sources) > 0 {
		return sources, err
	}
	others, err := filesIn(ctx, folder, "") // as in Kettle, files that the wildcard leaves out count
	if err != nil {
		return nil, err
	}
	return nil, p.needSome(others)
}

func (p *SFTPPut) needSome(sources []files.Path) error {
	if len(sources) == 0 && !p.AllowNone {
		return errors.New("there is no file to send")
	}
	return nil
}

// named gives the files that the result names. As in Kettle, a missing one is logged and passed over.
func (p *SFTPPut) named(t *job.Turn) (sources []files.Path, err error) {
	if p.FromRows {
		names, err := namesInRows(t)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			source, err := t.Path(name)
			if err != nil {
				return nil, err
			}
			sources = append(sources, source)
		}
	}
	if p.FromResult {
		for _, file := range t.Previous.Files.All() {
			sources = append(sources, file.Path)
		}
	}
	return slices.DeleteFunc(sources, func(source files.Path) bool {
		gone := !source.Exists()
		if gone {
			t.Log.Errorf("%v", missing(source))
		}
		return gone
	}), nil
}
