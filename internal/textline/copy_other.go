//go:build !amd64 || purego

package textline

func (l *Lines) copyPlain(q *quoting, at position) position { return l.copyPlainPortable(q, at) }
