package faults_test

import (
	"archive/zip"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/jobtest"
)

// cappedProject gives a project whose programs may take so many MiB of memory and seconds of the processor.
func cappedProject(t *testing.T, mebibytes, seconds int) *project {
	t.Parallel()
	return newProject(t).capped(mebibytes, seconds)
}

func wantIn(t *testing.T, log, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(log) {
		t.Errorf("the log lacks %q:\n%.3000s", pattern, log[max(len(log)-3000, 0):])
	}
}

// recordOf gives what -history shows of the latest run.
func (p *project) recordOf() string {
	id := regexp.MustCompile(`\d{8}-\d{6}-\w{8}`).FindString(p.start("kitchen", "-history").succeeds())
	return p.start("kitchen", "-history="+id).succeeds()
}

func TestJobsNestedJustPastTheLimit(t *testing.T) {
	p := cappedProject(t, 1024, 30)
	for n := range 100 {
		p.put(fmt.Sprint(n, ".kjb"), entry("JOB", tags(fmt.Sprint("filename=", n+1, ".kjb"))))
	}
	p.put("100.kjb", entry("SUCCESS"))
	p.start("kitchen", "-file=1.kjb").succeeds()
	p.start("kitchen", "-file=0.kjb").fails("limit of 100")
}

func TestPartsPastTheLimitAreCounted(t *testing.T) {
	p := cappedProject(t, 1024, 30)
	p.put("child.kjb", jobtest.XML(jobtest.Entry("a", "SPECIAL", ""), strings.Split(strings.Repeat("Start > a,", 19_996), ",")...))
	p.run(entry("JOB", tags("filename=child.kjb")), "-level=Minimal").succeeds() // two calls, their Starts and It are parts too
	wantIn(t, p.recordOf(), `\n1 more parts are not recorded`)
}

func TestOneLongErrorLeavesASmallRecordAndJournal(t *testing.T) {
	p := cappedProject(t, 1024, 30)
	p.run(entry("ABORT", tags("message=cause "+strings.Repeat("x", 5<<20)))).fails("cause")
	for name, content := range p.files("home") {
		if len(content) > 80<<10 {
			t.Errorf("%s has %d bytes", name, len(content))
		}
	}
	wantIn(t, p.recordOf(), `entry "It" failed: .*cause x`)
}

func TestStepsPastTheLimitShareALineOfTheProfile(t *testing.T) {
	p := cappedProject(t, 1024, 30)
	xml := ktr(numbered(1000, "s%d>s%[2]d "), numbered(1001, step("s%d", "Dummy")))
	p.run(xml, "-profile=out/profile.json", "-level=Error").succeeds()
	if report := p.files("out")["out/profile.json"]; strings.Count(report, `"name":"(others)"`) != 1 || strings.Contains(report, `"s1000"`) {
		t.Errorf("the profile ends with %s", report[max(len(report)-600, 0):])
	}
}

func TestAPackageThatClaimsTooMuchIsNotUnpacked(t *testing.T) {
	p := cappedProject(t, 1024, 30)
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	for name, size := range map[string]uint64{"gooseneck-package.json": 2, "main.kjb": 512<<20 + 1} {
		_, err := w.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: size})
		p.must(err)
	}
	p.must(w.Close())
	p.put("app.zip", archive.String())
	p.start("kitchen", "-base=app.zip").fails("512 MiB")

	p.put("app.zip", "age-encryption.org/v1\n")
	p.must(os.Truncate(p.path("app.zip"), 2<<30))
	p.start("kitchen", "-base=app.zip", "-key=secret").fails("512 MiB")
}
