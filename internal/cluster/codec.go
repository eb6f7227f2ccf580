package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/gooseneck/gooseneck/internal/resume"
	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// codec turns results into data and back. It leaves large rows in the store until they are read.
type codec struct {
	*vault
	ctx context.Context
	// onFault, if set, is told when rows cannot be fetched.
	onFault func(error)
}

// change is what turns one result into another.
type change struct {
	resume.Outcome
	NewRows *rowSet `json:",omitempty"` // nil when they are as before
}

// rowSet with no fields and no batches stands for none.
type rowSet struct {
	Fields  resume.Fields `json:",omitempty"`
	Batches []*batch      `json:",omitempty"`
	Fault   string        `json:",omitempty"`
}

// batch is a [run.StoredBatch]. A tiny one is a part of the message that names it.
type batch struct {
	Rows   int
	Data   []byte `json:",omitempty"`
	Stored parcel `json:",omitzero"`

	codec *codec
}

func (b *batch) Len() int { return b.Rows }

func (b *batch) Load() (row.Batch, error) {
	if b.Data != nil {
		return row.ReadBatch(b.Data)
	}
	data, err := b.codec.unwrap(b.codec.ctx, b.Stored)
	if err != nil {
		if b.codec.onFault != nil {
			b.codec.onFault(err)
		}
		return row.Batch{}, err
	}
	return row.ReadBatch(data)
}

func (c *codec) describe(before, after run.Result) (d change, err error) {
	rows := after.Rows
	after.Rows = before.Rows
	if d.Outcome, err = resume.Describe(before, after, nil); err == nil && rows != before.Rows {
		d.NewRows, err = c.storeRows(rows)
	}
	return d, err
}

func (c *codec) apply(d *change, call *run.Call, before run.Result) (run.Result, error) {
	after, err := d.Apply(call, before, nil)
	if d.NewRows != nil {
		after.Rows = c.rows(d.NewRows, call.Env)
	}
	return after, err
}

func (c *codec) storeRows(rows *run.Rows) (*rowSet, error) {
	if rows == nil {
		return new(rowSet), nil
	}
	set := &rowSet{Fields: resume.StoreFields(rows.Fields)}
	if fault := rows.Spoilt(); fault != nil {
		set.Fault = fault.Error()
	}
	stored, err := rows.Store(func(b row.Batch) (_ run.StoredBatch, err error) {
		stored := &batch{Rows: b.Len, Data: b.AppendBinary(nil)}
		if len(stored.Data) > smallParcel/2 {
			stored.Stored, err = c.wrap(c.ctx, stored.Data, 0)
			stored.Data = nil
		}
		return stored, err
	})
	for _, b := range stored {
		set.Batches = append(set.Batches, b.(*batch))
	}
	return set, err
}

func (c *codec) rows(set *rowSet, env *run.Env) *run.Rows {
	if set.Fields == nil && set.Batches == nil {
		return nil
	}
	stored := make([]run.StoredBatch, len(set.Batches))
	for n, b := range set.Batches {
		b.codec, stored[n] = c, b
	}
	rows := run.NewRows(set.Fields.Load(), env.Engine.Memory, stored...)
	if set.Fault != "" {
		rows.Spoil(errors.New(set.Fault))
	}
	return rows
}

// baseline is the variables that a run starts with. Every other scope travels as its differences from them.
type baseline struct {
	values map[string]string
	scope  *variables.Scope
}

func newBaseline(global *variables.Scope) baseline {
	return baseline{maps.Collect(global.All()), global.Copy("")}
}

func (b baseline) differences(scope *variables.Scope) (list []resume.Variable) {
	kept := 0
	for name, value := range scope.All() {
		old, known := b.values[name]
		if known {
			kept++
		}
		if !known || old != value {
			list = append(list, resume.Variable{Name: name, Value: []byte(value)})
		}
	}
	if kept < len(b.values) {
		for _, name := range slices.Sorted(maps.Keys(b.values)) {
			if _, known := scope.Get(name); !known {
				list = append(list, resume.Variable{Name: name, Removes: true})
			}
		}
	}
	return list
}

func assign(scope *variables.Scope, list []resume.Variable) {
	for _, v := range list {
		if v.Removes {
			scope.Unset(v.Name)
		} else {
			scope.Set(v.Name, string(v.Value), variables.PassedDown)
		}
	}
}

// given is what a call of a job has that its file does not say.
type given struct {
	Vars   []resume.Variable  `json:",omitempty"`
	Params []resume.Parameter `json:",omitempty"`
	Args   [][]byte           `json:",omitempty"`
}

func (b baseline) given(call *run.Call) given {
	g := given{Vars: b.differences(call.Vars)}
	for _, p := range call.Params {
		g.Params = append(g.Params, resume.Parameter{Name: p.Name, Value: []byte(p.Value)})
	}
	for _, argument := range call.Args {
		g.Args = append(g.Args, []byte(argument))
	}
	return g
}

// restore makes a call, and its frame if it has been entered, as it was.
func (b baseline) restore(call *run.Call, g given) {
	call.Vars, call.Params, call.Args = b.scope.Copy(call.Vars.Name()), nil, nil
	assign(call.Vars, g.Vars)
	if call.Caller != nil {
		call.Caller.Vars = call.Vars
	}
	for _, p := range g.Params {
		call.Params = append(call.Params, variables.Given{Name: p.Name, Value: string(p.Value), From: variables.PassedDown})
	}
	for _, argument := range g.Args {
		call.Args = append(call.Args, string(argument))
	}
}

// definition is a job as it was loaded, with the changes that the run's options make to it.
type definition struct {
	Root                        *settings.Node
	URL, Folder, Label, Variant string
}

func (v *vault) define(ctx context.Context, j *job.Job) (parcel, error) {
	return seal(ctx, v, &definition{j.Root, j.Path.SecretURL(), j.Folder, j.Label, j.Variant}, 0)
}

func (d *definition) build(env *run.Env) (*job.Job, error) {
	path, err := env.Files.Resolve(d.URL)
	if err != nil {
		return nil, err
	}
	return job.Build(&run.Document{Source: run.Source{Path: path, Folder: d.Folder}, Label: d.Label, Root: d.Root, Variant: d.Variant})
}
