package suggest_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/suggest"
)

func TestNearest(t *testing.T) {
	among := []string{"amounts", "amount", "name", "a"}
	for name, want := range map[string]string{"AMOUNT": "amount", "nmae": "name", "A": "a", "b": "", "price": "", "": ""} {
		if got, found := suggest.Nearest(name, among); got != want || found != (want != "") {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
