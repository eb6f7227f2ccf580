package join

import (
	"cmp"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/partition"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// StreamLookup adds to each row values of the last row of another stream that has the same keys. A null key finds a
// null key. Rows keep their order, even when the other stream does not fit in memory.
type StreamLookup struct {
	From string `kettle:"from"` // step that gives the rows to look in
	Keys []struct {
		Name  string `kettle:"name" inject:"KEY_STREAM"`  // field of the main stream; it is converted to the type of the other
		Field string `kettle:"field" inject:"KEY_LOOKUP"` // field of the lookup stream
	} `kettle:"lookup>key"`
	Values []lookupValue `kettle:"lookup>value"`

	_ bool `kettle:"input_sorted,inert"`
	_ bool `kettle:"preserve_memory,inert" inject:"PRESERVE_MEMORY"`
	_ bool `kettle:"sorted_list,inert" inject:"SORTED_LIST"`
	_ bool `kettle:"integer_pair,inert" inject:"INTEGER_PAIR"`
}

type lookupValue struct {
	Name    string   `kettle:"name" inject:"RETRIEVE_VALUE"`            // field of the lookup stream to add
	Rename  string   `kettle:"rename" inject:"RETRIEVE_VALUE_NAME"`     // its new name
	Default string   `kettle:"default" inject:"RETRIEVE_VALUE_DEFAULT"` // value for a row that finds nothing
	Type    row.Type `kettle:"type" inject:"RETRIEVE_DEFAULT_TYPE"`     // type of the default; a Boolean with no default is false
}

func init() { trans.Register[StreamLookup]("StreamLookup", "Stream lookup") }

// Plan implements [trans.Step].
func (s *StreamLookup) Plan(p *trans.Planner) (engine.Operator, error) {
	from, in := p.InputFrom(s.From), p.Input()
	if len(s.Keys) == 0 {
		p.Failf("no key fields are named")
	}
	var entry trans.Columns
	var keys []trans.Kernel
	converts := false
	for _, key := range s.Keys {
		c, sought := from.Column(key.Field), in.Column(key.Name)
		entry, keys, converts = append(entry, c), append(keys, keyAs(p, sought, c.Type)), converts || sought.Type != c.Type
	}
	keyFields, fields, defaults := entry.Fields(), in.Fields(), row.Batch{Len: 1}
	for _, v := range s.Values {
		c := from.Find(v.Name)
		field, value := c.CopyAs(cmp.Or(v.Rename, v.Name)), v.defaultOf(p, c.Field)
		if value.Valid {
			from.Bind(c)
			field.Lazy = false
		}
		entry, fields, defaults = append(entry, c), fields.With(field), defaults.With(row.Repeat(c.Type, value, 1))
	}
	p.Output(fields)
	p.KeepsOrder()
	from.Consume()
	if in.Carry(0); !converts {
		in.OneForOne(trans.Holds)
	}

	l := newLookup(p.Rules, keyFields, defaults)
	entries := partition.From(from.Input).Map(func(b row.Batch, _ *row.Faults) row.Batch { return entry.In(b) })
	rows := partition.From(in.Input).Map(func(b row.Batch, bad *row.Faults) row.Batch {
		for _, key := range keys {
			b = b.With(key(b, bad))
		}
		return b
	})
	return func(t *engine.Task) error { return l.join(t, entries, rows, partition.Send) }, nil
}

func keyAs(p *trans.Planner, c trans.Column, t row.Type) trans.Kernel {
	switch t {
	case c.Type:
		return func(b row.Batch, _ *row.Faults) *row.Vector { return c.In(b) }
	case row.String:
		return p.MatchedText(c)
	default:
		return p.As(c, t)
	}
}

// defaultOf reads the default as a value of the field: in Java's own spelling, as Kettle does, or else in the field's
// format. One that is neither is null, as in Kettle.
func (v *lookupValue) defaultOf(p *trans.Planner, f row.Field) row.Value {
	switch {
	case f.Type == row.Boolean && (v.Type == row.Boolean || v.Default != ""):
		return row.Bool(row.IsTrue(v.Default))
	case v.Default == "":
		return row.Value{}
	case f.Type == row.String:
		return row.Text(v.Default)
	}
	plain, usual := row.NewField(f.Name, f.Type), row.NewField(f.Name, f.Type)
	if f.Type.IsTime() {
		plain.Mask = "M/d/yy h:mm a"
	}
	for _, format := range []row.Field{plain, f, usual} {
		if value, err := p.Rules.Parse(format, v.Default); err == nil {
			return value
		}
	}
	p.Warn(fmt.Errorf("field %q: the default %s is no %s, and stands for null", v.Name, row.Quote(v.Default), f.Type))
	return row.Value{}
}
