package row

import (
	"runtime"
)

// cachedText is about as much text as stays in a core's cache.
const cachedText = 256 << 10

// TakeScattered is [Batch.Take] for rows from all over a large batch. It copies their text together, since whoever
// reads it later would wait for the memory of each value in turn, whereas a short loop waits for many at once.
func (b Batch) TakeScattered(rows []int32) Batch {
	taken := b.Take(rows)
	for _, v := range taken.Columns {
		if len(v.text) > cachedText {
			v.fetchText()
			v.copyText()
		}
	}
	return taken
}

func (v *Vector) fetchText() {
	var touched byte
	for _, span := range v.spans {
		touched += v.text[min(int(span.Start), len(v.text)-1)]
	}
	runtime.KeepAlive(touched)
}

// copyText gives a vector that is still being made a text of its own.
func (v *Vector) copyText() {
	size := v.TextSize()
	if size > len(v.text) {
		return // a few long values, taken many times
	}
	text, at := make([]byte, size), 0
	for i, span := range v.spans {
		start := at
		at = putText(text, at, size, v.text, span)
		v.spans[i] = Span{uint32(start), uint32(at)}
	}
	v.text, v.place = Freeze(text), nil
}
