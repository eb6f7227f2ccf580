package text

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/internal/layout"
	"github.com/gooseneck/gooseneck/internal/split"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// inputReader is the work of Text file input.
type inputReader struct {
	*textInput
	planner         *trans.Planner
	format          *textFormat
	separated       bool
	split           splitter
	skimmer         *skimmer // may be nil
	names           []string
	columns         []*inputColumn
	passed, details row.Fields
	rejectsFiles    bool
	source          *layout.Source // nil reads by position
	aside           engine.Aside   // nil leaves a bad value to the step's own settings

	task    *engine.Task
	empty   emptyRows
	emitted int64 // records; only the reading of files uses it

	// These are used in turn.
	badLines *filelist.Notes
	sent     int64
}

// openFile is a file that is being read.
type openFile struct {
	inputFile
	details []row.Value
	rows    int64 // counted in turn
}

// inputPart is some records of a file, or else why the file did not open.
type inputPart struct {
	*split.Chunk
	split splitter
	file  *openFile
	err   error
}

func (r *inputReader) run(t *engine.Task, found []inputFile) error {
	r.task, r.skimmer = t, r.skimmer.start()
	for _, file := range found {
		t.Counters.Size.Add(sizeOf(file.path))
	}
	err := readInParallel(t, func(emit func(inputPart) error) error {
		for _, file := range found {
			if err := r.readFile(&openFile{inputFile: file}, emit); err != nil {
				return err
			}
		}
		return nil
	}, r.work)
	if err != nil {
		return err
	}
	return r.badLines.Commit()
}

func (r *inputReader) readFile(file *openFile, emit func(inputPart) error) (err error) {
	r.task.Log.Detailedf("Opening file: %s", file.path)
	opened := false
	if file.details, err = r.DetailValues(file.path); err == nil {
		err = r.format.read(r.task, file.path, func(text split.Source) error {
			if opened = true; r.AddToResult {
				r.planner.AddResultFile(file.path, run.GeneralFile, readComment)
			}
			return r.readText(text, func(c *split.Chunk, split splitter) error { return emit(inputPart{Chunk: c, split: split, file: file}) })
		})
	}
	if err != nil && !opened {
		return emit(inputPart{file: file, err: err})
	}
	r.task.Counters.Updated.Add(1) // that is where Kettle counts files
	return err
}

// errStopLine ends one file at a filter's line.
var errStopLine = errors.New("a filter ends the file")

func (r *inputReader) readText(text split.Source, emit func(*split.Chunk, splitter) error) error {
	var names *header
	var splitFile splitter
	lines := linePicker{lineSettings: &r.lineSettings, joined: split.Builder{Dialect: &r.format.dialect, File: text.Name}}
	lines.onHeader = func(h *header) {
		if r.task.Counters.Input.Add(1); names == nil || !layout.Leads(r.names, names.names) {
			names = h
		}
	}
	lines.emit = func(c *split.Chunk) (err error) {
		if splitFile.cut == nil {
			if splitFile, err = r.splitterFor(names, c); err != nil {
				return err
			}
		}
		r.emitted += int64(len(c.Records))
		if err := emit(c, splitFile); err != nil || r.Limit <= 0 || r.emitted < r.Limit || r.IgnoreErrors && r.SkipBadLines || r.aside != nil {
			return err
		}
		return errEnough
	}
	err := eachChunk(r.empty.in(split.NewReader(text, &r.format.dialect)), func(c *split.Chunk) error {
		if err := lines.add(c); err != nil || !lines.stopped {
			return err
		}
		return errStopLine
	})
	if err != nil && !errors.Is(err, errStopLine) {
		return err
	}
	if err := lines.finish(); err != nil || splitFile.cut != nil || names == nil {
		return err
	}
	return r.source.CheckNames(names.place.String(), names.names)
}

// splitterFor looks at the header of a file, if it has one, and the first records after it.
func (r *inputReader) splitterFor(h *header, first *split.Chunk) (splitter, error) {
	switch {
	case !r.separated:
		return r.split, nil
	case r.source != nil:
		return byPolicy(r.source, h, first, r.Separator, r.names)
	}
	return r.split, cmp.Or(checkLayout(h, first, r.Separator, r.names), checkOrder(h, r.names))
}

