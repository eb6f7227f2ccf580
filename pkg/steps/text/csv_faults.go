package text

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/internal/mask"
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

	cannot := "\n" + f.Name + " String : couldn't convert "
	stop, located := errors.AsType[mask.UnexpectedError](fault.Err)
	var words strings.Builder
	switch {
	case f.Type == row.Date:
		offset := row.Length(text) // a date that is well formed fails at its end
		if located {
			offset = stop.At - 1
		}
		fmt.Fprintf(&words, "%sstring [%s] to a date using format [%s] on offset location %d\n%s\n", cannot, text, dateMask, offset, text)
	case f.Type == row.Integer && located:
		fmt.Fprintf(&words, "\nUnexpected conversion error while converting value [%s String] to an Integer\n", f.Name)
		fmt.Fprintf(&words, "%sString to Integer\n", cannot)
		fmt.Fprintf(&words, "%sString to number : non-numeric character found at position %d for value [%s]\n\n\n", cannot, stop.At, text)
	default:
		fmt.Fprintf(&words, "field %q: %v", f.Name, fault.Err)
	}
	fault.Err = errors.New(words.String())
}
