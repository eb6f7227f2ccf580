package override

import (
	"cmp"
	"errors"
	"reflect"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Reach loads all the files that a run is known to reach, each with the variables of its call, before anything runs.
type Reach struct {
	// OnlyLocal passes over the files that would have to be fetched from a server, and over connections.
	OnlyLocal bool
	// Enter, if set, is called for each job entry that can run, and may change the call with which it works.
	Enter func(entry *job.EntryNode, call *run.Call) error
	// Unknown has the calls that cannot be followed yet, such as that of a file whose name the run will set.
	Unknown []error

	// Loaded and Called, if set, are told of each file and each call of one.
	Loaded func(*run.Document, *run.Call)
	Called func(Link)

	seen map[visit]bool
}

// Link is the call of a file by a step or entry.
type Link struct {
	From *run.Document
	XML  *settings.Node
	To   run.Source
	Err  error // why the file is not found
}

type visit struct {
	run.Source
	variant string
}

// caller is a step or entry that runs another file, and so embeds [run.Callee].
type caller interface {
	Locate(call *run.Call, kind run.Extension) (run.Source, error)
}

// Follow loads a job or transformation, and what it calls. Its errors are those of Enter and of overrides.
func (r *Reach) Follow(call run.Call, source run.Source) error {
	kind, _ := run.ExtensionOf(source.Path)
	return r.follow(call, source, kind)
}

func (r *Reach) follow(call run.Call, source run.Source, kind run.Extension) error {
	if r.seen[visit{source, call.Env.Variant}] {
		return nil
	} else if r.seen == nil {
		r.seen = map[visit]bool{}
	}
	r.seen[visit{source, call.Env.Variant}] = true
	if kind == run.JobFile {
		j, err := job.Load(call.Env, source)
		if err != nil {
			return r.note(err)
		}
		return r.Job(call, j)
	}
	t, err := trans.Load(call.Env, source)
	if err != nil {
		return r.note(err)
	}
	return r.Transformation(call, t)
}

// Unrevised gives an environment in which files are loaded as they are stored, into copies of a variant's own.
func Unrevised(env *run.Env, variant string) *run.Env {
	plain := *env
	plain.Revise, plain.Variant = nil, variant
	return &plain
}

// note keeps an error that the run may never meet, and gives back one of an override.
func (r *Reach) note(err error) error {
	if _, ofOverride := errors.AsType[*Error](err); ofOverride {
		return err
	}
	r.Unknown = append(r.Unknown, err)
	return nil
}

// Job is [Reach.Follow] for a job that has been loaded, and may be stored nowhere.
func (r *Reach) Job(call run.Call, j *job.Job) error {
	call.Vars = j.Scope(inheriting(call, j.Parameters))
	r.enter(&call, j.Name, j.Document)
	for _, e := range j.Entries {
		call := call
		if r.Enter != nil {
			if err := r.Enter(e, &call); err != nil {
				return err
			}
		}
		kind, _ := e.Kind()
		if err := r.part(call, j.Document, e.Place, e.XML, kind); err != nil {
			return err
		}
	}
	return nil
}

// Transformation is [Reach.Job] for a transformation.
func (r *Reach) Transformation(call run.Call, t *trans.Transformation) error {
	call.Vars = t.Scope(inheriting(call, t.Parameters))
	r.enter(&call, t.Name, t.Document)
	for _, s := range t.Steps {
		kind, _ := s.Kind()
		if err := r.part(call, t.Document, s.Place, s.XML, kind); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reach) enter(call *run.Call, name string, doc *run.Document) {
	if call.Enter(name, doc.Source, doc.IsJob()); r.Loaded != nil {
		r.Loaded(doc, call)
	}
}

// inheriting gives a called file's parameters the values of its caller's variables, as most calls do.
func inheriting(call run.Call, declared []params.Declared) run.Call {
	if call.Caller != nil {
		call.Params = nil
		for _, d := range declared {
			value, _ := call.Vars.Get(d.Name)
			call.Params = append(call.Params, variables.Given{Name: d.Name, Value: value})
		}
	}
	return call
}

func (r *Reach) part(call run.Call, doc *run.Document, place run.Place, xml *settings.Node, kind run.Kind) error {
	if name := xml.Value("connection"); name != "" && !r.OnlyLocal { // which loads a shared one
		if _, err := database.Find(&call, doc, name); errors.As(err, new(*Error)) {
			return err
		}
	}
	if kind.Settings == nil || !reflect.PointerTo(kind.Settings).Implements(reflect.TypeFor[caller]()) {
		return nil
	}
	var callee run.Callee
	_ = (&settings.Decoder{Vars: call.Vars}).Decode(xml, &callee) // a bad setting is for the run to report
	if r.OnlyLocal && (isFar(call.Env, callee.File) || isFar(call.Env, callee.Folder)) {
		return nil
	}
	extension := run.TransformationFile
	if strings.HasPrefix(strings.ToUpper(kind.IDs[0]), "JOB") {
		extension = run.JobFile
	}
	source, err := callee.Locate(&call, extension)
	if err != nil {
		err = place.Wrap(err)
	}
	if r.Called != nil {
		r.Called(Link{doc, xml, source, err})
	}
	if err != nil {
		return r.note(err)
	}
	if info, err := source.Path.Stat(); r.OnlyLocal && (err != nil || !info.Mode().IsRegular()) { // a pipe can be read only once
		return nil
	}
	call.Vars = call.Vars.Child(place.Name)
	for p := range xml.Child("parameters").All("parameter") {
		if value, err := call.Vars.Expand(p.Value("value")); err == nil && value != "" {
			call.Vars.Set(p.Value("name"), value, variables.PassedDown)
		}
	}
	return r.follow(call, source, extension)
}

// isFar reports whether a name leads to neither a local file nor one in a local archive.
func isFar(env *run.Env, name string) bool {
	path, err := env.Files.Resolve(name)
	return err == nil && !cmp.Or(path.Archive(), path).IsLocal()
}
