package job

import (
	"context"
	"math"
	"time"

	"github.com/gooseneck/gooseneck/internal/pause"
)

// Duration gives n units, and keeps that within what a duration can hold. A negative n gives 0.
func Duration(n int, unit time.Duration) time.Duration {
	return min(time.Duration(max(n, 0)), math.MaxInt64/2/unit) * unit
}

// Sleep waits for d, or gives the cause that ended ctx before that.
func Sleep(ctx context.Context, d time.Duration) error {
	if pause.For(ctx, d) {
		return nil
	}
	return context.Cause(ctx)
}

// Poll looks at an interval until look gives true or an error. It gives false after the timeout, unless that is 0.
func Poll(ctx context.Context, interval, timeout time.Duration, look func() (bool, error)) (bool, error) {
	deadline := time.Now().Add(timeout)
	for {
		if found, err := look(); found || err != nil {
			return found, err
		}
		next := interval
		if timeout > 0 {
			if next = min(next, time.Until(deadline)); next <= 0 {
				return false, nil
			}
		}
		if err := Sleep(ctx, next); err != nil {
			return false, err
		}
	}
}
