package flow

import (
	"context"
	"math"
	"time"

	"github.com/gooseneck/gooseneck/pkg/job"
)

// Delay waits for a time.
type Delay struct {
	job.KeepsErrors
	Amount float64 `kettle:"maximumTimeout,vars"` // how long to wait
	Unit   int     `kettle:"scaletime"`           // 0 seconds, 1 minutes, 2 hours
}

func init() { job.Register[Delay]("DELAY", "Wait for") }

// Run implements [job.Entry].
func (d *Delay) Run(ctx context.Context, _ *job.Turn) (bool, error) {
	unit := time.Hour
	switch d.Unit {
	case 0:
		unit = time.Second
	case 1:
		unit = time.Minute
	}
	return true, job.Sleep(ctx, time.Duration(min(d.Amount*float64(unit), math.MaxInt64/2)))
}
