package text

import (
	"errors"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/faulttext"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// inKettlesWords gives a fault of CSV input the texts that Kettle puts in an error row, which users store and match.
// Where Kettle should name the field, it gives its type.
func inKettlesWords(fault *row.Fault, f *row.Field, dateMask, text string) {
	size := ""
	switch {
	case f.Length <= 0 || !f.Type.IsNumeric():
	case f.Type != row.Integer && f.Precision > 0:
		size = fmt.Sprintf("(%d, %d)", f.Length, f.Precision)
	default:
		size = fmt.Sprintf("(%d)", f.Length)
	}
	fault.Field = f.Type.String() + size + "<binary-string>"
	fault.Err = errors.New(faulttext.Conversion(f, dateMask, text, fault.Err))
}
