// Package sysinfo is the table of what Get system info can tell about the run, the calendar and the machine.
package sysinfo

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Item is one thing that can be told.
type Item struct {
	Type row.Type
	// Value gives it for a step at a moment.
	Value func(p *trans.Planner, now time.Time) row.Value
	// Varies says that the value may change during a run.
	Varies bool
}

var items = sync.OnceValue(func() map[string]Item {
	all := runItems()
	maps.Copy(all, resultItems())
	maps.Copy(all, periodItems())
	maps.Copy(all, machineItems())
	return all
})

// Find gives the item that Kettle's files name by a code, such as "today start".
func Find(code string) (Item, error) {
	key := strings.ToLower(strings.TrimSpace(code))
	item, ok := items()[key]
	if !ok {
		return item, fmt.Errorf("there is no type of system information %q%s", code, suggest.Hint(key, slices.Sorted(maps.Keys(items()))))
	}
	return item, nil
}

func fixed(t row.Type, value func(p *trans.Planner) row.Value) Item {
	return Item{Type: t, Value: func(p *trans.Planner, _ time.Time) row.Value { return value(p) }}
}

func text(value func(p *trans.Planner) string) Item {
	return fixed(row.String, func(p *trans.Planner) row.Value {
		return row.TextOrNull(value(p))
	})
}

func count(value func(p *trans.Planner) int64) Item {
	return fixed(row.Integer, func(p *trans.Planner) row.Value { return row.Int(value(p)) })
}

func date(t time.Time) row.Value { return row.Int(t.UnixMilli()) }

func runItems() map[string]Item {
	started := fixed(row.Date, func(p *trans.Planner) row.Value { return date(p.Caller.Started) })
	version := text(func(*trans.Planner) string { return variables.KettleVersion })
	all := map[string]Item{
		"":                       fixed(row.None, func(*trans.Planner) row.Value { return row.Value{} }),
		"system date (variable)": {row.Date, func(_ *trans.Planner, now time.Time) row.Value { return date(now) }, true},
		"system date (fixed)":    started,
		"start date range":       fixed(row.Date, func(p *trans.Planner) row.Value { return date(p.Caller.Batch.From) }),
		"end date range":         fixed(row.Date, func(p *trans.Planner) row.Value { return date(p.Caller.Batch.To) }),
		"job start date range":   ofTopJob(func(job *run.Frame) time.Time { return job.Batch.From }),
		"job end date range":     ofTopJob(func(job *run.Frame) time.Time { return job.Batch.To }),
		"batch id":               count(func(p *trans.Planner) int64 { return p.Caller.Batch.ID }),
		"job batch id":           count(func(p *trans.Planner) int64 { return p.Caller.JobBatchID() }),

		"copy of step":             count(func(p *trans.Planner) int64 { return int64(p.Copy) }),
		"transformation name":      text(func(p *trans.Planner) string { return p.Transformation().Name }),
		"transformation file name": text(func(p *trans.Planner) string { return p.Transformation().Path.String() }),
		"user modified":            text(func(p *trans.Planner) string { return p.Transformation().Root.Value("info", "modified_user") }),
		"date modified":            fixed(row.Date, dateModified),
		"kettle version":           version,
		"kettle build version":     version,
		"kettle build date":        fixed(row.Date, buildDate),
	}
	for n := range 10 {
		all["command line argument "+strconv.Itoa(n+1)] = fixed(row.String, func(p *trans.Planner) row.Value {
			if n >= len(p.Args) {
				return row.Value{}
			}
			return row.Text(p.Args[n])
		})
	}
	return all
}

// ofTopJob tells a date of the outermost job, or null when no job runs the transformation.
func ofTopJob(value func(job *run.Frame) time.Time) Item {
	return fixed(row.Date, func(p *trans.Planner) row.Value {
		var found row.Value
		for frame := p.Caller; frame != nil; frame = frame.Caller {
			if frame.IsJob {
				found = date(value(frame))
			}
		}
		return found
	})
}

// dateModified gives the date that the editor saved or, as Kettle does without one, the time of loading.
func dateModified(p *trans.Planner) row.Value {
	saved, err := new(row.Rules).Parse(row.NewField("", row.Date), p.Transformation().Root.Value("info", "modified_date"))
	if err != nil || !saved.Valid {
		return date(p.Caller.Started)
	}
	return saved
}

func resultItems() map[string]Item {
	const prefix = "previous result "
	rejected := count(func(p *trans.Planner) int64 { return p.Previous.Lines.Rejected })
	return map[string]Item{
		prefix + "result":             fixed(row.Boolean, func(p *trans.Planner) row.Value { return row.Bool(p.Previous.OK) }),
		prefix + "is stopped":         fixed(row.Boolean, func(p *trans.Planner) row.Value { return row.Bool(p.Previous.Stopped) }),
		prefix + "exist status":       count(func(p *trans.Planner) int64 { return int64(p.Previous.ExitStatus) }),
		prefix + "entry nr":           count(func(p *trans.Planner) int64 { return int64(p.Previous.Depth) }),
		prefix + "nr errors":          count(func(p *trans.Planner) int64 { return p.Previous.Errors }),
		prefix + "nr lines input":     count(func(p *trans.Planner) int64 { return p.Previous.Lines.Input }),
		prefix + "nr lines output":    count(func(p *trans.Planner) int64 { return p.Previous.Lines.Output }),
		prefix + "nr lines read":      count(func(p *trans.Planner) int64 { return p.Previous.Lines.Read }),
		prefix + "nr lines written":   count(func(p *trans.Planner) int64 { return p.Previous.Lines.Written }),
		prefix + "nr lines updated":   count(func(p *trans.Planner) int64 { return p.Previous.Lines.Updated }),
		prefix + "nr lines deleted":   count(func(p *trans.Planner) int64 { return p.Previous.Lines.Deleted }),
		prefix + "nr lines rejected":  rejected,
		prefix + "nr lines rejeted":   rejected, // older files spell it so
		prefix + "nr rows":            count(func(p *trans.Planner) int64 { return p.Previous.Rows.Len() }),
		prefix + "nr files":           count(func(p *trans.Planner) int64 { return int64(len(p.Previous.Files.All())) }),
		prefix + "nr files retrieved": count(func(p *trans.Planner) int64 { return p.Previous.FilesRetrieved }),
		prefix + "log text":           text(func(p *trans.Planner) string { return p.Previous.Log.String() }),
	}
}
