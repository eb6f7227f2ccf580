package file

import (
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/job"
)

// FilesExist is true if all of some files or folders exist and can be read.
type FilesExist struct {
	Files []NameLine `kettle:"fields>field"` // the files and folders

	_ string `kettle:"filename,inert"`
}

// falseIsError is the switch with which some tests count an error when they are false, as they once did.
const falseIsError = "KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES"

func init() { job.Register[FilesExist]("FILES_EXIST", "Checks if files exist") }

// Run implements [job.Entry].
func (f *FilesExist) Run(ctx context.Context, t *job.Turn) (bool, error) {
	k := newTally(ctx, t, Success{Condition: ifEnoughDone, Limit: len(f.Files)})
	each(k, all(f.Files), func(line NameLine) error {
		there, err := isThere(t, line.Name)
		if there {
			k.done++
		} else if err == nil && t.Vars.Enabled(falseIsError) {
			err = fmt.Errorf("%s does not exist", line.Name)
		}
		return err
	})
	return k.outcome()
}
