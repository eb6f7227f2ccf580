package join

import (
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/condition"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// CartesianProduct gives every combination of one row from each input that meets a condition. The fields of the main step
// come first, and the rows of the others are held.
type CartesianProduct struct {
	Main      string              `kettle:"main" inject:"MAIN_STEP"`              // step whose rows are not held; empty for the first
	Condition condition.Condition `kettle:"compare>condition"`                    // what a combination must meet; empty passes all
	Injected  string              `kettle:"compare>condition" inject:"CONDITION"` // the condition as XML text, when injected

	_ string `kettle:"directory,inert" inject:"TEMP_DIR"`
	_ string `kettle:"prefix,inert" inject:"TEMP_FILE_PREFIX"`
	_ string `kettle:"cache_size,inert" inject:"MAX_CACHE_SIZE"`
}

func init() { trans.Register[CartesianProduct]("JoinRows", "Join rows (cartesian product)") }

// Plan implements [trans.Step].
func (s *CartesianProduct) Plan(p *trans.Planner) (engine.Operator, error) {
	steps := p.PreviousSteps()
	if len(steps) == 0 {
		return func(*engine.Task) error { return nil }, nil
	}
	if n := slices.IndexFunc(steps, func(step string) bool { return strings.EqualFold(step, s.Main) }); n > 0 {
		steps[0], steps[n] = steps[n], steps[0]
	}
	c := &crossing{}
	for n, step := range steps {
		in := p.InputFrom(step)
		c.inputs, c.layouts, c.nesting = append(c.inputs, in), append(c.layouts, in.Fields()), append(c.nesting, n)
		if in.Carry(len(c.fields)); n == 0 {
			c.fields = in.Fields()
		} else {
			c.fields = c.fields.With(in.Fields().Unsorted()...)
		}
	}
	p.Output(c.fields)
	p.KeepsOrder()
	if strings.TrimSpace(s.Injected) != "" {
		var err error
		if s.Condition, err = condition.Parse(s.Injected); err != nil {
			return nil, err
		}
	}
	if !s.Condition.IsEmpty() {
		c.test = s.Condition.Compile(p, c.bind)
	}
	return c.run, nil
}

type crossing struct {
	inputs  []*trans.Input
	layouts []row.Fields
	nesting []int
	fields  row.Fields
	test    condition.Test // nil passes every combination
	tested  []testedColumn // only these are put together before the test
}

type testedColumn struct{ input, column int }

func (c *crossing) bind(name string) trans.Column {
	at := c.fields.Index(name)
	if at < 0 {
		likeliest := max(slices.IndexFunc(c.inputs, (*trans.Input).MayLackFields), 0)
		return c.inputs[likeliest].Missing(name, c.fields)
	}
	place := testedColumn{0, at}
	for place.column >= len(c.layouts[place.input]) {
		place = testedColumn{place.input + 1, place.column - len(c.layouts[place.input])}
	}
	c.inputs[place.input].Bind(trans.Column{Field: c.fields[at], Index: place.column})
	if !slices.Contains(c.tested, place) {
		c.tested = append(c.tested, place)
	}
	return trans.Column{Field: c.fields[at], Index: slices.Index(c.tested, place)}
}

// batchesInShare is about how many batches of combinations come from the main rows that a core takes at a time.
const batchesInShare = 16

func (c *crossing) run(t *engine.Task) error {
	share := batchesInShare * t.BatchSize()
	factors := make([]factor, len(c.inputs))
	empty := false
	for n := 1; n < len(c.inputs); n++ {
		held := newFactorBuilder(t)
		defer held.reset()
		rows := 0
		err := c.inputs[n].Each(func(b row.Batch) error {
			rows += b.Len
			return held.add(&b, 0, b.Len)
		})
		if empty = empty || rows == 0; err == nil && !empty {
			share = max(share/rows, 1)
			factors[n], err = held.factor()
		}
		if err != nil {
			return err
		}
	}
	if empty {
		return c.inputs[0].Each(func(row.Batch) error { return nil })
	}
	return engine.Parallel(t, c.inputs[0].Shares(share), func(main row.Batch, out *engine.Output) error {
		return c.cross(t, append([]factor{{batch: &main, to: main.Len}}, factors[1:]...), out)
	})
}

func (c *crossing) cross(t *engine.Task, factors []factor, out *engine.Output) error {
	// Sending waits for the core's turn, so the rows are held back until the share is done.
	var passed []row.Batch
	send := func() error {
		for _, b := range passed {
			if err := out.Send(b); err != nil {
				return err
			}
		}
		passed = nil
		return nil
	}
	combinations := newProduct(c.layouts, c.nesting, t.BatchSize(), func(sides []productSide) error {
		b, err := c.passing(sides, factors[0].batch)
		if err != nil {
			return err
		}
		if b.Len > 0 {
			passed = append(passed, b)
		}
		if len(passed) > batchesInShare {
			return send()
		}
		return t.Context().Err()
	})
	if err := combinations.add(factors); err != nil {
		return err
	}
	if err := combinations.flush(); err != nil {
		return err
	}
	return send()
}

// passing gives the combinations that meet the condition.
func (c *crossing) passing(sides []productSide, main *row.Batch) (row.Batch, error) {
	if c.test == nil {
		return sideBySide(sides), nil
	}
	narrow := row.Batch{Len: len(sides[0].rows)}
	for _, at := range c.tested {
		side := productSide{batch: new(sides[at.input].batch.Pick([]int{at.column})), rows: sides[at.input].rows}
		narrow.Columns = append(narrow.Columns, side.taken().Columns...)
	}
	var bad row.Faults
	kept := condition.Rows(c.test(narrow, &bad), true)
	if len(bad) > 0 {
		fault := bad.First()
		fault.Row = int(sides[0].rows[fault.Row])
		return row.Batch{}, engine.RowError(*main, fault)
	}
	if len(kept) == 0 {
		return row.Batch{}, nil
	}
	for n := range sides {
		for k, i := range kept {
			sides[n].rows[k] = sides[n].rows[i]
		}
		sides[n].rows = sides[n].rows[:len(kept)]
	}
	return sideBySide(sides), nil
}
