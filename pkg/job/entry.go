package job

import (
	"context"
	"reflect"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/run"
)

// Entry is the settings of a job entry, in a struct whose `kettle` tags say where each stands in the XML. They are
// decoded anew, with the job's variables as they then are, each time the entry runs.
type Entry interface {
	// Run does the work, and says whether the success hops or the failure hops follow. An error is logged with its
	// place, counts as one, and is a failure.
	Run(ctx context.Context, t *Turn) (ok bool, err error)
}

// Checker is an entry that can find faults in its settings without running.
type Checker interface {
	// Check changes nothing and opens no connection. It is called by [Job.Check], and before a job starts, which an
	// error that matches errors.ErrUnsupported prevents. In a report its error is only a warning if the settings hold
	// a variable, unless it is marked by [run.Definite].
	Check(t *Turn) error
}

// KeepsErrors is embedded by an entry that sees the count of errors before it, which is otherwise set to zero.
type KeepsErrors struct{}

func (KeepsErrors) keepsErrors() {}

// Aborts is embedded by an entry that always ends its job as a failure.
type Aborts struct{ KeepsErrors }

func (Aborts) aborts() {}

// Repeater is the entry at which a job can start.
type Repeater interface {
	// Starts reports whether the job starts here, and whether it then starts again each time that it ends.
	Starts() (starts, repeats bool)
}

var registry run.Registry

// Register makes E the entry of a type. ids is the type as the XML has it, then any older ones, with commas between.
func Register[E any, P interface {
	*E
	Entry
}](ids, title string) {
	registry.Add(run.Kind{IDs: strings.Split(ids, ","), Title: title, Settings: reflect.TypeFor[E]()})
}

// Kinds lists the registered types of entry.
func Kinds() []run.Kind { return registry.All() }
