package file

import (
	"cmp"
	"context"
	"time"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// WaitForFile waits until a file or folder exists.
type WaitForFile struct {
	File          string `kettle:"filename,vars"`                      // the file or folder
	Timeout       int    `kettle:"maximum_timeout,vars"`               // seconds after which to give up; 0 waits for ever
	Interval      int    `kettle:"check_cycle_time,vars" default:"60"` // seconds between two looks
	TrueOnTimeout bool   `kettle:"success_on_timeout"`                 // giving up is true
	UntilSteady   bool   `kettle:"file_size_check"`                    // then wait until its size stays the same for an interval
	AddToResult   bool   `kettle:"add_filename_result"`                // add the file to the result
}

const usualInterval = time.Minute

func init() { job.Register[WaitForFile]("WAIT_FOR_FILE", "Wait for file") }

// Run implements [job.Entry].
func (w *WaitForFile) Run(ctx context.Context, t *job.Turn) (bool, error) {
	path, err := t.Path(w.File)
	if err != nil {
		return false, err
	}
	interval := cmp.Or(job.Duration(w.Interval, time.Second), usualInterval)
	found, err := job.Poll(ctx, interval, job.Duration(w.Timeout, time.Second), func() (bool, error) { return path.Exists(), nil })
	if err != nil {
		return false, err
	}
	if !found {
		t.Log.Basicf("%s did not appear within %d s", t.Env.Label(path), w.Timeout)
		return w.TrueOnTimeout, nil
	}
	if path.IsDir() {
		return true, nil
	}
	if w.AddToResult {
		t.AddFile(path, run.GeneralFile)
	}
	if w.UntilSteady {
		return true, awaitSteadySize(ctx, path, interval)
	}
	return true, nil
}

func awaitSteadySize(ctx context.Context, path files.Path, interval time.Duration) error {
	for before := int64(-1); ; {
		size, err := sizeOf(path)
		if err != nil || size == before {
			return err
		}
		if err := job.Sleep(ctx, interval); err != nil {
			return err
		}
		before = size
	}
}
