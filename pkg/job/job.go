package job

import (
	"reflect"
	"slices"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Job is a loaded .kjb. It never changes, and may run any number of times at once.
type Job struct {
	*run.Document
	Name       string
	Parameters []params.Declared
	// Entries are those that can be reached from Start, in the order of the file.
	Entries []*EntryNode

	all      []*EntryNode
	start    *EntryNode // nil when there is none
	repeats  bool
	passesID bool
	refused  *run.Error // a setting of the file itself that stops it from running
}

// EntryNode is an entry as the file has it. Each copy of an entry is a node, with hops of its own.
type EntryNode struct {
	run.Place
	XML *settings.Node
	// Index is the entry's position among all those of the file.
	Index int

	header      entryHeader
	kind        run.Kind
	unusable    error // why the entry cannot run
	keepsErrors bool
	aborts      bool
	// out has the enabled hops that can be followed, in the order of the file, which the graph's maps would lose.
	out []hop
}

type hop struct {
	to                   *EntryNode
	onSuccess, onFailure bool
}

// Kind gives the entry's type, or an error if that is not supported.
func (e *EntryNode) Kind() (run.Kind, error) { return e.kind, e.unusable }

// Settings decodes the entry's settings, with the variables of vars. It also reports whether they held a variable.
func (e *EntryNode) Settings(vars *variables.Scope) (entry Entry, usedVariables bool, err error) {
	if e.unusable != nil {
		return nil, false, e.unusable
	}
	decoder := settings.Decoder{Vars: vars}
	entry = reflect.New(e.kind.Settings).Interface().(Entry)
	err = decoder.Decode(e.XML, entry)
	return entry, decoder.UsedVariables, err
}

// Next lists the entries that follow an outcome of e, in the order of the hops.
func (e *EntryNode) Next(ok bool) (next []*EntryNode) {
	for n := e.nextHop(0, ok); n >= 0; n = e.nextHop(n+1, ok) {
		next = append(next, e.out[n].to)
	}
	return next
}

// nextHop gives the first hop from position n on that an outcome follows, or -1.
func (e *EntryNode) nextHop(n int, ok bool) int {
	for ; n < len(e.out); n++ {
		if ok && e.out[n].onSuccess || !ok && e.out[n].onFailure {
			return n
		}
	}
	return -1
}

// CopyNr tells apart the entries that have one name.
func (e *EntryNode) CopyNr() int { return e.header.Copy }

// Aborts reports whether the entry always ends its job as a failure.
func (e *EntryNode) Aborts() bool { return e.aborts }

// Doomed gives the entries from which the job can only fail, because they lead to one that aborts it.
func (j *Job) Doomed() map[*EntryNode]bool {
	doomed := map[*EntryNode]bool{}
	isDoomed := func(e *EntryNode) bool { return doomed[e] }
	for known := -1; known < len(doomed); {
		known = len(doomed)
		for _, e := range j.Entries {
			onFailure := e.Next(false)
			if e.aborts || slices.ContainsFunc(e.Next(true), isDoomed) && (onFailure == nil || slices.ContainsFunc(onFailure, isDoomed)) {
				doomed[e] = true
			}
		}
	}
	return doomed
}

// Start gives the entry at which the job starts, or nil.
func (j *Job) Start() *EntryNode { return j.start }
