package document

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/xmldoc"
)

func FuzzEDIFACT(f *testing.F) {
	f.Add("UNA:+.? '\nUNB:1+UNOC:4+a?'b??<'")
	f.Fuzz(func(t *testing.T, message string) {
		xml, err := appendEDIFACT(nil, message)
		if err != nil {
			return
		}
		var scanner xmldoc.Scanner
		scanner.Reset(string(xml))
		if _, err := new(xmldoc.Builder).Parse(&scanner); err != nil {
			t.Fatalf("%q: %v", xml, err)
		}
	})
}
