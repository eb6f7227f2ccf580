package flow

import (
	"context"

	"github.com/gooseneck/gooseneck/pkg/job"
)

// MessageBox logs the message that Kettle's editor would show in a window, and goes on.
type MessageBox struct {
	job.KeepsErrors
	Title   string `kettle:"titremessage,vars"` // title of the message
	Message string `kettle:"bodymessage,vars"`  // the message
}

func init() { job.Register[MessageBox]("MSGBOX_INFO", "Display MsgBox info") }

// Run implements [job.Entry].
func (m *MessageBox) Run(_ context.Context, t *job.Turn) (bool, error) {
	t.Log.Basicf("%s: %s", m.Title, m.Message)
	return true, nil
}