// setAside rejects the bad rows that come before the step's limit, and gives the sound ones.
func (r *inputReader) setAside(b, texts row.Batch, bad row.Faults, out *engine.Output) (row.Batch, error) {
	if err := out.Turn(); err != nil {
		return b, err
	}
	bad = bad.FirstOfEachRow()
	reached := 0
	for reached < len(bad) && (r.Limit <= 0 || r.sent+int64(bad[reached].Row-reached) < r.Limit) {
		reached++
	}
	r.task.Counters.Input.Add(int64(reached))
	return b.Without(bad), out.SetAside(r.aside, texts, bad[:reached])
}

func (r *inputReader) work(part inputPart, out *engine.Output) error {
	if part.err != nil {
		return r.badFile(part, out)
	}
	var bad row.Faults
	records := len(part.Records)
	columns, isUTF8, _ := r.skimmer.split(part.Chunk, part.split, &bad)
	r.task.Counters.Input.Add(int64(records - len(part.Records)))
	b := row.Batch{Len: len(part.Records), Columns: make([]*row.Vector, len(columns))}
	for n, column := range columns {
		if column.Spans == nil {
			b.Columns[n] = row.Unused(b.Len)
		} else {
			b.Columns[n] = r.columns[n].read(part.Chunk, column, isUTF8, &bad)
		}
	}
	b = r.skimmer.release(part.Chunk, b, records)
	if r.aside != nil && len(bad) > 0 {
		var err error
		if b, err = r.setAside(b, asRead(b, part.Chunk, columns), bad, out); err != nil {
			return err
		}
		bad = nil
	}
	bad.Sort()
	b = b.With(r.errorColumns(b.Len, bad)...)
	var failure error
	if fatal := r.firstFatal(bad); fatal != nil {
		failure = engine.RowError(b, *fatal)
		b, bad = b.Slice(0, fatal.Row), slices.DeleteFunc(slices.Clone(bad), func(f row.Fault) bool { return f.Row >= fatal.Row })
	}
	dropped := 0
	if r.SkipBadLines && len(bad) > 0 {
		sound := bad.SoundRows(b.Len)
		dropped, b = b.Len-len(sound), b.Take(sound)
	}
	if err := out.Turn(); err != nil {
		return err
	}
	if r.badLines != nil && len(bad) > 0 {
		if err := noteLines(r.badLines, part.file.path, part.Lines(), bad); err != nil {
			return err
		}
	}
	if r.Limit > 0 && r.sent+int64(b.Len) >= r.Limit {
		b, failure = b.Slice(0, int(r.Limit-r.sent)), io.EOF
	}
	r.task.Counters.Input.Add(int64(b.Len + dropped))
	return cmp.Or(out.Send(r.complete(b, part.file)), failure)
}

// complete repeats values, and adds the columns that were not read. It must see the batches in order.
func (r *inputReader) complete(b row.Batch, file *openFile) row.Batch {
	columns := slices.Concat(filelist.Columns(r.passed, file.passed, b.Len), b.Columns)
	for n, c := range r.columns {
		columns[len(r.passed)+n] = c.repeater.Fill(b.Columns[n])
	}
	if r.IncludeFile {
		columns = append(columns, row.Repeat(row.String, row.Text(file.path.String()), b.Len))
	}
	if before := r.sent; r.IncludeNumber {
		if r.NumberEachFile {
			before = file.rows
		}
		columns = append(columns, rowNumbers(before+1, b.Len))
	}
	r.sent, file.rows = r.sent+int64(b.Len), file.rows+int64(b.Len)
	b.Columns = columns
	return b.With(filelist.Columns(r.details, file.details, b.Len)...)
}

func (r *inputReader) badFile(part inputPart, out *engine.Output) error {
	if r.rejectsFiles {
		b := row.Batch{Len: 1}
		if r.BadFileField != "" {
			b = b.With(row.Repeat(row.String, row.Text(part.file.path.String()), 1))
		}
		if r.BadMessageField != "" {
			b = b.With(row.Repeat(row.String, row.Text(part.err.Error()), 1))
		}
		if err := out.Reject(b, row.Faults{{Err: part.err}}); err != nil {
			return err
		}
	}
	if !r.IgnoreErrors || !r.SkipBadFiles {
		return part.err
	}
	r.task.Log.Basicf("Passed over: %v", part.err)
	return nil
}
