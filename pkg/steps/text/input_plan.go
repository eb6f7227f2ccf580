package text

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/compress"
	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/internal/layout"
	"github.com/gooseneck/gooseneck/internal/split"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// inputFile is a file for Text file input to read.
type inputFile struct {
	path   files.Path
	passed []row.Value // of the row that named it
}

func (s *textInput) plan(p *trans.Planner, version inputVersion) (engine.Operator, error) {
	s.settle(p)
	r := &inputReader{textInput: s, planner: p, details: s.DetailFields(p.Rules)}
	r.planFormat(version)
	list := r.planFiles()
	r.badLines = s.planNotes(p, s.LinesFolder, s.LinesExtension)

	fields := r.passed
	for n := range s.Fields {
		f := s.Fields[n].field("")
		f.LenientDate, f.Locale = s.LenientDates, s.DateLocale
		r.columns = append(r.columns, newInputColumn(p, &s.Fields[n], f, version))
		r.names, fields = append(r.names, f.Name), fields.With(f)
	}
	r.planSkimming(fields[len(r.passed):])
	if r.separated {
		r.source = layout.PlanSource(p, r.names, s.Header)
	} else {
		p.SourceLayout(noColumns, run.ByPosition)
	}
	if !s.IgnoreErrors {
		r.aside = p.Aside(fields[len(r.passed):])
	}
	fields = fields.With(s.errorFields(p.Rules)...)
	if s.IncludeFile {
		fields = fields.With(row.NewTextField(s.FileField, 100))
	}
	if s.IncludeNumber {
		fields = fields.With(p.Rules.NewCountField(s.NumberField))
	}
	p.Output(fields.With(r.details...))
	ofBadFile := row.Fields{row.NewField(s.BadFileField, row.String), row.NewField(s.BadMessageField, row.String)}
	p.ErrorFields(row.Fields{}.With(ofBadFile.Named()...))
	p.ErrorCode("ERROR_CODE")
	r.rejectsFiles = p.HasErrorHop() && s.BadFileField+s.BadMessageField != ""

	return func(t *engine.Task) error {
		found, err := list(t)
		if err != nil {
			return err
		}
		return r.run(t, found)
	}, nil
}

func (r *inputReader) planFormat(version inputVersion) {
	p := r.planner
	// The lines before the first page are counted even when empty.
	dialect := split.Dialect{KeepBlank: !r.SkipEmpty || r.Paged}
	r.empty.log = p.Log
	if r.separated = !strings.EqualFold(r.FileType, "Fixed"); r.separated {
		dialect.Separator, dialect.Enclosure, dialect.Escape, dialect.PlainBreaks = r.Separator, r.Enclosure, r.Escape, true
		dialect.SpacesAreBlank = len(r.Fields) > 1
		r.empty.separator = r.Separator
		dialect.OneLine = p.Vars.Enabled("KETTLE_COMPATIBILITY_TEXT_FILE_INPUT_USE_LENIENT_ENCLOSURE_HANDLING")
	}
	compression := compress.PackNone
	if r.Zipped {
		compression = compress.PackZip
	}
	r.format = newTextFormat(p, cmp.Or(r.Compression, compression), r.Encoding, dialect)
	if r.separated {
		r.split = byPosition(len(r.Fields))
		return
	}
	r.empty.separator, r.empty.fixed = " ", true
	var extents []split.Extent
	for _, f := range r.Fields {
		if f.Position < 0 || f.Length < 0 {
			p.Failf("field %q needs a position and a length, as the file type is Fixed", f.Name)
		}
		extents = append(extents, split.Extent{Position: min(f.Position, split.MaxRecord), Width: min(f.Length, split.MaxRecord)})
	}
	ruler := split.Characters()
	if version.countsBytes {
		ruler = split.Bytes(r.format.charset)
	}
	r.split.cut = func(c *split.Chunk, _ *row.Faults) ([]split.Column, bool) {
		// A cut by bytes may fall inside a character.
		return c.Cut(extents, func(string) split.Ruler { return ruler }), c.IsASCII() || !version.countsBytes && c.IsUTF8()
	}
}

func (r *inputReader) planSkimming(fields row.Fields) {
	// With a default that does not convert, a text that is sound may still be a fault.
	if !r.separated || !skims(&r.format.dialect, fields) ||
		slices.ContainsFunc(r.columns, func(c *inputColumn) bool { return c.fallbackErr != nil }) {
		return
	}
	r.skimmer = &skimmer{planner: r.planner, fields: fields, first: len(r.passed)}
	r.skimmer.values = func(n int, c *split.Chunk, column split.Column, bad *row.Faults) *row.Vector {
		return r.columns[n].read(c, column, true, bad)
	}
	// These settings make a row depend on those before it.
	if r.Limit <= 0 && !r.IncludeNumber && !slices.ContainsFunc(r.columns, func(c *inputColumn) bool { return c.Repeat }) {
		r.planner.Sifts(len(r.passed), len(r.passed)+len(fields))
	}
}

// planFiles gives the way to list the files once the step runs.
func (r *inputReader) planFiles() func(*engine.Task) ([]inputFile, error) {
	if r.Accepts {
		return r.planNamedFiles()
	}
	p := r.planner
	listing := r.AtStart(p, filelist.Files, !r.IgnoreErrors)
	notes := r.planNotes(p, r.MissingFolder, r.MissingExtension)
	return func(t *engine.Task) (found []inputFile, err error) {
		for _, path := range listing.Paths {
			found = append(found, inputFile{path: path})
		}
		return found, listing.PassOver(t, notes)
	}
}

func (r *inputReader) planNamedFiles() func(*engine.Task) ([]inputFile, error) {
	p := r.planner
	var in *trans.Input
	if r.AcceptStep == "" {
		in = p.Input()
	} else {
		in = p.InputFrom(r.AcceptStep)
	}
	named := filelist.NamedBy(p, in, r.AcceptField)
	if r.PassFields {
		r.passed = in.BindAll().Fields()
		for n := range r.passed {
			r.passed[n].Lazy = false
		}
	}
	return func(t *engine.Task) (found []inputFile, err error) {
		err = named.Each(t, func(path files.Path, source row.Batch) error {
			var passed []row.Value
			if r.PassFields {
				passed = source.Compact().AppendRow(nil, 0)
			}
			paths, err := filelist.Under(t.Context(), path)
			for _, path := range paths {
				found = append(found, inputFile{path, passed})
			}
			return err
		})
		return found, err
	}
}
