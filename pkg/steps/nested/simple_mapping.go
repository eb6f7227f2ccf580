package nested

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// SimpleMapping is a Mapping with one input and one output, for which no steps are named.
type SimpleMapping struct{ MappingCall }

func init() { trans.Register[SimpleMapping]("SimpleMapping", "Simple mapping (sub-transformation)") }

// Plan implements [trans.Step].
func (s *SimpleMapping) Plan(p *trans.Planner) (engine.Operator, error) {
	s.Inputs, s.Outputs = onlyPath(s.Inputs), onlyPath(s.Outputs)
	return s.plan(p)
}

func onlyPath(paths []mappingPath) []mappingPath {
	if len(paths) == 0 {
		return []mappingPath{{}}
	}
	return []mappingPath{{RenameBack: paths[0].RenameBack, Renames: paths[0].Renames}}
}
