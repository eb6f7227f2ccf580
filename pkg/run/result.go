package run

import (
	"github.com/gooseneck/gooseneck/pkg/runlog"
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
