//go:build !purego

package textline

// copyPlain is [Lines.copyPlainPortable] in SSE2, which every amd64 processor has.
func (l *Lines) copyPlain(q *quoting, at position) position {
	copyPlainSSE2(l, q, &at)
	return at
}

//go:noescape
func copyPlainSSE2(l *Lines, q *quoting, at *position)
