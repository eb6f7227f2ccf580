package row

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Place is a position in a text file.
type Place struct {
	File string
	Line int64 // from 1; 0 where File says it all
	// After is the text from the start of Line up to the position. Its lines are counted only for a message.
	After string
}

// String gives the file and the line.
func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s line %d", p.File, p.Line+int64(CountLines(p.After)))
}

// CountLines counts the line breaks in s, each an LF, a CRLF or a lone CR.
func CountLines(s string) int {
	return strings.Count(s, "\n") + strings.Count(s, "\r") - strings.Count(s, "\r\n")
}

// Fault says what is wrong with one row of a batch. The engine sends the row down the step's error hop or, where
// there is none, fails the run with it.
type Fault struct {
	Row   int // within the batch
	Field string
	Code  string // Kettle's error code; empty means the step's usual one
	Place Place  // where the value was read, if known
	Err   error
}

// Faults collects the faults of one batch, in any order.
type Faults []Fault

// Add notes a bad value.
func (fs *Faults) Add(row int, field string, err error) {
	*fs = append(*fs, Fault{Row: row, Field: field, Err: err})
}

// Sort puts the faults in row order, keeping the order of those of one row.
func (fs Faults) Sort() {
	order := make([]uint64, len(fs)) // numbers are much quicker to move than faults
	for n := range fs {
		order[n] = uint64(fs[n].Row)<<32 | uint64(n)
	}
	if slices.IsSorted(order) {
		return
	}
	slices.Sort(order)
	unsorted := slices.Clone(fs)
	for n, place := range order {
		fs[n] = unsorted[uint32(place)]
	}
}

// First gives the first fault of the earliest row. There must be one.
func (fs Faults) First() Fault {
	return slices.MinFunc(fs, func(a, b Fault) int { return a.Row - b.Row })
}

// FirstOfEachRow sorts the faults, and drops those that follow another of the same row.
func (fs Faults) FirstOfEachRow() Faults {
	fs.Sort()
	return slices.CompactFunc(fs, func(a, b Fault) bool { return a.Row == b.Row })
}

// SoundRows lists those of n rows that have no fault. The faults must be sorted.
func (fs Faults) SoundRows(n int) []int32 {
	sound := make([]int32, 0, n)
	for i := range n {
		if len(fs) == 0 || fs[0].Row != i {
			sound = append(sound, int32(i))
		}
		for len(fs) > 0 && fs[0].Row == i {
			fs = fs[1:]
		}
	}
	return sound
}

// Quote quotes a value for a message, cutting a long one short.
func Quote(s string) string {
	const most = 80
	if len(s) > most {
		return strconv.Quote(strings.ToValidUTF8(s[:most], "")) + "…"
	}
	return strconv.Quote(s)
}
