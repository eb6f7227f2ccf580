package source

import (
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// DataGrid sends a table of rows that is typed into the step.
type DataGrid struct {
	Fields []gridField `kettle:"fields>field"`
	Lines  []gridLine  `kettle:"data>line"`
}

type gridField struct {
	trans.FieldSpec
	NullIf string `kettle:"field_null_if"`    // the text, in any case, that stands for null
	Empty  bool   `kettle:"set_empty_string"` // every row has the empty string
}

type gridLine struct {
	Items []string `kettle:"item"` // one value for each field, in that field's format
}

func init() { trans.Register[DataGrid]("DataGrid", "Data grid") }

// Plan implements [trans.Step].
func (s *DataGrid) Plan(p *trans.Planner) (engine.Operator, error) {
	var fields row.Fields
	rows := row.Batch{Len: len(s.Lines)}
	var bad row.Faults
	for n := range s.Fields {
		if s.Fields[n].Name == "" {
			continue
		}
		f := s.Fields[n].Field()
		f.Cuts = f.Length > 0
		fields = fields.With(f)
		if parse := p.Converter(f.As(row.String), f.Type); !p.Failed() {
			rows.Columns = append(rows.Columns, parse(s.texts(p, n, f.Type == row.String), &bad))
		}
	}
	if len(bad) > 0 {
		return nil, fmt.Errorf("in the grid, %w", engine.RowError(rows, bad.FirstOfEachRow()[0]))
	}
	p.Output(fields)
	return func(t *engine.Task) error { return t.Send(rows) }, nil
}

// texts gives one column of the grid, with Kettle's choice between null and the empty string.
func (s *DataGrid) texts(p *trans.Planner, column int, isString bool) *row.Vector {
	isSet := func(name string) bool { value, _ := p.Vars.Get(name); return row.IsTrue(value) }
	keepSpaces := isSet("KETTLE_DO_NOT_NORMALIZE_SPACES_ONLY_STRING_TO_EMPTY")
	missing := row.Value{Valid: isString && p.Rules.EmptyIsValue && !isSet("KETTLE_DO_NOT_NORMALIZE_NULL_STRING_TO_EMPTY")}
	f, empty := &s.Fields[column], row.Value{Valid: isString}
	texts := row.NewBuilder(row.String, len(s.Lines))
	for _, line := range s.Lines {
		var item string
		if column < len(line.Items) {
			item = line.Items[column]
		}
		switch bare := strings.TrimRight(item, " "); {
		case f.Empty:
			texts.Append(empty)
		case item == "":
			texts.Append(missing)
		case f.NullIf != "" && strings.EqualFold(bare, strings.TrimRight(f.NullIf, " ")),
			f.NullIf == "" && bare == "" && !keepSpaces:
			texts.Append(empty)
		default:
			texts.AppendText(item)
		}
	}
	return texts.Vector()
}
