package order

import (
	"fmt"
	"slices"

	"github.com/gooseneck/gooseneck/internal/aggregate"
	"github.com/gooseneck/gooseneck/internal/partition"
	"github.com/gooseneck/gooseneck/internal/sorted"
	"github.com/gooseneck/gooseneck/internal/sorter"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// SortRows sorts rows. Equal rows keep their order, and null is the lowest value. Rows that do not fit the memory
// budget go to the temporary folder of the run.
type SortRows struct {
	Fields []sortKey `kettle:"fields>field"`
	Unique bool      `kettle:"unique_rows" inject:"ONLY_PASS_UNIQUE_ROWS"` // keep only the first row with each key

	_ string `kettle:"directory,inert" inject:"SORT_DIRECTORY"`
	_ string `kettle:"prefix,inert" inject:"SORT_FILE_PREFIX"`
	_ string `kettle:"sort_size,inert" inject:"SORT_SIZE_ROWS"`
	_ string `kettle:"free_memory,inert" inject:"FREE_MEMORY_TRESHOLD"`
	_ bool   `kettle:"compress,inert" inject:"COMPRESS_TEMP_FILES"`
	_ string `kettle:"compress_variable,inert"`
}

// Kettle's key IGNORE_CASE does set the opposite of what it says.
type sortKey struct {
	Name          string `kettle:"name" inject:"NAME"`                                       // field to sort by
	Ascending     bool   `kettle:"ascending" inject:"SORT_ASCENDING"`                        // lowest first
	CaseSensitive bool   `kettle:"case_sensitive" default:"Y" inject:"!IGNORE_CASE"`         // upper and lower case differ
	Collate       bool   `kettle:"collator_enabled" inject:"COLLATOR_ENABLED"`               // sort text as a dictionary does
	Strength      int    `kettle:"collator_strength" default:"2" inject:"COLLATOR_STRENGTH"` // 0 letters, 1 accents too, 2 case too, 3 all
	Presorted     bool   `kettle:"presorted" inject:"PRESORTED"`                             // sort only within runs of this field
}

func init() { trans.Register[SortRows]("SortRows", "Sort rows") }

// Plan implements [trans.Step].
func (s *SortRows) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	keys, presorted := s.bind(p, in)
	// Rows that are sorted run by run are sorted as a whole only if the runs come in order.
	whole := sorted.Proves(presorted, keys.Fields()) &&
		slices.EqualFunc(presorted, keys[:len(presorted)], func(a, b trans.Column) bool { return a.Index == b.Index })
	fields := slices.Clone(in.Fields().Unsorted())
	job := &sorting{fields: fields, width: len(fields)}
	for n, key := range keys {
		if key.SortRank = 0; whole {
			key.SortRank = n + 1
		}
		keys[n] = key
		if key.Index < len(fields) {
			fields[key.Index] = key.Field
		}
	}
	p.Output(fields)
	p.KeepsOrder()
	if in.Carry(0); !s.Unique && len(presorted) == 0 {
		in.OneForOne(trans.Holds)
		p.Sorts()
	}

	if len(presorted) > 0 {
		// The number of its run goes before each row's key, so that a batch of many short runs is one sort.
		job.groups = aggregate.NewRuns(p.Rules, presorted)
		keys = slices.Insert(keys, 0, trans.Column{Field: row.NewField("run", row.Integer), Index: job.width})
	}
	if s.Unique {
		job.unique = aggregate.NewRuns(p.Rules, keys)
	}
	return func(t *engine.Task) error {
		source, late := partition.From(in.Input), p.LateSort()
		grouping, hashes := len(keys), false
		if late != nil {
			grouping = late.Keys
		}
		if late != nil || s.Unique && len(presorted) == 0 && p.Simplifies() {
			sample := t.Memory().NewList()
			defer sample.Close()
			var err error
			if hashes, err = sampleKeys(p, keys[:grouping], keys[grouping:], sample); err != nil {
				return err
			}
			source = partition.Draining(t, sample).Then(source)
		}
		switch source = source.Map(job.withoutLazyText); {
		case hashes && late != nil:
			late.Take()
			return job.sort(p, source, keys[grouping:])
		case hashes:
			return sendFirsts(p, source, keys)
		default:
			return job.sort(p, source, keys)
		}
	}, nil
}

