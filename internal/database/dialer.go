package database

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

// dialer opens a session.
type dialer func(context.Context) (wire, error)

// connectTimeout is how long a server has to answer, unless an option says otherwise.
const connectTimeout = 30 * time.Second

// within gives up on a server that has not let a session start in time. Not every driver heeds its context.
func (dial dialer) within(timeout time.Duration) dialer {
	return func(outer context.Context) (wire, error) {
		ctx, cancel := context.WithTimeout(outer, timeout)
		defer cancel()
		type opened struct {
			wire
			err error
		}
		done := make(chan opened)
		go func() {
			w, err := dial(ctx)
			select {
			case done <- opened{w, err}:
			case <-ctx.Done():
				if err == nil {
					w.close()
				}
			}
		}()
		select {
		case o := <-done:
			if deadline, _ := ctx.Deadline(); o.err == nil || time.Now().Before(deadline) {
				return o.wire, o.err
			}
		case <-ctx.Done():
		}
		return nil, cmp.Or(outer.Err(), fmt.Errorf("the server has not answered within %v", timeout))
	}
}
