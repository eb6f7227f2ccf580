package runlog_test

import (
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gooseneck/gooseneck/pkg/runlog"
)

func withoutTimes(log string) string {
	return regexp.MustCompile(`(?m)^\d{4}/\d\d/\d\d \d\d:\d\d:\d\d`).ReplaceAllString(log, "T")
}

func TestTextLines(t *testing.T) {
	var out, own strings.Builder
	log := runlog.New(runlog.Options{Output: &out, Level: runlog.Basic, Version: "1.0"})
	log.Warnf("careful")
	step := log.Named("Read.0")
	step.Errorf("one\r\n\n%s\n", "two")
	step.Printf(runlog.Nothing, "never")
	step.Tee(&own, runlog.Debug).Debugf("fine print")
	step.WithLevel(runlog.Error).Basicf("hidden")
	want := "T - WARNING : careful\nT - Read.0 - ERROR (version 1.0) : one\nT - Read.0 - \nT - Read.0 - two\n"
	if got := withoutTimes(out.String()); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := withoutTimes(own.String()); got != "T - Read.0 - fine print\n" {
		t.Errorf("the tee got %q", got)
	}
}

func TestJSONLines(t *testing.T) {
	var out strings.Builder
	log := runlog.New(runlog.Options{Output: &out, Level: runlog.Basic, Format: runlog.JSON, Secrets: &runlog.Secrets{}})
	log.Secrets().Add(`hun"ter`)
	log.Named("Job").Errorf("bad %q\nagain", `hun"ter`)
	var got map[string]string
	if err := json.Unmarshal([]byte(out.String()), &got); err != nil {
		t.Fatal(err)
	}
	if got["level"] != "error" || got["subject"] != "Job" || got["message"] != "bad \"***\"\nagain" || got["time"] == "" {
		t.Errorf("got %v", got)
	}
}

func TestLevelSpellings(t *testing.T) {
	for text, want := range map[string]runlog.Level{
		"log_level_rowlevel": runlog.Rowlevel, "DEBUG": runlog.Debug, "Nothing": runlog.Nothing, "": runlog.Basic,
	} {
		var got runlog.Level
		if err := got.UnmarshalText([]byte(text)); err != nil || got != want {
			t.Errorf("%q: got %v, %v, want %v", text, got, err, want)
		}
	}
}

func TestMask(t *testing.T) {
	var secrets runlog.Secrets
	for _, value := range []string{"abcd", "cdef", "sa", ""} {
		secrets.Add(value)
	}
	for text, want := range map[string]string{
		"xabcdefx abcd":                      "x***x ***",
		"message for sa":                     "message for ***",
		"sftp://me:p@s/s@host/in":            "sftp://me:***@host/in",
		"http://host:80/to/me@example.test":  "http://host:80/to/me@example.test",
		"jdbc:x://h/db?user=u&Password=p&a=": "jdbc:x://h/db?user=u&Password=***&a=",
		"jdbc:oracle:thin:scott/tiger@h:1":   "jdbc:oracle:thin:scott/***@h:1",
	} {
		if got := secrets.Mask(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

type writes chan string

func (w writes) Write(p []byte) (int, error) {
	w <- string(p)
	return len(p), nil
}

func TestBufferGathersAndFlushesByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		out := make(writes, 2)
		buffer := runlog.NewBuffer(out)
		_, _ = io.WriteString(buffer, "a")
		_, _ = io.WriteString(buffer, "b")
		time.Sleep(50 * time.Millisecond)
		_, _ = io.WriteString(buffer, "c")
		if err := buffer.Close(); err != nil {
			t.Fatal(err)
		}
		if first, second := <-out, <-out; first != "ab" || second != "c" {
			t.Errorf("got %q and %q", first, second)
		}
	})
}

func BenchmarkLine(b *testing.B) {
	log := runlog.New(runlog.Options{Output: io.Discard, Level: runlog.Basic, Secrets: &runlog.Secrets{}})
	log.Secrets().Add("hunter2")
	for b.Loop() {
		log.Named("Write.0").Basicf("Finished processing (I=%d, O=%d, R=0, W=0, U=0, E=0)", 1, 2)
	}
}
