//go:build slow

package faults_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/jobtest"
)

// manyTurns gives a job of Start, 111,111 turns for each round, and Abort.
func manyTurns(rounds int) string {
	hops := slices.Repeat([]string{"Start > d0"}, rounds)
	for n := range 5 {
		hops = append(hops, slices.Repeat([]string{fmt.Sprintf("d%d > d%d", n, n+1)}, 10)...)
	}
	return jobtest.XML(numbered(6, jobtest.Entry("d%d", "SPECIAL", ""))+jobtest.Entry("End", "ABORT", ""), append(hops, "Start > End")...)
}

func TestAJournalJustPastItsLimitIsGivenUp(t *testing.T) {
	p := cappedProject(t, 512, 120)
	p.run(manyTurns(9), "-level=Minimal").fails(`(?s)can no longer be resumed: it has passed the limit of 1000000.*Aborting`)
	p.start("kitchen", "-file=main.kjb", "-resume").fails("its journal has been pruned, or could not be written")
}

func TestAJournalNearItsLimitResumes(t *testing.T) {
	p := cappedProject(t, 2048, 120)
	p.run(manyTurns(8), "-level=Minimal").fails("Aborting")
	p.run(strings.Replace(manyTurns(8), "ABORT", "SUCCESS", 1), "-level=Minimal", "-resume").succeeds()
}

func TestAHistoryJustPastItsLimitIsSearchedAndPruned(t *testing.T) {
	p := cappedProject(t, 1024, 120)
	var folders []string
	for age, size := range []int{128<<20 + 1, 128 << 20, 1} {
		day := time.Now().UTC().AddDate(0, 0, -1-age).Format("20060102")
		folders = append(folders, p.path("home/.kettle/history/"+day))
		p.must(os.MkdirAll(folders[age], 0o700))
		index, err := os.Create(filepath.Join(folders[age], "index.jsonl"))
		p.must(err)
		out := bufio.NewWriter(index)
		for n := 0; size > 0; n++ {
			written, _ := fmt.Fprintf(out, `{"format":1,"id":"%s-000000-%08x","name":"age%d","outcome":"succeeded","label":"%0600d"}`+"\n", day, n, age, 0)
			size -= written
		}
		p.must(errors.Join(out.Flush(), index.Close()))
	}
	wantIn(t, p.start("kitchen", "-history", "-job=age2").succeeds(), "succeeded +age2")
	p.run(entry("SUCCESS")).succeeds()
	for age, folder := range folders {
		if _, err := os.Stat(folder); (err == nil) != (age < 2) {
			t.Errorf("of day %d: %v", age, err)
		}
	}
}

func TestAPackageJustWithinItsLimitRuns(t *testing.T) {
	p := cappedProject(t, 2048, 120)
	job := entry("SUCCESS")
	p.put("big", "")
	p.must(os.Truncate(p.path("big"), int64(512<<20-len(job))))
	p.run(job, "-pack=out/app.zip", "-include=big").succeeds()
	p.start("kitchen", "-base=out/app.zip").succeeds()
	p.run(job+"\n", "-pack=out/app.zip", "-include=big").fails("512 MiB")
}
