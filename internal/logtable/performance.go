package logtable

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// sampler gathers the records of the performance table: what each step has done since the sample before.
type sampler struct {
	pending
	number int64
	totals map[string]record // by the step's channel
}

func (r *recorder) startSampling(ctx context.Context) {
	r.sampler.totals = map[string]record{}
	delay := amount(r.log, "delay between samples", r.doc.Root.Value("info", "step_performance_capturing_delay"), float64(time.Millisecond))
	r.every(max(cmp.Or(time.Duration(delay), time.Second), time.Millisecond), func() {
		r.sample()
		r.note(r.performance.add(ctx, r.sampler.take(mostPending)))
	})
	r.every(r.performance.interval, func() { r.writeSamples(ctx) })
}

func (r *recorder) sample() {
	r.mutex.Lock()
	steps := r.steps
	r.mutex.Unlock()
	s := &r.sampler
	s.number++
	for _, step := range steps {
		total := r.stepRecord(r.performance, step, step.SoFar())
		rec := maps.Clone(total)
		for id := range strings.FieldsSeq(counts) {
			rec[id] = row.Int(total[id].Int - s.totals[step.ID][id].Int)
		}
		rec["SEQ_NR"], s.totals[step.ID] = row.Int(s.number), total
		s.add(rec)
	}
}

func (r *recorder) writeSamples(ctx context.Context) {
	r.note(r.performance.add(ctx, r.sampler.take(0)))
}
