package sysinfo_test

import (
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/sysinfo"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func TestPeriods(t *testing.T) {
	p := &trans.Planner{Call: run.Call{Vars: variables.New()}}
	p.Vars.Set("user.language", "de", variables.BuiltIn)
	p.Vars.Set("user.country", "DE", variables.BuiltIn)
	wednesday := time.Date(2024, 1, 31, 15, 4, 5, 0, time.Local)
	const start, end = " 00:00:00.000", " 23:59:59.999"
	for code, want := range map[string]string{
		"yesterday start": "2024-01-30" + start, "tomorrow end": "2024-02-01" + end,
		"this week start": "2024-01-29" + start, "last week end": "2024-01-28" + end,
		"this week start us": "2024-01-28" + start, "next week end us": "2024-02-10" + end,
		"this week open end": "2024-02-02" + end, "last week open end": "2024-01-26" + end,
		"last month start": "2023-12-01" + start, "next month end": "2024-02-29" + end,
		"prev quarter start": "2023-10-01" + start, "this quarter end": "2024-03-31" + end,
		"prev year end": "2023-12-31" + end, "Next Year Start": "2025-01-01" + start,
	} {
		item, err := sysinfo.Find(code)
		if err != nil {
			t.Fatal(err)
		}
		if got := item.Value(p, wednesday).Time().Format("2006-01-02 15:04:05.000"); got != want {
			t.Errorf("%s: got %s, want %s", code, got, want)
		}
	}
}

func TestDateRangeOfTheOutermostJob(t *testing.T) {
	top := &run.Frame{IsJob: true}
	top.Batch.To = time.UnixMilli(5)
	p := &trans.Planner{Call: run.Call{Caller: &run.Frame{Caller: &run.Frame{IsJob: true, Caller: top}}}}
	item, _ := sysinfo.Find("job end date range")
	if got := item.Value(p, time.Now()).Int; got != 5 {
		t.Errorf("got %d, want 5", got)
	}
}
