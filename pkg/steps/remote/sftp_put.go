package remote

import (
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/outfile"
	"github.com/gooseneck/gooseneck/internal/perrow"
	"github.com/gooseneck/gooseneck/internal/remote/sftp"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// SFTPPut sends a file, or the value of a field, to an SFTP server for each row, and passes the row on.
type SFTPPut struct {
	sftp.Server
	SourceField string `kettle:"sourceFileFieldName,vars"`                                   // field with the file
	IsContent   bool   `kettle:"inputIsStream"`                                              // that field holds the content itself
	NameField   string `kettle:"remoteFilenameFieldName,vars"`                               // field with the name that such content gets
	FolderField string `kettle:"remoteDirectoryFieldName,vars"`                              // field with the folder on the server
	MakeFolder  bool   `kettle:"createRemoteFolder"`                                         // make that folder where it is missing
	After       string `kettle:"aftersftpput" oneof:"nothing,delete,move" default:"nothing"` // what becomes of a file that is sent
	Remove      bool   `kettle:"remove"`                                                     // an older way to say delete
	MoveToField string `kettle:"destinationfolderFieldName,vars"`                            // field with the folder to move it to
	MakeMoveTo  bool   `kettle:"createdestinationfolder"`                                    // make that folder where it is missing
	AddToResult bool   `kettle:"addFilenameResut"`                                           // add the files that stay to the result
}

func init() { trans.Register[SFTPPut]("SFTPPut", "SFTP put") }

// Plan implements [trans.Step].
func (s *SFTPPut) Plan(p *trans.Planner) (engine.Operator, error) {
	p.Writes()
	step := perrow.New(p, "SFTPPUT001")
	source, folderName := step.Required("source", s.SourceField), step.Required("remote folder", s.FolderField)
	name, moveTo := perrow.Constant(""), perrow.Constant("")
	if s.IsContent {
		name = step.Required("remote file name", s.NameField)
	} else if s.After == "move" {
		moveTo = step.Required("folder to move the file to", s.MoveToField)
	}
	login, err := s.Login(&p.Call)
	p.Fail(trans.Doubtful(err))

	return step.Operator(func(ctx context.Context, r perrow.Row) ([]row.Value, error) {
		if source(r) == "" {
			return nil, fmt.Errorf("the field %q is empty", s.SourceField)
		}
		folder, err := login.Folder(ctx, p.Env.Files.Mounts, folderName(r))
		if err == nil {
			err = outfile.NeedFolder(folder, s.MakeFolder)
		}
		switch {
		case err != nil:
			return nil, err
		case s.IsContent:
			return nil, sendContent(folder, name(r), source(r))
		}
		return nil, s.sendFile(ctx, p, folder, source(r), moveTo(r))
	}), nil
}

func sendContent(folder files.Path, name, content string) error {
	target := folder.Join(name)
	if _, inside := target.Rel(folder); !inside || target == folder {
		return fmt.Errorf("%s is not the name of a file in %s", row.Quote(name), folder)
	}
	return target.WriteAll(files.WriteOptions{}, []byte(content))
}

func (s *SFTPPut) sendFile(ctx context.Context, p *trans.Planner, folder files.Path, name, moveTo string) error {
	source, err := p.Env.Files.Resolve(name)
	if err != nil {
		return err
	}
	var sent files.Path
	if s.After == "move" {
		if sent, err = p.Env.Files.Resolve(moveTo); err == nil {
			err = outfile.NeedFolder(sent, s.MakeMoveTo)
		}
		if err != nil {
			return fmt.Errorf("the folder to move %s to: %w", source, err)
		}
	}
	target := folder.Join(source.Base())
	switch err := source.CopyTo(ctx, target); {
	case err != nil || target.Same(source):
		return err
	case s.After == "move":
		return source.Rename(ctx, sent.Join(source.Base()))
	case s.After == "delete" || s.Remove:
		return source.Remove()
	case s.AddToResult:
		p.AddResultFile(source, run.GeneralFile, "File was sent by an SFTP put step")
	}
	return nil
}
