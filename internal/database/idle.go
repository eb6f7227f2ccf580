package database

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/gooseneck/gooseneck/pkg/run"
)

// idleTime is how long a session waits for its next user. It is less than PostgreSQL waits to drop a database.
const idleTime = 2 * time.Second

// reusable is a wire that is costly to open, and can be made as good as new.
type reusable interface {
	wire
	reset(ctx context.Context) error
	ping(ctx context.Context) error
}

// idleWires are a run's sessions of one kind that no one uses, so that a job's transformations need not each connect.
type idleWires struct {
	mutex sync.Mutex
	wires []*idleWire
}

type idleWire struct {
	reusable
	expiry *time.Timer
}

func (d *Definition) takeIdle(ctx context.Context) wire {
	if d.env == nil {
		return nil
	}
	idle := run.Shared[idleWires](d.env, d.session)
	for {
		w := idle.remove(func(*idleWire) bool { return true })
		if w == nil {
			return nil
		}
		if w.expiry.Stop(); w.ping(ctx) == nil {
			return w.reusable
		}
		w.close()
	}
}

func (d *Definition) putIdle(w wire) {
	ctx, cancel := context.WithTimeout(context.Background(), idleTime)
	defer cancel()
	r, ok := w.(reusable)
	if !ok || r.reset(ctx) != nil {
		w.close()
		return
	}
	idle, entry := run.Shared[idleWires](d.env, d.session), &idleWire{reusable: r}
	idle.mutex.Lock()
	defer idle.mutex.Unlock()
	idle.wires = append(idle.wires, entry)
	entry.expiry = time.AfterFunc(idleTime, func() {
		if idle.remove(func(other *idleWire) bool { return other == entry }) != nil {
			r.close()
		}
	})
}

func (idle *idleWires) remove(wanted func(*idleWire) bool) *idleWire {
	idle.mutex.Lock()
	defer idle.mutex.Unlock()
	n := slices.IndexFunc(idle.wires, wanted)
	if n < 0 {
		return nil
	}
	w := idle.wires[n]
	idle.wires = slices.Delete(idle.wires, n, n+1)
	return w
}
