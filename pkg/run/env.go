package run

import (
	"sync"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/spill"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Env is what all the files of one run share, and what separates it from other runs in the process.
// A part of a run may work in a copy with other settings, which still shares connections and loaded files.
type Env struct {
	// Global holds kettle.properties and the variables that Kettle sets for the whole JVM.
	Global *variables.Scope
	Files  files.System
	Engine engine.Options
	// Repository is the file repository that the run is connected to, or nil. See [Env.Connect].
	Repository *Repository
	// Observer, if set, sees every transformation run.
	Observer Observer
	// Watchers are asked about every file of this run, after those of [RegisterWatcher].
	Watchers []Watcher
	// Revise, if set, may change each job and transformation after it is parsed and before it is built.
	Revise func(*Document) error
	// Variant tells Revise, as [Document.Variant], which part of the run reads a file. Each variant is loaded apart.
	Variant string
	// Modules are files of JavaScript whose functions every script may call.
	Modules []files.Path
	// Environ is NAME=value for each variable that commands get besides those of this process.
	Environ []string
	// Policy says what becomes of data that does not fit.
	Policy Policy
	// Optimise is how much a plan may be rearranged, from 0 to 3. No level changes a result.
	Optimise int

	loaded *sync.Map // see Load
	shared *sync.Map // see Shared
}

// NewEnv gives an environment with default settings and no limit on memory.
func NewEnv(global *variables.Scope) *Env {
	return &Env{
		Global:   global,
		Files:    files.System{Mounts: &files.Mounts{Vars: global}},
		Engine:   engine.Options{Memory: spill.NewBudget(0, "")},
		Optimise: 2,
		loaded:   new(sync.Map),
		shared:   new(sync.Map),
	}
}

// Close ends the run's connections to file servers.
func (e *Env) Close() { e.Files.Mounts.Close() }

// Call gives the call of a run's top file.
func (e *Env) Call(log *runlog.Logger) Call {
	e.Files.Mounts.HideIn(log.Secrets())
	return Call{Env: e, Vars: e.Global, Log: log}
}

// Shared gives the run's one value of type T under a name, which starts as the zero value.
func Shared[T any](e *Env, name string) *T {
	type key struct{ name string } // a distinct type for each T
	value, ok := e.shared.Load(key{name})
	if !ok {
		value, _ = e.shared.LoadOrStore(key{name}, new(T))
	}
	return value.(*T)
}

// Observer follows the transformations of a run. Its methods are called from several goroutines.
type Observer interface {
	// Started is called before the first row moves, and the function it gives when the transformation has ended.
	Started(transformation string, tasks []*engine.Task) (ended func())
}
