package join

import (
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// factor is the rows that one input gives to a product: a range of one batch, or a list.
type factor struct {
	batch    *row.Batch // nil, with no list, for one row of nulls
	from, to int
	list     *spill.List
}

// factorBuilder collects a factor from ranges of batches, within the memory budget.
type factorBuilder struct {
	task    *engine.Task
	list    *spill.List
	first   factor
	pending []row.Batch
	rows    int
	bytes   int
}

func newFactorBuilder(t *engine.Task) *factorBuilder {
	return &factorBuilder{task: t, list: t.Memory().NewList()}
}

func (f *factorBuilder) add(b *row.Batch, from, to int) error {
	// Small batches are joined, because a product sends a batch whenever it turns to another.
	const enoughBytes = 4 << 20
	if f.rows >= f.task.BatchSize() || f.bytes >= enoughBytes {
		if err := f.store(); err != nil {
			return err
		}
	}
	if len(f.pending) == 0 {
		f.first = factor{batch: b, from: from, to: to}
	}
	f.pending = append(f.pending, b.Slice(from, to))
	f.rows, f.bytes = f.rows+to-from, f.bytes+b.Size()
	return nil
}

func (f *factorBuilder) store() error { return f.list.Append(f.joined()) }

func (f *factorBuilder) joined() row.Batch {
	b := f.pending[0]
	if len(f.pending) > 1 {
		b = row.Concat(f.pending)
	}
	f.pending, f.rows, f.bytes = nil, 0, 0
	return b
}

// factor gives what was added, which must be something. It lasts until reset.
func (f *factorBuilder) factor() (factor, error) {
	switch {
	case f.list.Len() > 0:
		return factor{list: f.list}, f.store()
	case len(f.pending) == 1:
		return f.first, nil
	default:
		b := f.joined()
		return factor{batch: &b, to: b.Len}, nil
	}
}

func (f *factorBuilder) reset() {
	f.list.Close()
	f.pending, f.rows, f.bytes = nil, 0, 0
}

// product lists combinations of one row from each input, and hands them on a batch at a time.
type product struct {
	sides   []productSide
	nesting []int // the inputs, from the one that varies slowest
	limit   int
	emit    func(sides []productSide) error
	varying []int
}

// productSide is one input's part of the combinations so far.
type productSide struct {
	batch   *row.Batch
	rows    []int32 // -1 for nulls
	current int32
}

func newProduct(layouts []row.Fields, nesting []int, limit int, emit func([]productSide) error) *product {
	p := &product{sides: make([]productSide, len(layouts)), nesting: nesting, limit: limit, emit: emit}
	for n, fields := range layouts {
		p.sides[n].batch = new(row.NullRows(fields, 1))
	}
	return p
}

// add adds all the combinations of the factors, of which each input has one.
func (p *product) add(factors []factor) error {
	p.varying = p.varying[:0]
	for _, n := range p.nesting {
		switch f := &factors[n]; {
		case f.list != nil || f.to-f.from > 1:
			p.varying = append(p.varying, n)
		case f.batch == nil:
			p.sides[n].current = -1
		default:
			if p.sides[n].current = int32(f.from); f.batch != p.sides[n].batch {
				if err := p.turnTo(n, f.batch); err != nil {
					return err
				}
			}
		}
	}
	if len(p.varying) > 0 {
		return p.vary(factors, p.varying)
	}
	for n := range p.sides {
		p.sides[n].rows = append(p.sides[n].rows, p.sides[n].current)
	}
	if len(p.sides[0].rows) >= p.limit {
		return p.flush()
	}
	return nil
}

func (p *product) vary(factors []factor, inputs []int) error {
	f := factors[inputs[0]]
	if f.list == nil {
		return p.varyWithin(f, factors, inputs)
	}
	for n := range f.list.Len() {
		b, err := f.list.At(n)
		if err == nil {
			err = p.varyWithin(factor{batch: &b, to: b.Len}, factors, inputs)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *product) varyWithin(f factor, factors []factor, inputs []int) error {
	err := p.turnTo(inputs[0], f.batch)
	for i := f.from; i < f.to && err == nil; {
		p.sides[inputs[0]].current = int32(i)
		if len(inputs) > 1 {
			err = p.vary(factors, inputs[1:])
			i++
			continue
		}
		count := min(f.to-i, p.limit-len(p.sides[0].rows))
		p.addRun(inputs[0], count)
		if i += count; len(p.sides[0].rows) >= p.limit {
			err = p.flush()
		}
	}
	return err
}

// addRun adds combinations in which one input goes through consecutive rows and the others stay on theirs.
func (p *product) addRun(moving, count int) {
	for n := range p.sides {
		side := &p.sides[n]
		start, i, step := len(side.rows), side.current, int32(0)
		if n == moving {
			step = 1
		}
		side.rows = slices.Grow(side.rows, count)[:start+count]
		added := side.rows[start:]
		for k := range added {
			added[k], i = i, i+step
		}
	}
}

func (p *product) turnTo(n int, b *row.Batch) (err error) {
	if p.sides[n].batch != b {
		err = p.flush()
		p.sides[n].batch = b
	}
	return err
}

func (p *product) flush() error {
	if len(p.sides[0].rows) == 0 {
		return nil
	}
	err := p.emit(p.sides)
	for n := range p.sides {
		p.sides[n].rows = p.sides[n].rows[:0]
	}
	return err
}

// sideBySide gives the combinations as rows.
func sideBySide(sides []productSide) row.Batch {
	b := row.Batch{Len: len(sides[0].rows)}
	for _, side := range sides {
		b.Columns = append(b.Columns, side.taken().Columns...)
	}
	return b
}

func (s *productSide) taken() row.Batch {
	first := s.rows[0]
	for n, i := range s.rows {
		if i != first+int32(n) || i < 0 {
			return s.batch.Take(s.rows)
		}
	}
	return s.batch.Slice(int(first), int(first)+len(s.rows))
}
