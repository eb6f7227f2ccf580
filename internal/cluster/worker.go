package cluster

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/gooseneck/gooseneck/internal/cli"
	"github.com/gooseneck/gooseneck/internal/cli/option"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// linkLife is how long a worker keeps the key and the plan of a run that has sent it no more work.
const linkLife = time.Minute

// host is a worker.
type host struct {
	name, secret string
	client       client.Client
	log          *runlog.Logger
	memory       *spill.Budget
	busy         sync.WaitGroup

	mu    sync.Mutex
	links map[string]*link
}

// Work is carte -worker. It takes work until ctx ends.
func Work(ctx context.Context, o *option.Values, log *runlog.Logger) error {
	log.Secrets().Add(o.Cluster.Key)
	secret, err := sharedSecret(o.Cluster.Key)
	if err != nil {
		return err
	}
	c, err := connect(ctx, o.Cluster.Temporal, sdkLog(log))
	if err != nil {
		return err
	}
	defer c.Close()
	budget := cmp.Or(o.MaxMemory, cli.DefaultBudget())
	spill.TuneCollector(budget)
	machine, _ := os.Hostname() // it is only shown
	h := &host{
		name: fmt.Sprintf("%s (process %d)", machine, os.Getpid()), secret: secret, client: c, log: log,
		memory: spill.NewBudget(budget, os.TempDir()), links: map[string]*link{},
	}
	fatal := make(chan error, 1)
	w := worker.New(c, o.Cluster.JobQueue(), worker.Options{
		MaxConcurrentActivityExecutionSize: o.Server.Places(),
		WorkerStopTimeout:                  o.Server.DrainTime(),
		DeadlockDetectionTimeout:           noDeadlock,
		WorkflowPanicPolicy:                worker.FailWorkflow, // so that the sender hears of it
		OnFatalError:                       func(err error) { fatal <- err },
	})
	w.RegisterWorkflowWithOptions(h.walk, workflow.RegisterOptions{Name: jobWorkflow})
	w.RegisterActivityWithOptions(h.do, activity.RegisterOptions{Name: taskActivity})
	if err := w.Start(); err != nil {
		return fmt.Errorf("-temporal=%s: %w", o.Cluster.Temporal, err)
	}
	defer every(ctx, linkLife, func(context.Context, int) { h.forgetIdle() })()
	log.Printf(runlog.Minimal, "Taking work from queue %s of %s", o.Cluster.JobQueue(), o.Cluster.Temporal)
	select {
	case err = <-fatal:
	case <-ctx.Done():
	}
	w.Stop()
	h.awaitTasks()
	return err
}

// awaitTasks gives tasks that were stopped a moment to end their commands and hand their work back.
func (h *host) awaitTasks() {
	idle := make(chan struct{})
	go func() {
		h.busy.Wait()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(3 * time.Second):
	}
}

func (h *host) link(ctx context.Context, t ticket) (*link, error) {
	h.mu.Lock()
	l := h.links[t.Run]
	if l == nil {
		l = &link{ticket: t, client: h.client}
		h.links[t.Run] = l
	}
	l.used = time.Now()
	h.mu.Unlock()
	return l, l.open(ctx, h.secret)
}

// forgetIdle leaves a link to the tasks and workflows that still hold it.
func (h *host) forgetIdle() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for id, l := range h.links {
		if time.Since(l.used) > linkLife {
			delete(h.links, id)
		}
	}
}

// sdkLog passes on the warnings of Temporal's SDK, such as that the server is away.
func sdkLog(log *runlog.Logger) slog.Handler {
	return slog.NewTextHandler(lineWriter(func(line string) { log.Warnf("Temporal: %s", line) }), &slog.HandlerOptions{
		Level: slog.LevelWarn,
		ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
			if a.Key == slog.TimeKey || a.Key == slog.LevelKey {
				return slog.Attr{}
			}
			return a
		},
	})
}

type lineWriter func(line string)

func (w lineWriter) Write(p []byte) (int, error) {
	w(strings.TrimSpace(string(p)))
	return len(p), nil
}
