package console

import (
	"strconv"
	"testing"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

func TestATerminalShowsTheFirstStepsThatRun(t *testing.T) {
	var w Watcher
	graph := engine.NewGraph(engine.Options{})
	for n := range maxLiveRows + 1 {
		graph.NewTask(strconv.Itoa(n), 0, runlog.Discard())
	}
	defer w.Started("t", graph.Tasks())()
	if rows := w.liveRows(); len(rows) != 20 || rows[19].label != "19" {
		t.Errorf("got %v", rows)
	}
}
