package runlog_test

import (
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// This hands the messages of a run to a program's own log. With an Output, they are written as Kettle's lines or as JSON.
func ExampleLogger_Forward() {
	log := runlog.New(runlog.Options{Level: runlog.Basic}).Forward(func(m runlog.Message) {
		fmt.Printf("%s: %s\n", m.Subject, m.Text)
	})
	log.Secrets().Add("hunter22")
	log.Named("Load").Basicf("connecting with %s", "hunter22")
	log.Debugf("too fine to show")
	// Output: Load: connecting with ***
}
