package runs

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/cli/option"
	"github.com/gooseneck/gooseneck/internal/history"
	"github.com/gooseneck/gooseneck/internal/server/catalogue"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// Request is what to run. Its files are absolute, and its maker has seen that they may be used.
type Request struct {
	ID    history.ID // a new one if empty
	File  string     // a [catalogue.Item.File]
	Label string     // who or what asks
	Due   time.Time  // when it should start; now if zero
	// Owed says that its maker asks again after a restart, so that it is not recorded if carte ends while it waits.
	Owed bool

	Parameters map[string]string
	Arguments  []string
	Options
	// Output, if set, takes what steps write to the standard output, which otherwise goes to the log.
	Output *os.File

	resumes history.ID
}

// Options is the part of a request that has to be given again when a run is resumed.
type Options struct {
	Config     string            `json:"config,omitempty"`
	Level      string            `json:"level,omitempty"`
	Repository string            `json:"repository,omitempty"`
	Variables  map[string]string `json:"variables,omitempty"`
}

// Program gives the program that runs the file.
func (r *Request) Program() option.Program {
	if catalogue.KindOf(r.File) == history.Job {
		return option.Kitchen
	}
	return option.Pan
}

// words gives the program's options: those that anyone on the machine may see, and those that may hold secrets.
func (r *Request) words() (public, private []string) {
	for _, o := range [][2]string{
		{"runid", string(r.ID)}, {"file", r.File}, {"label", r.Label}, {"config", r.Config}, {"level", r.Level},
		{"rep", r.Repository}, {"resume", string(r.resumes)},
	} {
		if o[1] != "" {
			public = append(public, "-"+o[0]+"="+o[1])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Parameters)) {
		private = append(private, "-param:"+name+"="+r.Parameters[name])
	}
	for _, name := range slices.Sorted(maps.Keys(r.Variables)) {
		private = append(private, "-var:"+name+"="+r.Variables[name])
	}
	return public, append(private, r.Arguments...)
}

// check refuses what would reach the program as something else than it is.
func (r *Request) check() error {
	if _, known := runlog.ParseLevel(r.Level); r.Level != "" && !known {
		return fmt.Errorf("there is no log level %q", r.Level)
	}
	for _, values := range []map[string]string{r.Parameters, r.Variables} {
		for name := range values {
			if strings.TrimSpace(name) == "" || strings.Contains(name, "=") {
				return errors.New(`the name of a parameter or variable is empty, or has "=" in it`)
			}
		}
	}
	for n, argument := range r.Arguments {
		if !option.IsPositional(r.Program(), argument) {
			return fmt.Errorf("argument %d is empty, or would count as an option of %s", n+1, r.Program())
		}
	}
	return nil
}

// Check reads the request's options as its program will, and so finds a bad configuration before it is due.
func (r *Request) Check(getenv func(name string) string) error {
	if err := r.check(); err != nil || r.Config == "" {
		return err
	}
	values, err := option.Parse(r.Program(), slices.Concat(r.words()), getenv)
	if err == nil && values.Recovery.Daemon {
		err = fmt.Errorf("%s: a run of carte cannot be a daemon", r.Config)
	}
	return err
}
