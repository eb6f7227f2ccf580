//go:build !amd64 || purego

package split

import "github.com/gooseneck/gooseneck/pkg/row"

func classify(blocks []block, text []byte, separator, enclosure byte) {
	classifyPortable(blocks, text, separator, enclosure)
}

func takeByMasks(spans []row.Span, nulls []bool, cursors []row.Span, text, ends []byte, enclosure int) {
	takeByMasksPortable(spans, nulls, cursors, text, ends, enclosure)
}
