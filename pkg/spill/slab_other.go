//go:build !linux

package spill

type slab struct{ bytes []byte }

func newSlab(size int) slab { return slab{make([]byte, size)} }

func (slab) free() {}

func adviseHugePages([]byte) {}
