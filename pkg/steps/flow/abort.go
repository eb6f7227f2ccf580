package flow

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Abort ends the run when more rows reach it than it allows.
type Abort struct {
	Threshold string `kettle:"row_threshold,vars" default:"0"`                        // rows to allow
	Message   string `kettle:"message,vars"`                                          // what to log
	LogRows   bool   `kettle:"always_log_rows"`                                       // log the allowed rows too
	Option    string `kettle:"abort_option" oneof:"ABORT,ABORT_WITH_ERROR,SAFE_STOP"` // SAFE_STOP only ends the reading
	WithError bool   `kettle:"abort_with_error" default:"Y"`                          // the option, in older files
}

func init() { trans.Register[Abort]("Abort", "Abort") }

// Plan implements [trans.Step].
func (s *Abort) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	p.KeepsOrder()
	show := newDisplay(p, in.Fields())
	level := runlog.Rowlevel
	if s.LogRows {
		level = runlog.Minimal
	}
	return func(t *engine.Task) error {
		allowed, err := strconv.ParseInt(strings.TrimSpace(s.Threshold), 10, 64)
		if err != nil || allowed < 0 {
			t.Log.Errorf("the threshold %q is not a number of rows, so none is allowed", s.Threshold)
			allowed = 0
		}
		return in.Each(func(b row.Batch) error {
			if b.Start > allowed {
				return t.Send(b) // these were on their way at a safe stop
			}
			sound := int(min(int64(b.Len), allowed-b.Start))
			for i := 0; i < sound && t.Log.Enabled(level); i++ {
				t.Log.Printf(level, "Seen row nr %d : %s", b.Start+int64(i)+1, show.row(b, i))
			}
			if err := t.Send(b.Slice(0, sound)); err != nil || sound == b.Len {
				return err
			}
			if err := s.abort(t, allowed+1, show.row(b, sound)); err != nil {
				return err
			}
			return t.Send(b.Slice(sound, b.Len))
		})
	}, nil
}

func (s *Abort) abort(t *engine.Task, number int64, culprit []byte) error {
	const cause = "Row nr %d causing abort %q: %s"
	message := cmp.Or(s.Message, fmt.Sprintf("Aborting after having seen %d rows.", number))
	switch {
	case s.Option == "SAFE_STOP":
		t.Log.Errorf(cause, number, "Stop input processing", culprit)
		t.Log.Errorf("%s", message)
		t.StopSources()
	case s.Option == "ABORT" || s.Option == "" && !s.WithError:
		t.Log.Errorf(cause, number, "Abort the running transformation", culprit)
		t.Log.Errorf("%s", message)
		t.Abort()
	default:
		t.Log.Errorf(cause, number, "Abort and log as an error", culprit)
		return errors.New(message)
	}
	return nil
}
