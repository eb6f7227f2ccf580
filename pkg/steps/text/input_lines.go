package text

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/split"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// lineSettings say which lines of a file are data.
type lineSettings struct {
	SkipEmpty   bool `kettle:"noempty" default:"Y" inject:"NO_EMPTY_LINES"`                  // pass over empty lines
	Header      bool `kettle:"header" inject:"HEADER_PRESENT"`                               // each file or page has a header
	HeaderLines int  `kettle:"nr_headerlines" default:"1" inject:"NR_HEADER_LINES"`          // its lines
	Footer      bool `kettle:"footer" inject:"HAS_FOOTER"`                                   // each file or page has a footer
	FooterLines int  `kettle:"nr_footerlines" default:"1" inject:"NR_FOOTER_LINES"`          // its lines
	Wrapped     bool `kettle:"line_wrapped" inject:"HAS_WRAPPED_LINES"`                      // a record goes on over more lines
	Wraps       int  `kettle:"nr_wraps" default:"1" inject:"NR_WRAPS"`                       // how many more
	Paged       bool `kettle:"layout_paged" inject:"HAS_PAGED_LAYOUT"`                       // the file is printed in pages
	PageRecords int  `kettle:"nr_lines_per_page" default:"1" inject:"NR_LINES_PER_PAGE"`     // records on a page
	TitleLines  int  `kettle:"nr_lines_doc_header" default:"1" inject:"NR_DOC_HEADER_LINES"` // lines before the first page

	Filters []lineFilter `kettle:"filters>filter"`

	OnlyFilter         string `kettle:"filter"`                       // set in old files, which have one filter: the four below
	OnlyFilterText     string `kettle:"filter_string,vars"`           // its text
	OnlyFilterPosition int    `kettle:"filter_position" default:"-1"` // its position
	OnlyFilterStops    bool   `kettle:"filter_is_last_line"`          // whether it ends the file
	OnlyFilterKeeps    bool   `kettle:"filter_is_positive"`           // whether it keeps lines
}

type lineFilter struct {
	Text     string `kettle:"filter_string,vars" inject:"FILTER_STRING"`             // text to look for
	Position int    `kettle:"filter_position" default:"-1" inject:"FILTER_POSITION"` // where, from 0, in any case; -1 for anywhere, in this case
	Stops    bool   `kettle:"filter_is_last_line" inject:"FILTER_LAST_LINE"`         // the file ends before a line that has it
	Keeps    bool   `kettle:"filter_is_positive" inject:"FILTER_POSITIVE"`           // keep only lines that have it, instead of dropping them
}

// settle turns the counts that are switched off to 0, and decodes the filters.
func (s *lineSettings) settle(p *trans.Planner) {
	count := func(on bool, n, least int) int {
		if !on {
			return 0
		}
		return min(max(n, least), 1<<30) // so that a page's lines can be counted
	}
	s.HeaderLines, s.FooterLines = count(s.Header, s.HeaderLines, 1), count(s.Footer, s.FooterLines, 0)
	s.Wraps, s.TitleLines = count(s.Wrapped, s.Wraps, 0), count(s.Paged, s.TitleLines, 0)
	if s.PageRecords = count(s.Paged, s.PageRecords, 0); s.Paged && s.PageRecords == 0 {
		p.Failf("the layout is paged, and a page has no lines")
	}
	if s.OnlyFilter != "" {
		s.Filters = []lineFilter{{s.OnlyFilterText, s.OnlyFilterPosition, s.OnlyFilterStops, s.OnlyFilterKeeps}}
	}
	for n, f := range s.Filters {
		if encoded, ok := strings.CutPrefix(f.Text, "Base64:"); ok {
			text, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
			if err != nil {
				p.Failf("the filter %q is not Base64", f.Text)
			}
			s.Filters[n].Text, err = p.Vars.Expand(string(text))
			p.Fail(err)
		}
	}
}

func (f *lineFilter) matches(line string) bool {
	if f.Text == "" || f.Position < 0 {
		return f.Text != "" && strings.Contains(line, f.Text)
	}
	line = line[row.Offset(line, f.Position):]
	return strings.EqualFold(line[:row.Offset(line, row.Length(f.Text))], f.Text)
}

