//go:build slow

package faults_test

import (
	"fmt"
	"strings"
	"testing"
)

// TestJustPastALargeLimitOfRows runs one case at a time, since each takes several GiB.
func TestJustPastALargeLimitOfRows(t *testing.T) {
	onMebibytes := func(rows int, kind string, settings ...string) string {
		return ktr("Make>It", step("Make", "RowGenerator", tags(fmt.Sprint("limit=", rows)),
			fields("name=s|type=String|nullif="+strings.Repeat("x", mebibyte))), step("It", kind, settings...))
	}
	for name, c := range map[string]struct{ xml, want string }{
		"column": {
			onMebibytes(4<<10+1, "StringOperations", fields("in_stream_name=s|out_stream_name=t|lower_upper=upper")),
			"limit of 4 GiB of text",
		},
		"concatenation": {
			onMebibytes(2<<10+1, "MemoryGroupBy", fields("aggregate=all|subject=s|type=CONCAT_COMMA")),
			"limit of 2 GiB",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t).capped(16<<10, 120)
			p.run(c.xml, "-batchsize=5000", "-optimize=0", "-maxmem=12G").fails(c.want)
		})
	}
}
