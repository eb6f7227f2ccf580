//go:build !amd64 || purego

package split

import "github.com/gooseneck/gooseneck/pkg/row"

func classify(blocks []block, text []byte, separator, enclosure byte) {
	classifyPortable(blocks, text, separator, enclosure)
}

func takeByMasks(t *tile, spans []row.Span, nulls []bool, text, ends []byte, enclosure int) {
	takeByMasksPortable(t, 0, spans, nulls, text, ends, enclosure)
}
