package text

import (
	"context"
	"fmt"
	"strings"

	"github.com/segmentio/asm/ascii"

	"github.com/gooseneck/gooseneck/internal/compress"
	"github.com/gooseneck/gooseneck/internal/split"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// FixedInput reads a file whose fields follow one another, each of a fixed number of bytes.
type FixedInput struct {
	File        string       `kettle:"filename,vars" inject:"FILENAME"`                 // file to read
	LineWidth   int          `kettle:"line_width,vars" inject:"LINE_WIDTH"`             // bytes in a line, without its end; the fields may take fewer
	LineFeed    bool         `kettle:"line_feed" inject:"LINE_FEED_PRESENT"`            // each record is a line
	Header      bool         `kettle:"header" inject:"HEADER_PRESENT"`                  // the first record is not data
	Lazy        bool         `kettle:"lazy_conversion" inject:"LAZY_CONVERSION_ACTIVE"` // convert a value only when a step uses it
	Parallel    bool         `kettle:"parallel" inject:"RUNNING_IN_PARALLEL"`           // copies of the step share out the rows
	Encoding    string       `kettle:"encoding,vars"`                                   // character set; empty means UTF-8
	AddToResult bool         `kettle:"add_to_result_filenames" inject:"ADD_TO_RESULT"`  // add the file to the result
	Fields      []fixedField `kettle:"fields>field"`
	_           string       `kettle:"buffer_size,inert" inject:"BUFFER_SIZE"`
	_           string       `kettle:"file_type,inert" inject:"FILE_TYPE_CODE"` // every kind of line end is read

	_ struct{} `injection:"anew,FIELD_="`
}

type fixedField struct {
	tableField
	Width int `kettle:"width" default:"-1" inject:"WIDTH"` // bytes that the value takes
}

func init() { trans.Register[FixedInput]("FixedInput", "Fixed file input") }

// Plan implements [trans.Step].
func (s *FixedInput) Plan(p *trans.Planner) (engine.Operator, error) {
	format := newTextFormat(p, compress.PackNone, s.Encoding, split.Dialect{})
	r := &tableReader{planner: p, format: format, header: s.Header, parallel: s.Parallel, addToResult: s.AddToResult}
	layout := fixedLayout{ruler: split.Bytes(format.charset), lineWidth: s.LineWidth}
	for _, f := range s.Fields {
		if f.Width < 0 || f.Width > split.MaxRecord-layout.width {
			return nil, fmt.Errorf("field %q needs a width, and all together may have at most %d MiB", f.Name, split.MaxRecord>>20)
		}
		r.addField(f.field(s.Encoding), s.Lazy)
		layout.extents = append(layout.extents, split.Extent{Position: layout.width, Width: f.Width})
		layout.width += f.Width
	}
	if layout.width == 0 {
		p.Failf("it has no field with a width")
	}
	p.SourceLayout(noColumns, run.ByPosition)
	r.layout = func(*header, *split.Chunk) (splitter, error) { return splitter{cut: layout.split}, nil }
	empty := &emptyRows{log: p.Log, separator: " ", fixed: true}
	r.records = func(text split.Source) chunks {
		if s.LineFeed {
			return empty.in(split.NewReader(text, &format.dialect))
		}
		return split.NewFixedReader(text, layout.ruler, layout.width)
	}
	path := planOneFile(p, s.File)
	p.OnStart(func(context.Context) error {
		_, err := path.Stat()
		return err
	})
	p.Output(r.fields)
	p.ErrorFields(r.fields)
	return func(t *engine.Task) error { return r.run(t, []tableFile{{path: path}}) }, nil
}

// noColumns is why a fixed-width file can be read only by position.
const noColumns = "a fixed-width file does not say where its columns are"

type fixedLayout struct {
	extents          []split.Extent
	ruler            split.Ruler
	width, lineWidth int
}

// rulerOf counts characters in a line that fits the width only so, as an editor would have lined it up.
func (l *fixedLayout) rulerOf(line string) split.Ruler {
	if len(line) <= l.width || len(line) == l.lineWidth || ascii.ValidString(line) {
		return l.ruler
	}
	most, used := max(l.width, l.lineWidth), strings.TrimRight(line, " ")
	length := row.Length(line)
	if length != len(line) && (length == l.width || length == most || len(used) > most && row.Length(used) <= most) {
		return split.Characters()
	}
	return l.ruler
}

func (l *fixedLayout) split(c *split.Chunk, bad *row.Faults) ([]split.Column, bool) {
	most := max(l.width, l.lineWidth)
	for i := range c.Records {
		line := c.Record(i)
		if size, _ := l.rulerOf(line).Advance(line, most); size < len(line) && strings.TrimSpace(line[size:]) != "" {
			err := fmt.Errorf("%s is left over after the line's width of %d bytes", row.Quote(line[size:]), most)
			*bad = append(*bad, row.Fault{Row: i, Place: c.Place(i), Err: err})
		}
	}
	return c.Cut(l.extents, l.rulerOf), c.IsASCII() // a cut may fall inside a character
}
