package schedule

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAFilePastItsLimits(t *testing.T) {
	text := []byte("defaults: {file: a.kjb, cron: '@daily'}\nschedules:\n")
	for n := range maxSchedules + 1 {
		text = fmt.Appendf(text, "  s%d: {}\n", n)
	}
	if _, err := parse("s.yaml", text); err == nil || !strings.Contains(err.Error(), "limit of 10000") {
		t.Errorf("too many schedules give %v", err)
	}
	aliases := "a: &a [" + strings.Repeat("1,", 999) + "]\nb: [" + strings.Repeat("*a,", 999) + "]"
	if _, err := parse("s.yaml", []byte(aliases)); err == nil || !strings.Contains(err.Error(), "limit of 1000000") {
		t.Errorf("too many values give %v", err)
	}
	name := filepath.Join(t.TempDir(), "s.yaml")
	if err := os.WriteFile(name, make([]byte, maxFileSize+1), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := readFile(name); err == nil || !strings.Contains(err.Error(), "limit of 16 MiB") {
		t.Errorf("a large file gives %v", err)
	}
}

func TestCatchingUpTakesTheLatestRuns(t *testing.T) {
	inWorld(t, "cron: 0 * * * *, catchup: all, overlap: queue", func(w *world) {
		w.restart((maxOwed + 1) * time.Hour)
		w.expect("02:00", 0, 1)
	})
}

func TestCatchingUpLooksBackAYear(t *testing.T) {
	inWorld(t, "cron: '@daily', catchup: all, overlap: queue", func(w *world) {
		w.restart(lookBack + 48*time.Hour)
		if owed := w.schedules[0].Owed; len(owed) != 367 || !owed[0].Due.Equal(at("2027-01-04T00:00:00Z")) {
			t.Errorf("%d runs are owed, from %v", len(owed), owed[0].Due)
		}
	})
}

func TestAReportThatFindsNoRoomIsLogged(t *testing.T) {
	inWorld(t, "cron: 0 * * * *, webhook: 'http://127.0.0.1:1/'", func(w *world) {
		idle := &notifier{log: w.o.Log, unsent: make(chan func(context.Context), cap(w.notifier.unsent))}
		for range maxUnsent + 1 {
			idle.send(w.schedules[0].Schedule, Report{})
		}
		if n := strings.Count(w.log.String(), "10000 others are waiting"); n != 1 {
			t.Errorf("%d reports are dropped", n)
		}
	})
}

func FuzzCron(f *testing.F) {
	for _, seed := range []string{"30 2 * * 1-7", "*/7 0 0-23/5 ? jan,dec fri-sun", "@every 90m", "@monthly", "0 0 29 2 *"} {
		f.Add(seed, uint32(1806195599))
	}
	zone, err := time.LoadLocation("Australia/Lord_Howe") // whose clocks jump by half an hour
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, line string, seconds uint32) {
		if next, err := parseTimes(line, zone); err == nil {
			now := time.Unix(int64(seconds), 0)
			if due := next(now); !due.IsZero() && !due.After(now) {
				t.Errorf("after %v, %q is due at %v", now, line, due)
			}
		}
	})
}
