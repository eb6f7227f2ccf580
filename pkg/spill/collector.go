package spill

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// TuneCollector suits Go's collector to runs, whose batches are garbage that is made at a gigabyte a second and
// costs almost nothing to collect. It holds for the whole process, so it is for a main function to call, with the sum of
// its budgets or 0. GOGC and GOMEMLIMIT keep the last word.
func TuneCollector(budget int64) {
	// The budget counts only the rows that steps hold. The margin is for those on their way, and for garbage.
	if budget > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(budget + max(budget/4, 160<<20))
	}
	if os.Getenv("GOGC") == "" {
		pacing.Do(func() { keepHeadroom(100) })
	}
}

// pacing is for the process, like the collector.
var pacing sync.Once

// keepHeadroom lets a small heap grow by 32 MiB between cycles. A large one doubles as usual only if it is full of
// pointers: rows have few, so collecting them costs less than fresh memory does. Go has no such settings, so the
// percentage is worked out again after each cycle.
func keepHeadroom(percentBefore int) {
	const leastHeadroom, runtimeMinimum = 32 << 20, 4 << 20
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live, scanned := max(heap[0].Value.Uint64(), runtimeMinimum), heap[1].Value.Uint64()
	percent := int(100 * max(leastHeadroom, min(live/4+4*scanned, live)) / live)
	if percent != percentBefore {
		debug.SetGCPercent(percent)
	}
	runtime.AddCleanup(new(*byte), keepHeadroom, percent)
}