// bind gives the keys as they leave the step, and the presorted ones as they arrive.
func (s *SortRows) bind(p *trans.Planner, in *trans.Input) (keys, presorted trans.Columns) {
	for _, f := range s.Fields {
		if f.Strength < 0 || f.Strength > 3 {
			p.Failf("field %q: the collator strength is %d, and must be from 0 to 3", f.Name, f.Strength)
		}
		key := in.Column(f.Name)
		same := func(c trans.Column) bool { return c.Is(key.Name) }
		if f.Presorted && !slices.ContainsFunc(presorted, same) {
			presorted = append(presorted, key)
		}
		key.Lazy = false
		key.Order = row.Order{Descending: !f.Ascending, IgnoreCase: !f.CaseSensitive, Collate: f.Collate, Strength: f.Strength}
		if p.Rules.SortOrder != nil && f.Collate && key.Type == row.String {
			if key.Collate, key.IgnoreCase = false, f.Strength < 2; f.Strength == 0 {
				p.Refuse("-sortorder", fmt.Sprintf("field %q is sorted without regard to accents", f.Name))
			}
		}
		if n := slices.IndexFunc(keys, same); n >= 0 {
			keys[n] = key // as in Kettle, the last settings of a field that is listed twice count
		} else {
			keys = append(keys, key)
		}
	}
	return keys, presorted
}

type sorting struct {
	sorter *sorter.Sorter
	fields row.Fields
	width  int
	unique *aggregate.Runs // nil keeps all rows
	groups *aggregate.Runs // nil sorts all rows together
	group  int64
}

func (s *sorting) sort(p *trans.Planner, source partition.Source, keys trans.Columns) error {
	if len(keys) == 0 && s.unique == nil {
		return source(partition.Send)
	}
	encoder := p.Rules.SortKeys(keys.Fields())
	if first := p.FirstRows(); first != nil {
		source = onlyContenders(source, first, keys, encoder)
	}
	s.sorter = sorter.New(p.Task(), encoder, keys.Positions())
	defer s.sorter.Close()
	if err := source(s.add); err != nil {
		return err
	}
	return s.flush()
}

func (s *sorting) withoutLazyText(b row.Batch, _ *row.Faults) row.Batch {
	b.Columns = slices.Clone(b.Columns)
	for c, v := range b.Columns {
		if !s.fields[c].Lazy {
			b.Columns[c] = v.ValuesOnly()
		}
	}
	return b
}

func (s *sorting) add(rows partition.Rows, out *engine.Output) error {
	b := rows.Batch
	if s.groups == nil {
		return s.sorter.AddInTurn(b, out)
	}
	found := startsOf(s.groups.Changes(b))
	if err := out.Turn(); err != nil {
		return err
	}
	continued := s.groups.Continues(b)
	numbers := make([]int64, b.Len)
	for n, start := range found {
		if n > 0 || !continued {
			s.group++
		}
		for i := int(start); i < found.end(n, b.Len); i++ {
			numbers[i] = s.group
		}
	}
	b = b.With(row.Ints(row.Integer, numbers, nil))
	open := int(found[len(found)-1]) // where the run starts that the next batch may go on with
	if open > 0 || !continued {
		if err := s.sorter.Add(b.Slice(0, open)); err != nil {
			return err
		}
		if err := s.flush(); err != nil {
			return err
		}
	}
	return s.sorter.Add(b.Slice(open, b.Len))
}

func (s *sorting) flush() error {
	defer s.sorter.Close()
	return s.sorter.Each(func(b row.Batch, out *engine.Output) error {
		if s.unique != nil {
			b = b.Filter(startsOf(s.unique.Changes(b)))
			if err := out.Turn(); err != nil {
				return err
			}
			if s.unique.Continues(b) {
				b = b.Slice(1, b.Len)
			}
		}
		b.Columns = b.Columns[:s.width]
		return out.Send(b)
	})
}
