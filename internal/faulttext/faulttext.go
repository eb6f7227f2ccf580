// Package faulttext words faults as Kettle does in its error rows, whose texts users store and match.
package faulttext

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Conversion says why a text is no value of a field.
func Conversion(f *row.Field, dateMask, text string, cause error) string {
	cannot := "\n" + f.Name + " String : couldn't convert "
	stop, located := errors.AsType[mask.UnexpectedError](cause)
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
		fmt.Fprintf(&words, "field %q: %v", f.Name, cause)
	}
	return words.String()
}
