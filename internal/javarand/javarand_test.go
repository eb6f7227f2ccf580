package javarand_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/javarand"
)

func TestSeedsGiveJavasNumbers(t *testing.T) {
	for seed, want := range map[int64]float64{0: 0.730967787376657, 42: 0.7275636800328681} {
		if got := javarand.New(seed).Float64(); got != want {
			t.Errorf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}
