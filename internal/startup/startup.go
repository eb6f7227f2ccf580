// Package startup makes the start of a process cheap, which is most of the work of a small run. Go initialises it before
// the libraries, which take enough memory to start a cycle of the collector, because it imports so little: not even os.
package startup

import "syscall"

func init() {
	if percent, _ := syscall.Getenv("GOGC"); percent == "" {
		setGCPercent(800) // of Go's smallest heap, 4 MiB
		adviseHugePages()
	}
}
