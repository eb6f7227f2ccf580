package run

import "time"

// Batch is the number of a run, and the dates that it is to cover. Log tables supply them.
type Batch struct {
	// ID is, without a log table, 0 for a transformation and -1 for a job.
	ID       int64
	From, To time.Time
	// PassesID says that a job hands its ID to what it calls.
	PassesID bool
}

// Earliest is where Kettle starts a date range that no earlier run gives a start for.
func Earliest() time.Time { return time.UnixMilli(-2208992400000) }

// JobBatchID gives the id that the nearest job passes down, or 0 if it passes none. That is the id which it was itself
// passed, or else its own.
func (f *Frame) JobBatchID() int64 {
	job := f
	for job != nil && !job.IsJob {
		job = job.Caller
	}
	if job == nil || !job.Batch.PassesID {
		return 0
	}
	if above := job.Caller; above != nil && above.Batch.PassesID && (above.Batch.ID > 0 || job.Batch.ID < 0) {
		return above.Batch.ID
	}
	return job.Batch.ID
}
