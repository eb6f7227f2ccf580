// Package suggest finds the name that a mistyped one probably stands for.
package suggest

import (
	"fmt"
	"strings"

	"github.com/xrash/smetrics"
)

// Nearest returns the name in among that is closest to name, if any is close enough to be a slip.
// Letter case does not count, and of equally close names the first wins.
func Nearest(name string, among []string) (string, bool) {
	name = strings.ToLower(name)
	// A swap of two letters is two edits, which a name of four letters is allowed.
	allowed := min((len(name)+2)/3, len(name)-1, 4)
	nearest, found := "", false
	for _, candidate := range among {
		lower := strings.ToLower(candidate)
		if max(len(lower)-len(name), len(name)-len(lower)) > allowed {
			continue
		}
		if distance := smetrics.WagnerFischer(name, lower, 1, 1, 1); distance <= allowed {
			nearest, found, allowed = candidate, true, distance-1
		}
	}
	return nearest, found
}

// Hint returns ` (did you mean "x"?)`, to end a message with, or "" if no name is close.
func Hint(name string, among []string) string {
	if nearest, found := Nearest(name, among); found {
		return fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return ""
}
