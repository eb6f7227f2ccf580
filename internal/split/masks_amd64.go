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

func takeByMasks(spans []row.Span, nulls []bool, cursors []row.Span, text, ends []byte, enclosure int) {
	if cpu.X86.HasBMI1 && cpu.X86.HasBMI2 {
		takeByMasksBMI(spans[:len(cursors)], nulls[:len(cursors)], cursors, text, ends, enclosure)
	} else {
		takeByMasksPortable(spans, nulls, cursors, text, ends, enclosure)
	}
}

//go:noescape
func takeByMasksBMI(spans []row.Span, nulls []bool, cursors []row.Span, text, ends []byte, enclosure int)
