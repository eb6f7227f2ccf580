package text

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/compress"
	"github.com/gooseneck/gooseneck/internal/outfile"
	"github.com/gooseneck/gooseneck/internal/textline"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// mostHeldText is how much text is gathered for files that rows name, before it is handed to them.
const mostHeldText = 16 << 20

// textWriter is one running Text file output. Batches are formatted on all cores, and written in turn.
type textWriter struct {
	settings    *FileOutput
	planner     *trans.Planner
	format      *textline.Format
	lineEnd     string
	charset     charset.Charset
	packing     compress.Packing
	namer       outfile.Namer
	entryEnding string       // the extension of the member of a zip file
	names       trans.Kernel // nil unless rows name their files

	current *textFile // the file of the latest row
	opened  int
	spool   files.Spool
	lines   int // written so far, headers and footers included
	part    int

	byName map[string]*textFile
	byPath map[files.Path]*textFile
	named  []*textFile
	held   int
}

func (w *textWriter) run(*engine.Task) error {
	if err := w.planner.Input().Parallel(w.writeBatch); err != nil {
		return err
	}
	return w.finish()
}

func (w *textWriter) writeBatch(b row.Batch, out *engine.Output) error {
	var bad row.Faults
	lines := w.format.Lines(b, &bad)
	defer lines.Release()
	if len(bad) > 0 {
		bad = bad.FirstOfEachRow()
		if err := out.Reject(b, bad); err != nil || len(bad) == b.Len {
			return err
		}
		return w.writeBatch(b.Take(bad.SoundRows(b.Len)), out)
	}
	write := w.writeWhole
	if w.names != nil {
		write = w.writeByName
	} else if w.settings.SplitEvery > 0 {
		write = w.writeParts
	}
	if err := write(b, lines, out); err != nil {
		return w.placed(err, b, lines)
	}
	return out.Send(b)
}

// placed adds the row to the error for a character that the encoding lacks.
func (w *textWriter) placed(err error, b row.Batch, lines *textline.Lines) error {
	for i := 0; i < b.Len && !w.charset.IsUTF8(); i++ {
		if _, cause := w.charset.AppendEncoded(nil, lines.Text(i, i+1)); cause != nil && cause.Error() == err.Error() {
			return engine.RowError(b, row.Fault{Row: i, Err: err})
		}
	}
	return err
}

// conversions is the memory in which a batch is encoded and compressed.
type conversions struct{ encoded, packed []byte }

var conversionPool = sync.Pool{New: func() any { return new(conversions) }}

func (w *textWriter) writeWhole(b row.Batch, lines *textline.Lines, out *engine.Output) (err error) {
	room := conversionPool.Get().(*conversions)
	defer conversionPool.Put(room)
	text := lines.Text(0, b.Len)
	if !w.charset.IsUTF8() {
		if room.encoded, err = w.charset.AppendEncoded(room.encoded[:0], text); err != nil {
			return err
		}
		text = room.encoded
	}
	if w.packing != compress.PackNone {
		room.packed = w.packing.Pack(room.packed[:0], text)
	}
	if err := out.Turn(); err != nil {
		return err
	}
	if err := w.ensureOpen(); err != nil {
		return err
	}
	w.count(b.Len)
	return w.current.packer.Write(text, room.packed)
}

func (w *textWriter) ensureOpen() (err error) {
	if w.current == nil {
		w.current, err = w.openOwn(true)
	}
	return err
}

func (w *textWriter) count(lines int) {
	w.lines += lines
	w.planner.Task().Counters.Output.Add(int64(lines))
}

