package flow

import (
	"fmt"
	"math"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// WriteToLog logs the rows that pass through it.
type WriteToLog struct {
	Level     string   `kettle:"loglevel" default:"log_level_basic"` // log_level_ and the name of a level
	ShowNames bool     `kettle:"displayHeader"`                      // write "name = " before each value
	Limited   bool     `kettle:"limitRows"`                          // log only the first rows
	Limit     int64    `kettle:"limitRowsNumber" default:"5"`        // how many
	Message   string   `kettle:"logmessage,vars"`                    // text before the values
	Fields    []logged `kettle:"fields>field"`                       // none means all
}

type logged struct {
	Name string `kettle:"name"` // field to log
}

func init() { trans.Register[WriteToLog]("WriteToLog", "Write to log") }

// Plan implements [trans.Step].
func (s *WriteToLog) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	p.KeepsOrder()
	level, known := runlog.ParseLevel(strings.TrimPrefix(s.Level, "log_level_"))
	if !known {
		level = runlog.Rowlevel
	}
	var columns trans.Columns
	for _, f := range s.Fields {
		columns = append(columns, in.Find(f.Name))
	}
	if level == runlog.Nothing || !p.Log.Enabled(level) {
		return p.PassOn(), nil
	}
	if len(columns) == 0 {
		for n, f := range in.Fields() {
			columns = append(columns, trans.Column{Field: f, Index: n})
		}
	}
	limit := int64(math.MaxInt64)
	if s.Limited {
		limit = max(s.Limit, 1)
	}
	show := newDisplay(p, columns.Fields())
	return func(t *engine.Task) error {
		var text []byte
		return in.Each(func(b row.Batch) error {
			shown := columns.In(b)
			for i := range int(min(int64(b.Len), limit-b.Start)) {
				text = s.appendEntry(text[:0], show, shown, i)
				t.Log.Printf(level, "%s", text)
			}
			return t.Send(b)
		})
	}, nil
}

func (s *WriteToLog) appendEntry(text []byte, show display, b row.Batch, i int) []byte {
	text = fmt.Appendf(text, "\n------------> Linenr %d------------------------------\n", b.Start+int64(i)+1)
	if s.Message != "" {
		text = append(append(text, s.Message...), "\n\n"...)
	}
	for n, field := range show {
		if s.ShowNames {
			text = append(append(text, field.name...), " = "...)
		}
		text = append(field.appendValue(text, b.Columns[n], i), '\n')
	}
	return append(text, "\n===================="...)
}
