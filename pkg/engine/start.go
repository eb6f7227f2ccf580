package engine

import "time"

// briefRun is how long the tasks of a graph may take turns on one goroutine.
const briefRun = 200 * time.Microsecond

// runTasks runs all tasks to their end. For a few rows, starting goroutines and waking cores costs more than the
// work, which counts in a loop of small runs. So the tasks first run here, one after another, and get goroutines of
// their own as soon as one of them would wait for another, or takes long.
func (g *Graph) runTasks() {
	g.running.Add(len(g.tasks))
	timer := time.AfterFunc(briefRun, g.spread)
	for t := g.nextTask(); t != nil; t = g.nextTask() {
		g.runTask(t)
	}
	timer.Stop()
	g.running.Wait()
}

// spread starts each task that has not started in a goroutine of its own.
func (g *Graph) spread() {
	for t := g.nextTask(); t != nil; t = g.nextTask() {
		go g.runTask(t)
	}
}

func (g *Graph) nextTask() *Task {
	count := int64(len(g.tasks))
	if g.started.Load() < count {
		if n := g.started.Add(1); n <= count {
			return g.tasks[n-1]
		}
	}
	return nil
}

func (g *Graph) runTask(t *Task) {
	defer g.running.Done()
	t.run()
}
