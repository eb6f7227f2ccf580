package text

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gooseneck/gooseneck/internal/split"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// emptyRows deals with the records that hold only separators or, at fixed widths, spaces. A spreadsheet saves an empty
// row so, and Text file output a row of nulls, so unless a step is told to drop them it keeps them, as Kettle does, and
// says so once.
type emptyRows struct {
	log       *runlog.Logger
	separator string
	fixed     bool // the separator is the space that pads
	drops     bool
	warned    atomic.Bool
}

func (e *emptyRows) in(records chunks) chunks {
	if e.separator == "" {
		return records
	}
	return watchedChunks{records, e}
}

type watchedChunks struct {
	chunks
	*emptyRows
}

func (r watchedChunks) Next() (*split.Chunk, error) {
	c, err := r.chunks.Next()
	if err != nil || len(c.Records) == 0 || !r.drops && r.warned.Load() {
		return c, err
	}
	text := c.Text()
	longest := uint32(len(text))
	if !r.drops && !r.fixed { // the length alone then rules out nearly every record, with no look at its text
		longest = uint32(strings.Count(c.Record(0), r.separator) * len(r.separator))
	}
	isEmpty := func(record row.Span) bool {
		return record.End > record.Start && record.End-record.Start <= longest && text[record.Start] == r.separator[0] &&
			strings.Count(text[record.Start:record.End], r.separator)*len(r.separator) == int(record.End-record.Start)
	}
	i := slices.IndexFunc(c.Records, isEmpty)
	if i < 0 {
		return c, nil
	}
	fate := "is read as a row of nulls, as are any more like it: if they are a spreadsheet's empty rows, filter them out"
	if r.drops {
		fate = "is passed over, as are any more like it"
	}
	if !r.warned.Swap(true) {
		r.log.Warnf("%s has no values, and %s", c.Place(i), fate)
	}
	if r.drops {
		c.Records = slices.DeleteFunc(c.Records, isEmpty)
	}
	return c, nil
}
