package runlog_test

import (
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/pkg/runlog"
)

func TestTailsNestAndMask(t *testing.T) {
	var outer, inner runlog.Tail
	log := runlog.New(runlog.Options{Level: runlog.Basic, Secrets: new(runlog.Secrets)}).Keep(&outer)
	log.Basicf("before")
	log.Keep(&inner).Basicf("with hunter22")
	log.Debugf("too fine")
	log.Secrets().Add("hunter22")
	if got := inner.String(); strings.Count(got, "\n") != 1 || !strings.HasSuffix(got, "with ***\n") {
		t.Errorf("the inner tail has %q", got)
	}
	if got := outer.String(); strings.Count(got, "\n") != 2 || !strings.HasSuffix(got, "with ***\n") {
		t.Errorf("the outer tail has %q", got)
	}
}

func TestTailIsBounded(t *testing.T) {
	var tail runlog.Tail
	log := runlog.New(runlog.Options{Level: runlog.Basic}).Keep(&tail)
	for n := range 2 * 5000 {
		log.Basicf("%d", n)
	}
	if got := tail.String(); strings.Count(got, "\n") != 5000 || !strings.HasSuffix(got, " 9999\n") {
		t.Errorf("the tail has %d lines", strings.Count(got, "\n"))
	}
	for range 3 {
		log.Basicf("%s", strings.Repeat("x", 2<<20))
	}
	if lines := strings.Count(tail.String(), "\n"); lines != 2 {
		t.Errorf("the tail has %d long lines", lines)
	}
}

func TestTheEndOfATailIsBoundedEvenByOneLongMessage(t *testing.T) {
	var tail runlog.Tail
	log := runlog.New(runlog.Options{Level: runlog.Basic}).Keep(&tail)
	log.Basicf("earlier")
	log.Errorf("cause %s", strings.Repeat("é", 1<<20))
	log.Basicf("last")
	if got := tail.Last(101); len(got) > 300 || !strings.Contains(got, ": cause éé") || !strings.Contains(got, "é…\n") || !strings.HasSuffix(got, "last\n") {
		t.Errorf("got %.400q", got)
	}
}
