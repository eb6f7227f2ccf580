package nested

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// MappingOutput is where rows leave a transformation for the Mapping step that runs it.
type MappingOutput struct {
	_ string `kettle:"fields,inert"` // older files list the fields here
}

func init() { trans.Register[MappingOutput]("MappingOutput", "Mapping output specification") }

// Plan implements [trans.Step].
func (*MappingOutput) Plan(p *trans.Planner) (engine.Operator, error) { return p.PassOn(), nil }
