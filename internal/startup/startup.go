// Package startup makes the start of a process cheap, which is most of the work of a small run. Go initialises it before
// the libraries that take most memory to set themselves up, because it imports so little.
package startup

import (
	"os"
	"runtime/debug"
)

func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(800) // of Go's smallest heap, 4 MiB, so that no cycle starts meanwhile
		adviseHugePages()
	}
}
