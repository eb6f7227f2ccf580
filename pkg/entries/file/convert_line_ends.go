package file

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// ConvertLineEnds changes the line ends of text files between CR LF and LF.
type ConvertLineEnds struct {
	Lines       []ConversionLine `kettle:"fields>field"`                                                                                                  // the files and folders
	FromRows    bool             `kettle:"arg_from_previous"`                                                                                             // take name, wildcard and conversion from the result rows instead
	Subfolders  bool             `kettle:"include_subfolders"`                                                                                            // look in subfolders too
	AddToResult string           `kettle:"resultfilenames" oneof:"nothing,all_filenames,only_processed_filenames,only_error_filenames" default:"nothing"` // the files that join the result
	Success
}

// ConversionLine names a file, or the files of a folder, and the line ends that they get.
type ConversionLine struct {
	Name       string `kettle:"source_filefolder,vars"`                                           // file or folder
	Wildcard   string `kettle:"wildcard,vars"`                                                    // regular expression for whole names or URLs; empty takes all
	Conversion string `kettle:"ConversionType" oneof:"guess,dostounix,unixtodos" default:"guess"` // guess turns each file into the other kind
}

func init() {
	job.Register[ConvertLineEnds]("DOS_UNIX_CONVERTER", "Convert file between DOS and Unix")
}

// Run implements [job.Entry].
func (c *ConvertLineEnds) Run(ctx context.Context, t *job.Turn) (bool, error) {
	k := newTally(ctx, t, c.Success)
	converter := lineEnds{buffer: make([]byte, 256<<10)}
	read := func(c cells) ConversionLine { return ConversionLine{c.at(0), c.at(1), strings.ToLower(c.at(2))} }
	each(k, table(t, c.FromRows, c.Lines, read), func(line ConversionLine) error {
		path, err := t.Path(line.Name)
		if err != nil {
			return err
		}
		s := search{wildcard: line.Wildcard, subfolders: c.Subfolders, spell: files.Path.URL}
		each(k, s.in(ctx, path), func(f found) error {
			err, kind := converter.convert(ctx, f.path, line.Conversion), "only_processed_filenames"
			if err != nil {
				k.badFiles++
				kind = "only_error_filenames"
			}
			if c.AddToResult == kind || c.AddToResult == "all_filenames" {
				t.AddFile(f.path, run.GeneralFile)
			}
			return k.count(err)
		})
		return nil
	})
	t.Result.Lines.Written, t.Result.Lines.Rejected = int64(k.done), int64(k.badFiles)
	ok, err := k.outcome()
	if ok {
		t.Result.Errors = 0 // unlike the other entries, as in Kettle
	}
	return ok, err
}

// lineEnds holds the buffers through which any number of files are converted.
type lineEnds struct{ buffer, converted []byte }

func (l *lineEnds) convert(ctx context.Context, path files.Path, conversion string) (err error) {
	toUnix := conversion == "dostounix"
	if !toUnix && conversion != "unixtodos" {
		if toUnix, err = l.isDOS(ctx, path); err != nil {
			return err
		}
	}
	end := "\r\n"
	if toUnix {
		end = "\n"
	}
	return path.Write(files.WriteOptions{}, func(out io.Writer) error {
		return l.read(ctx, path, func(text []byte) error {
			l.converted = l.converted[:0]
			for line := range bytes.Lines(text) {
				if bare, ended := bytes.CutSuffix(line, []byte("\n")); ended {
					l.converted = append(append(l.converted, bytes.TrimSuffix(bare, []byte("\r"))...), end...)
				} else {
					l.converted = append(l.converted, line...)
				}
			}
			_, err := out.Write(l.converted)
			return err
		})
	})
}

// isDOS reports whether every CR and every LF of a file is in a CR LF.
func (l *lineEnds) isDOS(ctx context.Context, path files.Path) (bool, error) {
	err := l.read(ctx, path, func(text []byte) error {
		pairs := bytes.Count(text, []byte("\r\n"))
		if bytes.Count(text, []byte("\n")) != pairs || bytes.Count(text, []byte("\r")) != pairs {
			return io.EOF
		}
		return nil
	})
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	return true, err
}

// read gives a file to use in pieces, none of which ends between CR and LF.
func (l *lineEnds) read(ctx context.Context, path files.Path, use func(text []byte) error) error {
	in, err := path.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	for held := 0; ctx.Err() == nil; {
		n, err := fill(in, l.buffer[held:])
		text := l.buffer[:held+n]
		switch {
		case err != nil:
			return err
		case bytes.IndexByte(text, 0) >= 0:
			return fmt.Errorf("%s has zero bytes, so it is binary or UTF-16, and converting would damage it", path)
		case len(text) < len(l.buffer):
			return use(text)
		}
		text = bytes.TrimSuffix(text, []byte("\r"))
		if err := use(text); err != nil {
			return err
		}
		held = copy(l.buffer, l.buffer[len(text):])
	}
	return context.Cause(ctx)
}
