//go:build !purego

package split

import (
	"golang.org/x/sys/cpu"

	"github.com/gooseneck/gooseneck/pkg/row"
)

func classify(blocks []block, text []byte, separator, enclosure byte) {
	if cpu.X86.HasAVX2 && cpu.X86.HasPCLMULQDQ {
		classifyAVX2(blocks, text[:len(blocks)*blockSize], separator, enclosure)
	} else {
		classifyPortable(blocks, text, separator, enclosure)
	}
}

//go:noescape
func classifyAVX2(blocks []block, text []byte, separator, enclosure byte)

func takeByMasks(t *tile, spans []row.Span, nulls []bool, text, ends []byte, enclosure int) {
	done := 0
	if len(spans) >= 8 && cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 {
		done = min(len(spans), tileRows) &^ 7
		takeByMasksAVX2(t, spans[:done], nulls[:done], text, ends, enclosure)
	}
	takeByMasksPortable(t, done, spans, nulls, text, ends, enclosure)
}

// takeByMasksAVX2 takes a multiple of 8 records, and at least 8.
//
//go:noescape
func takeByMasksAVX2(t *tile, spans []row.Span, nulls []bool, text, ends []byte, enclosure int)
