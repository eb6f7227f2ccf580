package file

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/gooseneck/gooseneck/internal/outfile"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// Transfer is the settings that Copy files and Move files share.
type Transfer struct {
	Lines        []TransferLine `kettle:"fields>field"`                          // what goes where
	FromRows     bool           `kettle:"arg_from_previous"`                     // take source, destination and wildcard from the result rows instead
	Subfolders   bool           `kettle:"include_subfolders"`                    // take the files of subfolders too
	EmptyFolders bool           `kettle:"copy_empty_folders|move_empty_folders"` // with subfolders and no wildcard, take empty folders too
	ToFile       bool           `kettle:"destination_is_a_file"`                 // the destination names a file, not a folder
	MakeFolder   bool           `kettle:"create_destination_folder"`             // make the destination's folder where it is missing
	AddToResult  bool           `kettle:"add_result_filesname"`                  // add the new files to the result
}

// TransferLine is a source and its destination.
type TransferLine struct {
	Source      string `kettle:"source_filefolder,vars"`      // file or folder
	Destination string `kettle:"destination_filefolder,vars"` // folder or file
	Wildcard    string `kettle:"wildcard,vars"`               // regular expression for whole names in the folder; empty takes all

	_ string `kettle:"source_configuration_name,inert"`
	_ string `kettle:"destination_configuration_name,inert"`
}

// Check implements [job.Checker].
func (r *Transfer) Check(t *job.Turn) error {
	for _, line := range r.Lines {
		warnOfWildcards(t, line.Wildcard)
	}
	return nil
}

func (r *Transfer) lines(t *job.Turn) iter.Seq2[TransferLine, error] {
	read := func(c cells) TransferLine {
		return TransferLine{Source: c.at(0), Destination: c.at(1), Wildcard: c.at(2)}
	}
	return table(t, r.FromRows, r.Lines, read, "source_filefolder", "destination_filefolder")
}

// load is what one line takes, and where to.
type load struct {
	items   []found // with the names that they get in folder
	folder  files.Path
	oneFile bool // the line names a file
}

// load lists all of a line's sources before any is touched, and leaves out a destination that lies among them,
// so that a folder can be put into itself. With takesAway the sources are going to be deleted.
func (r *Transfer) load(ctx context.Context, t *job.Turn, line TransferLine, takesAway bool) (load, error) {
	source, err := existing(t, withoutMarker(line.Source, "EMPTY_SOURCE_URL-"))
	if err == nil && takesAway {
		err = source.MayDelete()
	}
	if err != nil {
		return load{}, err
	}
	destination, err := t.Path(withoutMarker(line.Destination, "EMPTY_DEST_URL-"))
	if err != nil {
		return load{}, fmt.Errorf("the destination of %s: %w", source, err)
	}
	l := load{folder: destination, oneFile: !source.IsDir()}
	switch {
	case r.ToFile && !l.oneFile:
		return l, fmt.Errorf("%s is a folder, but the destination is set to be a file", source)
	case r.ToFile && !destination.IsDir():
		l.items, l.folder = []found{{path: source, name: destination.Base()}}, destination.Dir()
		return l, outfile.NeedFolder(l.folder, r.MakeFolder)
	}
	if err := outfile.NeedFolder(destination, r.MakeFolder); err != nil {
		return l, err
	}
	folders := r.Subfolders && r.EmptyFolders && line.Wildcard == ""
	l.items, err = search{wildcard: line.Wildcard, subfolders: r.Subfolders, folders: folders, except: destination}.
		list(ctx, source)
	return l, err
}

// withoutMarker drops a start such as EMPTY_SOURCE_URL-0-, which Kettle's editor puts before a name.
func withoutMarker(name, marker string) string {
	if rest, marked := strings.CutPrefix(name, marker); marked {
		return strings.TrimPrefix(strings.TrimLeft(rest, "0123456789"), "-")
	}
	return name
}
