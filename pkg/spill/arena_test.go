package spill_test

import (
	"bytes"
	"runtime/debug"
	"testing"

	"github.com/gooseneck/gooseneck/pkg/spill"
)

func TestArenaGivesSeparateMemoryAndRestoresTheLimit(t *testing.T) {
	const limit = 1 << 40
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(limit))
	var arena spill.Arena
	var parts [][]byte
	total := 0
	for n := range 40 {
		size := 1 + n*n*1000
		parts, total = append(parts, arena.Bytes(size)), total+size
		if bytes.Count(parts[n], []byte{0}) != size {
			t.Fatalf("part %d is not %d zeros", n, size)
		}
		copy(parts[n], bytes.Repeat([]byte{byte(n + 1)}, size))
	}
	for n, part := range parts {
		if bytes.Count(part, []byte{byte(n + 1)}) != len(part) {
			t.Errorf("part %d was overwritten", n)
		}
	}
	if arena.Size() < total {
		t.Errorf("the size is %d for %d bytes", arena.Size(), total)
	}
	if arena.Free(); arena.Size() != 0 || debug.SetMemoryLimit(-1) != limit {
		t.Errorf("after Free the size is %d and the limit %d", arena.Size(), debug.SetMemoryLimit(-1))
	}
}
