package sorter_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/sorter"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

func inTask(ctx context.Context, memory *spill.Budget, operator engine.Operator) error {
	graph := engine.NewGraph(engine.Options{Threads: 3, Memory: memory})
	graph.NewTask("Sort", 0, runlog.Discard()).Operator = operator
	return graph.Run(ctx)
}

// numbered gives batches of the keys, each with its position.
func numbered(keys []string) (batches []row.Batch) {
	builder := row.NewBatchBuilder(row.Fields{row.NewField("key", row.String), row.NewField("n", row.Integer)})
	for n, key := range keys {
		if builder.Append(row.Text(key), row.Int(int64(n))); builder.Len() == 1000 || n == len(keys)-1 {
			batches = append(batches, builder.Batch())
		}
	}
	return batches
}

func byKey(t *engine.Task) *sorter.Sorter {
	return sorter.New(t, new(row.Rules).Keys(row.Fields{row.NewField("key", row.String)}), []int{0})
}

func fill(s *sorter.Sorter, batches []row.Batch) error {
	for _, b := range batches {
		if err := s.Add(b); err != nil {
			return err
		}
	}
	return nil
}

func positions(batches []row.Batch, memory *spill.Budget, pull bool) (got []int64, err error) {
	err = inTask(context.Background(), memory, func(t *engine.Task) error {
		s := byKey(t)
		defer s.Close()
		err := fill(s, batches)
		for err == nil && pull {
			var b row.Batch
			if b, err = s.Next(); err == nil {
				got = append(got, b.Columns[1].Ints()...)
			}
		}
		if err != nil {
			return err
		}
		return s.Each(func(b row.Batch, out *engine.Output) error {
			if err := out.Turn(); err != nil {
				return err
			}
			got = append(got, b.Columns[1].Ints()...)
			return nil
		})
	})
	return got, err
}

func TestSortsStably(t *testing.T) {
	const rows = 70_000 // enough for all cores to take part
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range []struct {
		name string
		key  func(n int) string
	}{
		{"codes", func(int) string { return fmt.Sprintf("SKU-%05d", random.IntN(50_000)) }},
		{"few", func(int) string { return []string{"", "a", "ab", "b"}[random.IntN(4)] }},
		{"long common start", func(int) string { return strings.Repeat("x", 130) + fmt.Sprint(random.IntN(9000)) }},
		{"long ties", func(int) string { return fmt.Sprintf("%024b%x", random.IntN(64)*0x41041, random.IntN(1<<12)) }},
		{"in order", func(n int) string { return fmt.Sprintf("%06d", n/3) }},
		{"last out of order", func(n int) string { return fmt.Sprintf("%06d", (n+1)%rows) }},
		{"reversed", func(n int) string { return fmt.Sprintf("%06d", (rows-n)/2) }},
	} {
		keys, want := make([]string, rows), make([]int64, rows)
		for n := range keys {
			keys[n], want[n] = shape.key(n), int64(n)
		}
		slices.SortStableFunc(want, func(a, b int64) int { return strings.Compare(keys[a], keys[b]) })
		batches := numbered(keys)
		for n, limit := range []int64{0, 0, 2 << 20, 1} {
			memory := spill.NewBudget(limit, t.TempDir())
			got, err := positions(batches, memory, n%2 == 1)
			if err != nil || !slices.Equal(got, want) || memory.Used() != 0 {
				t.Errorf("%s in %d bytes: error %v, %d rows, %d bytes kept", shape.name, limit, err, len(got), memory.Used())
			}
		}
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var seen error
	_ = inTask(ctx, nil, func(task *engine.Task) error {
		s := byKey(task)
		defer s.Close()
		if err := fill(s, numbered([]string{"b", "a"})); err != nil {
			return err
		}
		cancel()
		seen = s.Each(func(row.Batch, *engine.Output) error { return io.ErrUnexpectedEOF })
		return nil
	})
	if !errors.Is(seen, context.Canceled) {
		t.Errorf("the error is %v", seen)
	}
}

func TestNamesAFolderThatCannotTakeRuns(t *testing.T) {
	_, err := positions(numbered([]string{"b", "a"}), spill.NewBudget(1, t.TempDir()+"/missing"), false)
	if err == nil || !strings.Contains(err.Error(), "/missing") {
		t.Errorf("the error is %v", err)
	}
}
