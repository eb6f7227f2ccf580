// Package pause waits in a way that a context can end.
package pause

import (
	"context"
	"time"
)

// For waits for d, and reports whether that has passed before ctx ended.
func For(ctx context.Context, d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-ctx.Done():
		return false
	}
}