// writeParts starts a new file each time the lines of all files, with the footer to come, reach a multiple of the size.
func (w *textWriter) writeParts(b row.Batch, lines *textline.Lines, out *engine.Output) error {
	if err := out.Turn(); err != nil {
		return err
	}
	size, footer := w.settings.SplitEvery, 0
	if w.settings.Footer {
		footer = 1
	}
	for start := 0; start < b.Len; {
		err := w.ensureOpen()
		if err == nil && w.lines > 0 && (w.lines+footer)%size == 0 {
			err = w.nextPart()
		}
		if err != nil {
			return err
		}
		end := min(b.Len, start+size-(w.lines+footer)%size)
		if err := w.write(w.current, lines.Text(start, end)); err != nil {
			return err
		}
		w.count(end - start)
		start = end
	}
	return nil
}

func (w *textWriter) nextPart() error {
	if err := w.writeFooter(); err != nil {
		return err
	}
	if err := w.close(w.current); err != nil {
		return err
	}
	w.current = nil
	w.part++
	return w.ensureOpen()
}

func (w *textWriter) writeByName(b row.Batch, lines *textline.Lines, out *engine.Output) (err error) {
	var bad row.Faults // a value that has no text is null, which is refused as a name
	names := w.names(b, &bad)
	if !w.charset.IsUTF8() { // later the row would not be known
		if _, err := w.charset.AppendEncoded(nil, lines.Text(0, b.Len)); err != nil {
			return err
		}
	}
	if err := out.Turn(); err != nil {
		return err
	}
	for i := range b.Len {
		if i == 0 || names.Text(i) != names.Text(i-1) {
			if w.current, err = w.fileNamed(names.Text(i)); err != nil {
				return engine.RowError(b, row.Fault{Row: i, Field: w.settings.NameField, Err: err})
			}
		}
		w.current.held = append(w.current.held, lines.Text(i, i+1)...)
	}
	w.count(b.Len)
	if w.held += len(lines.Text(0, b.Len)); w.held < mostHeldText {
		return nil
	}
	return w.handOver()
}

func (w *textWriter) fileNamed(name string) (*textFile, error) {
	if file := w.byName[name]; file != nil {
		return file, nil
	}
	name = strings.Clone(name)
	expanded, err := w.planner.Vars.Expand(name)
	if err != nil {
		return nil, err
	}
	path, err := w.path(expanded)
	if err != nil {
		return nil, err
	}
	if w.byName == nil {
		w.byName, w.byPath = map[string]*textFile{}, map[files.Path]*textFile{}
	}
	file := w.byPath[path] // two names can mean one file
	if file == nil {
		if file, err = w.open(path, true); err != nil {
			return nil, err
		}
		w.byPath[path], w.named = file, append(w.named, file)
	}
	w.byName[name] = file
	return file, nil
}

// handOver gives the files that rows name the text that was gathered for them.
func (w *textWriter) handOver() error {
	for _, file := range w.named {
		if len(file.held) == 0 {
			continue
		}
		if err := cmp.Or(w.write(file, file.held), w.park(file), w.planner.Task().Context().Err()); err != nil {
			return err
		}
		file.held = nil
	}
	w.held = 0
	return nil
}

// finish ends the files. As in Kettle, the footer and the ending line go to that of the last row.
func (w *textWriter) finish() (err error) {
	ending := w.settings.EndingLine
	if strings.TrimSpace(ending) == "" {
		ending = ""
	}
	switch {
	case w.current != nil:
		err = cmp.Or(w.handOver(), w.writeFooter())
	case w.names != nil, w.settings.OnlyIfRows && ending == "":
		return nil
	default:
		w.current, err = w.openOwn(false)
	}
	if err == nil && ending != "" {
		w.count(1)
		if err = w.write(w.current, []byte(ending)); err != nil {
			err = fmt.Errorf("the ending line: %w", err)
		}
	}
	if err != nil {
		return err
	}
	if w.names == nil {
		return w.current.packer.Close()
	}
	for _, file := range w.named {
		if err := file.packer.Close(); err != nil {
			return err
		}
	}
	return nil
}

func (w *textWriter) writeFooter() error {
	if !w.settings.Footer {
		return nil
	}
	w.count(1)
	return w.write(w.current, w.format.Header())
}
