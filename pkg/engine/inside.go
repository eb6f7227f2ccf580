package engine

import (
	"context"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// RunInside runs the graph as the work of a task of another graph. The outputs that would be committed at its end are
// staged in that task instead, and a safe stop of either graph's sources reaches the other.
func (g *Graph) RunInside(owner *Task) error {
	g.owner = owner
	err := g.Run(owner.graph.ctx)
	if g.StoppedSafely() {
		owner.StopSources()
	}
	return err
}

// StoppedSafely reports whether a task has called [Task.StopSources].
func (g *Graph) StoppedSafely() bool { return g.safeStop.Load() }

// release lets go of the outputs of a task once the run has succeeded.
func (g *Graph) release(t *Task) error {
	if g.owner == nil {
		return t.publish()
	}
	g.owner.staged, t.staged = append(g.owner.staged, t.staged...), nil
	return nil
}

// EachUntil is [Input.Each] for a reader that may have to stop before the input's task does, such as a task of a graph
// inside it. The task must read concurrently, or have read its other inputs to their end.
func (in *Input) EachUntil(ctx context.Context, use func(b row.Batch) error) error {
	in.interrupt = ctx.Done()
	return in.Each(func(b row.Batch) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return use(b)
	})
}
