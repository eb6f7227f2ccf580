package aggregate

import (
	"runtime"
	"unsafe"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// cells is a state of fixed size for each group, which starts as the zero T.
type cells[T any] struct{ of []T }

func (c *cells[T]) grow(groups int) {
	if groups > len(c.of) {
		c.of = spill.GrowScattered(c.of, groups-len(c.of))[:groups]
	}
}

// cachedBytes is about as much state as stays in a core's cache.
const cachedBytes = 256 << 10

// fetch brings the cells of some groups into the cache. In a loop this short the processor waits for many at once.
func (c *cells[T]) fetch(groups []int32) {
	if c.size() <= cachedBytes {
		return
	}
	var touched byte
	for _, g := range groups {
		cell := unsafe.Pointer(&c.of[g])
		touched += *(*byte)(cell) + *(*byte)(unsafe.Add(cell, unsafe.Sizeof(c.of[0])-1))
	}
	runtime.KeepAlive(touched)
}

func (c *cells[T]) reset() {
	clear(c.of)
	c.of = c.of[:0]
}

func (c *cells[T]) size() int {
	var one T
	return cap(c.of) * int(unsafe.Sizeof(one))
}

// column makes the values of a vector, and its nulls, for the groups from start up to end.
func column[V any](start, end int, result func(group int) (value V, ok bool)) ([]V, []bool) {
	values, nulls := make([]V, end-start), row.NoNulls(end-start)
	for n := range values {
		if value, ok := result(start + n); ok {
			values[n] = value
		} else {
			nulls.Set(n)
		}
	}
	return values, nulls.Marks()
}
