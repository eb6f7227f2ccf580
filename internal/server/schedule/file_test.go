package schedule

import (
	"maps"
	"strings"
	"testing"
)

const sample = `
smtp: {host: mail.example.com, from: carte@example.com}
defaults:
  timezone: Asia/Tokyo
  parameters: {REGION: north, ID: 1}
schedules:
  a: &a
    file: a.kjb
    cron: 0 2 * * *
    Overlap: Queue
    mail: [ann@example.com, bob@example.com]
    parameters: {ID: 007, DAY: 2027-01-31, NONE: }
  b: {<<: *a, catchup: all, enabled: false}
`

func TestFileAsUsersSaveIt(t *testing.T) {
	for _, text := range []string{sample, "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		list, err := parse("s.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		a, b := list[0], list[1]
		if a.Zone.String() != "Asia/Tokyo" || a.Overlap != Queue || a.CatchUp != None || !a.Enabled || a.mail != "ann@example.com, bob@example.com" ||
			b.File != "a.kjb" || b.CatchUp != All || b.Enabled ||
			!maps.Equal(b.parameters, map[string]string{"REGION": "north", "ID": "007", "DAY": "2027-01-31", "NONE": ""}) {
			t.Errorf("got %+v and %+v", a, b)
		}
	}
}

func TestBrokenFilesNameThePlace(t *testing.T) {
	const start = "schedules:\n  a:\n    file: a.kjb\n    "
	for text, want := range map[string]string{
		start + "corn: 0 2 * * *":                   `s.yaml:4: there is no key "corn" here`,
		start + "cron: 0 25 * * *":                  `s.yaml:2: schedule "a": cron "0 25 * * *": end of range (25)`,
		start + "cron: 0 2 30 2 *":                  "no such time ever comes",
		start + "cron: ', * * * * *'":               "no such time ever comes",
		start + "cron: TZ=UTC":                      "belongs under timezone",
		start + "cron: '@every 1ms'":                "whole seconds",
		start + "cron: */5 * * * *":                 "s.yaml:4: put a cron expression that starts with * or @ in quotes",
		start + "cron: @daily":                      "s.yaml:4: put a cron expression that starts with * or @ in quotes",
		start + "timezone: Mars/Olympus":            "s.yaml:4: ",
		start + "overlap: wait":                     `s.yaml:4: "wait" is none of ["skip" "queue" "allow"]`,
		start + "parameters: [a]":                   "s.yaml:4: lines of the form KEY: VALUE belong here",
		start + "file: b.kjb":                       `s.yaml:4: "file" is also given on line 3`,
		start + "File: b.kjb":                       `"file" is given twice`,
		start + "enabled: true":                     "it has no cron expression",
		start + "cron: 0 2 * * *\n    mail: a@b.cd": "mail needs a server",
		"schedules: {}\n---\nschedules: {}":         "second document",
		"- a":                                       "s.yaml:1: lines of the form",
	} {
		if _, err := parse("s.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add(sample, "30 2 * * 1-7")
	f.Fuzz(func(t *testing.T, text, cron string) {
		list, err := parse("s.yaml", []byte(strings.Replace(text, "0 2 * * *", cron, 1)))
		if err != nil && !strings.HasPrefix(err.Error(), "s.yaml:") {
			t.Errorf("%v names no place", err)
		}
		for _, s := range list {
			if now := at("2027-03-28T00:59:59Z"); !s.next(now).After(now) && s.Cron != atStart {
				t.Errorf("%q is next due at %v", s.Cron, s.next(now))
			}
		}
	})
}
