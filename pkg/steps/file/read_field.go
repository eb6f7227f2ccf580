package file

import (
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// readField is the settings of a field whose text a step takes from a file.
type readField struct {
	trans.FieldSpec
	Trim row.Trim `kettle:"trim_type"` // which ends of the text to trim
}

// compile gives the field and the way to read it. untyped is its type if the settings name none.
func (s *readField) compile(p *trans.Planner, untyped row.Type) (row.Field, row.Converter) {
	f := s.Field()
	if s.Type == row.None {
		f.Type = untyped
	}
	var err error
	f.Name, err = p.Vars.Expand(f.Name)
	p.Fail(err)
	trimmed := f
	trimmed.Trim = s.Trim
	return f, p.Parser(trimmed)
}
