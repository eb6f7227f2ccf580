package condition

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Send sends the marked rows of a batch over one outlet and the others over another. A nil outlet drops its rows.
func Send(out *engine.Output, b row.Batch, marks []bool, onTrue, onFalse *engine.Outlet) error {
	if onTrue == onFalse {
		return out.SendTo(onTrue, b)
	}
	// Both parts are made before either is sent, because sending waits for the batch's turn.
	var met, rest row.Batch
	if onTrue != nil {
		met = b.Filter(Rows(marks, true))
	}
	if onFalse != nil {
		rest = b.Filter(Rows(marks, false))
	}
	if err := out.SendTo(onTrue, met); err != nil {
		return err
	}
	return out.SendTo(onFalse, rest)
}
