package flow

import (
	"cmp"
	"context"

	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// WriteToLog logs a message. It is true, but hands on the errors before it, so a job that ends here after one fails.
type WriteToLog struct {
	job.KeepsErrors
	Message string       `kettle:"logmessage,vars"`          // the message
	Subject string       `kettle:"logsubject,vars"`          // shown before it
	Level   runlog.Level `kettle:"loglevel" default:"Basic"` // the level from which it shows
}

func init() { job.Register[WriteToLog]("WRITE_TO_LOG", "Write to log") }

// Run implements [job.Entry].
func (w *WriteToLog) Run(_ context.Context, t *job.Turn) (bool, error) {
	if w.Message != "" && w.Level != runlog.Nothing {
		t.Log.Named(cmp.Or(w.Subject, t.Entry.Name)).Printf(w.Level, "%s", w.Message)
	}
	return true, nil
}
