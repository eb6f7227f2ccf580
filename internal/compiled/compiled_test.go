package compiled_test

import (
	"strconv"
	"testing"

	"github.com/gooseneck/gooseneck/internal/compiled"
	"github.com/gooseneck/gooseneck/internal/javaregex"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Scripts write the texts of each row over those of the last.
func TestPatternsMayShareTheirMemory(t *testing.T) {
	var cache compiled.Cache
	buffer := make([]byte, 0, 8)
	for n := range 2000 {
		want := strconv.Itoa(n % 700)
		re, err := cache.Regexp(row.Freeze(append(buffer, want...)), 0)
		if err != nil || re.String() != want {
			t.Fatalf("%s gives %v, %v", want, re, err)
		}
	}
}

func TestOptionsAndErrorsAreKept(t *testing.T) {
	var cache compiled.Cache
	plain, _ := cache.Regexp("a", 0)
	folded, _ := cache.Regexp("a", javaregex.IgnoreCase)
	if again, _ := cache.Regexp("a", 0); again != plain || folded == plain {
		t.Error("patterns are not told apart by just their text and flags")
	}
	for range 2 {
		if _, err := cache.Regexp("(", 0); err == nil {
			t.Error("a bad pattern compiles")
		}
	}
}
