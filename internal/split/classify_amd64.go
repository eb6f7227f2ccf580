//go:build !purego

package split

import "golang.org/x/sys/cpu"

func classify(blocks []block, text []byte, separator, enclosure byte) {
	if cpu.X86.HasAVX2 {
		classifyAVX2(blocks, text[:len(blocks)*blockSize], separator, enclosure)
	} else {
		classifyPortable(blocks, text, separator, enclosure)
	}
}

//go:noescape
func classifyAVX2(blocks []block, text []byte, separator, enclosure byte)
