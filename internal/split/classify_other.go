//go:build !amd64 || purego

package split

func classify(blocks []block, text []byte, separator, enclosure byte) {
	classifyPortable(blocks, text, separator, enclosure)
}