// filter says whether a line stays, and whether the file ends before it.
func (s *lineSettings) filter(line string) (keep, stop bool) {
	wanted, found := false, false
	for n := range s.Filters {
		f := &s.Filters[n]
		matches := f.matches(line)
		if matches && !f.Keeps {
			return false, f.Stops
		}
		wanted, found = wanted || f.Keeps, found || matches
	}
	return found || !wanted, false
}

// linePicker takes the data out of the lines of one file, a chunk at a time.
type linePicker struct {
	*lineSettings
	// onHeader sees each line of the first header, and emit each chunk of data.
	onHeader func(*header)
	emit     func(*split.Chunk) error

	titleSeen, headerSeen int
	onPage                int // lines since the end of the last header
	stopped               bool

	held      []*split.Chunk // whose lines may yet prove to be the footer
	heldLines int

	joined    split.Builder
	parts     []byte // of the record that is being joined
	partCount int
	partsLine int64
}

// add takes the next chunk. Lines are looked at one by one only while a setting needs that.
func (l *linePicker) add(c *split.Chunk) error {
	kept, i := c.Records[:0], 0
	for ; i < len(c.Records) && (l.Paged || len(l.Filters) > 0 || l.headerSeen < l.HeaderLines); i++ {
		if l.isData(c, i) {
			kept = append(kept, c.Records[i])
		}
	}
	if len(kept) == 0 {
		c.Records = c.Records[i:]
	} else {
		c.Records = kept
	}
	if l.Paged || l.FooterLines == 0 {
		return l.join(c)
	}
	l.held, l.heldLines = append(l.held, c), l.heldLines+len(c.Records)
	for l.heldLines-len(l.held[0].Records) >= l.FooterLines {
		first := l.held[0]
		l.held, l.heldLines = slices.Delete(l.held, 0, 1), l.heldLines-len(first.Records)
		if err := l.join(first); err != nil {
			return err
		}
	}
	if len(c.Records) == 0 && len(l.held) > 1 {
		l.held = l.held[:len(l.held)-1]
	}
	return nil
}

func (l *linePicker) isData(c *split.Chunk, i int) bool {
	line := c.Record(i)
	switch {
	case l.titleSeen < l.TitleLines:
		l.titleSeen++
		return false
	case l.stopped || line == "" && l.SkipEmpty:
		return false
	case l.headerSeen < l.HeaderLines:
		l.headerSeen++
		l.onHeader(readHeader(c, i))
		return false
	}
	var keep bool
	if keep, l.stopped = l.filter(line); !keep || !l.Paged {
		return keep
	}
	dataLines := l.PageRecords * (l.Wraps + 1)
	keep = l.onPage < dataLines
	l.onPage = (l.onPage + 1) % (dataLines + l.FooterLines + l.HeaderLines)
	return keep
}

// join emits the lines, once those of a wrapped record are put together.
func (l *linePicker) join(c *split.Chunk) error {
	if l.Wraps == 0 {
		return l.emitAny(c)
	}
	for i, line := range c.Lines() {
		if l.partCount == 0 {
			l.partsLine = line
		}
		if l.parts = append(l.parts, c.Record(i)...); len(l.parts) > split.MaxRecord {
			return fmt.Errorf("%s: the wrapped line is longer than the limit of %d MiB", c.Place(i), split.MaxRecord>>20)
		}
		if l.partCount++; l.partCount > l.Wraps {
			l.endRecord()
		}
	}
	return l.emitAny(l.joined.Chunk())
}

func (l *linePicker) endRecord() {
	l.joined.Add(l.parts, l.partsLine)
	l.parts, l.partCount = l.parts[:0], 0
}

func (l *linePicker) emitAny(c *split.Chunk) error {
	if c == nil || len(c.Records) == 0 {
		return nil
	}
	return l.emit(c)
}

// finish emits what is left at the end of the file.
func (l *linePicker) finish() error {
	if l.heldLines > l.FooterLines {
		first := l.held[0]
		first.Records = first.Records[:l.heldLines-l.FooterLines]
		if err := l.join(first); err != nil {
			return err
		}
	}
	if l.partCount > 0 {
		l.endRecord()
	}
	return l.emitAny(l.joined.Chunk())
}
