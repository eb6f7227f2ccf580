package field

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Sequence numbers the rows. Steps and copies whose counters have one name share the numbers between them.
type Sequence struct {
	Field      string `kettle:"valuename"`                     // name of the new field
	UseCounter bool   `kettle:"use_counter"`                   // count in the transformation
	Counter    string `kettle:"counter_name,vars"`             // name of the counter; empty for that of the field
	Start      int64  `kettle:"start_at,vars" default:"1"`     // first number
	Step       int64  `kettle:"increment_by,vars" default:"1"` // what is added for each row
	Max        int64  `kettle:"max_value,vars"`                // past this it starts again; no limit if the count leads away from it

	UseDatabase bool   `kettle:"use_database"` // take the numbers from a sequence of a database
	Connection  string `kettle:"connection"`   // its connection
	Schema      string `kettle:"schema,vars"`  // its schema
	Name        string `kettle:"seqname,vars"` // its name
}

func init() { trans.Register[Sequence]("Sequence", "Add sequence") }

// Plan implements [trans.Step].
func (s *Sequence) Plan(p *trans.Planner) (engine.Operator, error) {
	if s.UseDatabase {
		return s.planDatabase(p)
	}
	if !s.UseCounter {
		return nil, trans.StartError(errors.New("<use_counter> is off, so it has no numbers to give"))
	}
	name, own := cmp.Or(s.Counter, s.Field), progression{s.Start, s.Step, s.Max}
	shared := trans.Shared[sharedCounter](p, name)
	if shared.owner == "" {
		shared.owner, shared.counter = p.Name, counter{progression: own, next: s.Start}
	} else if shared.progression != own {
		return nil, trans.StartError(fmt.Errorf(
			"step %q has the counter %q too, with another start, increment or maximum; give one its own name", shared.owner, name))
	}
	e := p.Edit()
	e.Add(p.Rules.NewField(s.Field, row.Integer), func(b row.Batch, bad *row.Faults) *row.Vector {
		numbers := make([]int64, b.Len)
		shared.Lock()
		defer shared.Unlock()
		for i := range numbers {
			if shared.overflowed {
				bad.Add(i, s.Field, errSequenceOverflow)
			}
			numbers[i] = shared.take()
		}
		return row.Ints(row.Integer, numbers, nil)
	})
	return e.OrderedOperator(), nil
}

var errSequenceOverflow = errors.New("the sequence has left the range of an Integer")

type sharedCounter struct {
	sync.Mutex
	counter
	owner string // the first step to name it
}

// progression starts again past limit, unless its steps lead away from that.
type progression struct{ start, step, limit int64 }

type counter struct {
	progression
	next       int64
	overflowed bool // next is not the true number
}

func (c *counter) take() int64 {
	n := c.next
	c.next += c.step
	wrapped := c.next < n != (c.step < 0)
	switch {
	case c.step > 0 && c.limit > c.start && (wrapped || c.next > c.limit),
		c.step < 0 && c.limit < c.start && (wrapped || c.next < c.limit):
		c.next = c.start
	case wrapped:
		c.overflowed = true
	}
	return n
}
