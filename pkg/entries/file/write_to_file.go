package file

import (
	"context"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// WriteToFile writes a text to a file, and adds no line end.
type WriteToFile struct {
	File        string `kettle:"filename,vars"`      // the file
	Text        string `kettle:"content,vars"`       // the text
	Encoding    string `kettle:"encoding,vars"`      // character set; empty means UTF-8
	Append      bool   `kettle:"appendFile"`         // add to the file instead of replacing it
	MakeFolders bool   `kettle:"createParentFolder"` // make its folder where that is missing
}

func init() { job.Register[WriteToFile]("WRITE_TO_FILE", "Write to file") }

// Check implements [job.Checker].
func (w *WriteToFile) Check(*job.Turn) error {
	if _, setLater := variables.FindReference(w.Encoding); setLater {
		return nil
	}
	_, err := charset.LookupOrDefault(w.Encoding)
	return err
}

// Run implements [job.Entry].
func (w *WriteToFile) Run(_ context.Context, t *job.Turn) (bool, error) {
	path, err := t.Path(w.File)
	if err != nil {
		return false, err
	}
	set, err := charset.LookupOrDefault(w.Encoding)
	if err != nil {
		return false, err
	}
	data, err := set.Encode(w.Text)
	if err != nil {
		return false, err
	}
	return true, path.WriteAll(files.WriteOptions{Append: w.Append, MakeFolders: w.MakeFolders, Header: set.Mark(), OnAppend: t.OnAppend}, data)
}
