package job

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/dominikbraun/graph"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// fileInfo is the settings of a job as a whole.
type fileInfo struct {
	Name       string            `kettle:"name"`
	Parameters []params.Declared `kettle:"parameters>parameter"`
	PassesID   bool              `kettle:"pass_batchid"`

	_ string `kettle:"checkpoint-log-table>table,refused"`
}

// entryHeader is the settings that every entry has.
type entryHeader struct {
	Name     string `kettle:"name"`
	Type     string `kettle:"type"`
	Copy     int    `kettle:"nr"`
	Parallel bool   `kettle:"parallel"`

	_ string `kettle:"description,inert"`
	_ string `kettle:"attributes,inert"`
	_ string `kettle:"attributes_kjc,inert"`
	_ string `kettle:"draw,inert"`
	_ string `kettle:"xloc,inert"`
	_ string `kettle:"yloc,inert"`
}

type hopInfo struct {
	From          string `kettle:"from"`
	To            string `kettle:"to"`
	FromCopy      int    `kettle:"from_nr"`
	ToCopy        int    `kettle:"to_nr"`
	Enabled       bool   `kettle:"enabled" default:"Y"`
	OnSuccess     bool   `kettle:"evaluation" default:"Y"`
	Unconditional bool   `kettle:"unconditional"`
}

// Load reads a job, or gives the one that the run has read already. Its errors are of type *run.Error.
func Load(env *run.Env, source run.Source) (*Job, error) { return run.Load(env, source, "job", Build) }

// Build makes a job from its XML.
func Build(doc *run.Document) (*Job, error) {
	j := &Job{Document: doc}
	var info fileInfo
	if err := new(settings.Decoder).Decode(doc.Root, &info); err != nil {
		j.refused = doc.Errorf(0, "%w", err)
	}
	j.Name = cmp.Or(info.Name, strings.TrimSuffix(doc.Path.Base(), "."+doc.Path.Ext()))
	j.Parameters, j.passesID = info.Parameters, info.PassesID
	names := entryNames{}
	for element := range doc.Root.Child("entries").All("entry") {
		j.addEntry(element, names)
	}
	for element := range doc.Root.Child("hops").All("hop") {
		if err := j.addHop(element, names); err != nil {
			return nil, doc.Errorf(element.Line, "%w", err)
		}
	}
	if err := j.findReachable(); err != nil {
		return nil, doc.Errorf(0, "%w", err)
	}
	return j, nil
}

// entryNames holds the entries under their names in lower case.
type entryNames map[string][]*EntryNode

// find prefers the name as it is spelt, so that two entries whose names differ only in case stay apart.
func (names entryNames) find(name string, copyNr int) *EntryNode {
	var similar *EntryNode
	for _, e := range names[strings.ToLower(name)] {
		if e.header.Copy == copyNr {
			if e.Name == name {
				return e
			}
			similar = cmp.Or(similar, e)
		}
	}
	return similar
}

func (j *Job) addEntry(element *settings.Node, names entryNames) {
	e := &EntryNode{XML: element, Index: len(j.all)}
	headerErr := new(settings.Decoder).Decode(element, &e.header)
	e.Place = run.Place{File: j.Label, Line: element.Line, Kind: "entry", Name: e.header.Name, Type: e.header.Type}
	if original := names.find(e.Name, 0); original != nil && e.header.Copy > 0 {
		e.XML = original.XML // as in Kettle, the settings of a copy are not read
	}
	e.kind, e.unusable = registry.Find(e.Type)
	e.unusable = cmp.Or(e.unusable, run.Definite(headerErr))
	j.all = append(j.all, e)
	names[strings.ToLower(e.Name)] = append(names[strings.ToLower(e.Name)], e)

	if e.unusable == nil {
		entry := reflect.New(e.kind.Settings).Interface()
		_, e.keepsErrors = entry.(interface{ keepsErrors() })
		_, e.aborts = entry.(interface{ aborts() })
	}
	if j.start == nil && e.isSpecial() {
		entry, _, _ := e.Settings(nil) // a bad setting is reported when the entry is checked
		if starts, repeats := entry.(Repeater).Starts(); starts {
			j.start, j.repeats = e, repeats
		}
	}
}

// isSpecial reports whether the entry is a Start or a Dummy, which neither succeeds nor fails.
func (e *EntryNode) isSpecial() bool {
	return e.unusable == nil && reflect.PointerTo(e.kind.Settings).Implements(reflect.TypeFor[Repeater]())
}

func (j *Job) addHop(element *settings.Node, names entryNames) error {
	var h hopInfo
	if err := new(settings.Decoder).Decode(element, &h); err != nil || !h.Enabled {
		return err
	}
	from, to := names.find(h.From, h.FromCopy), names.find(h.To, h.ToCopy)
	switch {
	case from == nil: // nothing can reach such a hop, and the editor does leave them behind
	case to == nil:
		known := make([]string, len(j.all))
		for n, e := range j.all {
			known[n] = e.Name
		}
		return errors.New(missingEntry(h, known))
	case h.Unconditional || !from.isSpecial():
		from.out = append(from.out, hop{to, h.Unconditional || h.OnSuccess, h.Unconditional || !h.OnSuccess})
	}
	return nil
}

func missingEntry(h hopInfo, known []string) string {
	if h.ToCopy > 0 {
		return fmt.Sprintf("a hop leads to copy %d of %q, and there is no such entry", h.ToCopy, h.To)
	}
	return fmt.Sprintf("a hop leads to %q, and there is no such entry%s", h.To, suggest.Hint(h.To, known))
}

func (j *Job) findReachable() error {
	if j.start == nil {
		return nil
	}
	g := graph.New(func(e *EntryNode) int { return e.Index }, graph.Directed())
	for _, e := range j.all {
		if err := g.AddVertex(e); err != nil {
			return err
		}
	}
	for _, e := range j.all {
		for _, h := range e.out {
			// A success hop and a failure hop may join the same two entries.
			if err := g.AddEdge(e.Index, h.to.Index); err != nil && !errors.Is(err, graph.ErrEdgeAlreadyExists) {
				return err
			}
		}
	}
	reached := make([]bool, len(j.all))
	err := graph.BFS(g, j.start.Index, func(n int) (stop bool) {
		reached[n] = true
		return false
	})
	for _, e := range j.all {
		if reached[e.Index] {
			j.Entries = append(j.Entries, e)
		}
	}
	return err
}
