package spill

// Arena hands out memory that is all given back at once, for a holder that reads much of it in random order. Where it
// can, it takes large amounts from the system in huge pages, which makes both filling and reading them several times
// cheaper. The zero value is ready for use, by one goroutine at a time.
type Arena struct {
	slabs []slab
	rest  []byte
	size  int
}

const (
	// The first bytes come from the heap, so that a small job asks nothing of the system.
	heapBytes = 2 << 20
	slabSize  = 8 << 20
)

// Bytes gives zeroed memory, aligned to eight bytes. It must hold no pointers, and nothing may refer to it after Free.
func (a *Arena) Bytes(size int) []byte {
	whole := (size + 7) &^ 7
	a.size += whole
	switch {
	case a.size <= heapBytes:
		return make([]byte, size, whole)
	case whole > slabSize/8:
		return a.newSlab(whole)[:size]
	case whole > len(a.rest):
		a.size += len(a.rest)
		a.rest = a.newSlab(slabSize)
	}
	part := a.rest[:size:whole]
	a.rest = a.rest[whole:]
	return part
}

func (a *Arena) newSlab(size int) []byte {
	s := newSlab(size)
	a.slabs = append(a.slabs, s)
	return s.bytes
}

// Size gives the bytes in use, with those that were left over at the ends of slabs.
func (a *Arena) Size() int { return a.size }

// Free gives everything back. The arena may be used again.
func (a *Arena) Free() {
	for _, s := range a.slabs {
		s.free()
	}
	*a = Arena{}
}
