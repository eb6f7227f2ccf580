package split

import (
	"strings"
	"unsafe"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// uncleared gives size bytes of any content, for a caller that writes each before it is read. Clearing what is about
// to be overwritten would be a fifth of the cost of splitting, and a strings.Builder is the only way to avoid it.
func uncleared(size int) []byte {
	var b strings.Builder
	b.Grow(size)
	b.WriteByte(0) // an empty string need not point into the buffer
	return unsafe.Slice(unsafe.StringData(b.String()), size)
}

// unclearedColumns is uncleared for n spans and their nulls.
func unclearedColumns(n int) ([]row.Span, []bool) {
	const spanSize = int(unsafe.Sizeof(row.Span{}))
	// The allocator aligns a size that is a multiple of 8.
	memory := uncleared((spanSize+1)*n&^7 + 16)
	return unsafe.Slice((*row.Span)(unsafe.Pointer(&memory[0])), n), unsafe.Slice((*bool)(unsafe.Pointer(&memory[spanSize*n])), n)
}
