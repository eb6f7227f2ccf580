package spill_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/pkg/spill"
)

func TestScatteredHasTheLengthAskedFor(t *testing.T) {
	for _, n := range []int{0, 5, 87_382, 174_762, 174_763, 1 << 20} {
		if got := spill.Scattered[[3]int32](n); len(got) != n || n > 0 && got[n-1] != [3]int32{} {
			t.Errorf("%d values were asked for, and there are %d", n, len(got))
		}
	}
}
