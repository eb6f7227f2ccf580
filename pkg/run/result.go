package run

import (
	"iter"
	"runtime"
	"time"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// Result is what a transformation or job entry hands to the next. It is a value: what it refers to never changes.
type Result struct {
	OK         bool
	Errors     int64
	Stopped    bool // it was aborted or cancelled
	ExitStatus int  // of a command
	Lines      Lines
	// FilesRetrieved is how many files the last entry that fetched any from a server, or deleted any there, counted.
	FilesRetrieved int64
	// Depth is how many hops from Start the last Transformation, Job or Shell entry ran: Kettle's "nr".
	Depth int
	// Rows is nil when there are none. From a transformation, nil means that it has no step that sets them.
	Rows *Rows
	// Files are, from a transformation, only those that it added.
	Files FileSet
	// Log is what the last entry that logged anything has logged, with all that it called. It may be nil.
	Log *runlog.Tail
}

// Lines are Kettle's row counts of a result.
type Lines struct {
	Input, Output, Read, Written, Updated, Deleted, Rejected int64
}

// Plus gives the sums of both counts.
func (l Lines) Plus(o Lines) Lines {
	return Lines{
		l.Input + o.Input, l.Output + o.Output, l.Read + o.Read, l.Written + o.Written,
		l.Updated + o.Updated, l.Deleted + o.Deleted, l.Rejected + o.Rejected,
	}
}

// FileType says what a result file is for.
type FileType uint8

// The types of result files.
const (
	GeneralFile FileType = iota
	LogFile
	ErrorLineFile
	ErrorFile
	WarningFile
)

// File is a file that a step or entry added to the result.
type File struct {
	Path    files.Path
	Type    FileType
	Origin  string // the step or entry
	Parent  string // its transformation or job
	Comment string
	Added   time.Time
}

// Rows are the rows of a result, decoded, and within the memory budget. A nil *Rows has none.
type Rows struct {
	Fields  row.Fields
	batches *spill.List
	spoilt  error
}

// NewRows starts an empty set of rows. Results share rows freely, so the garbage collector frees their budget.
func NewRows(fields row.Fields, memory *spill.Budget) *Rows {
	rows := &Rows{Fields: fields, batches: memory.NewList()}
	runtime.AddCleanup(rows, (*spill.List).Close, rows.batches)
	return rows
}

// Append adds rows. It is for the maker of the set alone, before the set goes into a result.
func (r *Rows) Append(b row.Batch) error {
	defer runtime.KeepAlive(r)
	return r.batches.Append(b)
}

// Close frees the rows at once, for one who knows that no result holds them any more.
func (r *Rows) Close() {
	if r != nil {
		r.batches.Close()
	}
}

// Spoil makes reading the rows give an error. Like Append, it is for the maker of the set.
func (r *Rows) Spoil(err error) { r.spoilt = err }

// Len gives the number of rows.
func (r *Rows) Len() int64 {
	if r == nil {
		return 0
	}
	defer runtime.KeepAlive(r)
	return r.batches.Rows()
}

// Batches gives the rows in order.
func (r *Rows) Batches() iter.Seq2[row.Batch, error] {
	return func(yield func(row.Batch, error) bool) {
		defer runtime.KeepAlive(r)
		if r != nil && r.spoilt != nil {
			yield(row.Batch{}, r.spoilt)
			return
		}
		for n := 0; r != nil && n < r.batches.Len(); n++ {
			if !yield(r.batches.At(n)) {
				return
			}
		}
	}
}
