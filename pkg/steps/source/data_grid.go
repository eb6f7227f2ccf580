package source

import (
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// DataGrid sends a table of rows that is typed into the step.
type DataGrid struct {
	Fields []gridField `kettle:"fields>field"`
	Lines  []gridLine  `kettle:"data>line"`

	_ struct{} `injection:"anew"`
}

type gridField struct {
	trans.FieldSpec
	NullIf string `kettle:"field_null_if"`                          // the text, in any case, that stands for null
	Empty  bool   `kettle:"set_empty_string" inject:"EMPTY_STRING"` // every row has the empty string
}

type gridLine struct {
	Items []string `kettle:"item" inject:"DATA_VALUE"` // one value for each field, in that field's format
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
			rows.Columns = append(rows.Columns, parse(s.texts(p, n, f.Type), &bad))
		}
	}
	if len(bad) > 0 {
		first := bad.FirstOfEachRow()[0]
		err := fmt.Errorf("in the grid, %w", engine.RowError(rows, first))
		if f := fields[fields.Index(first.Field)]; f.Type.IsTime() && f.Mask == "" {
			err = trans.Doubtful(err) // kettle.properties may set another default mask
		}
		return nil, err
	}
	p.Output(fields)
	return func(t *engine.Task) error { return t.Send(rows) }, nil
}

// texts gives one column of the grid.
func (s *DataGrid) texts(p *trans.Planner, column int, t row.Type) *row.Vector {
	f := &s.Fields[column]
	cell := p.Cell(t, f.NullIf, "")
	texts := row.NewBuilder(row.String, len(s.Lines))
	for _, line := range s.Lines {
		switch {
		case f.Empty:
			texts.AppendText("")
		case column < len(line.Items):
			cell.Append(texts, line.Items[column])
		default:
			cell.Append(texts, "")
		}
	}
	return texts.Vector()
}
