//go:build !amd64 || purego

package sorter

import (
	"runtime"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// prefetch brings both ends of size bytes of each record into the cache. In a loop this short the processor waits for
// many at once, which it cannot do while it copies.
func prefetch(chunks []row.Records, entries []entry, size int) {
	var touched byte
	for _, e := range entries {
		records := chunks[e.chunk][e.offset:]
		touched += records[0] + records[min(size, len(records))-1]
	}
	runtime.KeepAlive(touched)
}
