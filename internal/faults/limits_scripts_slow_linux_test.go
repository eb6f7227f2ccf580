//go:build slow

package faults_test

import (
	"strings"
	"testing"
)

func TestScriptsThatRunAway(t *testing.T) {
	runaway := strings.Repeat("a", 60) + "!"
	for name, c := range map[string]struct{ xml, want string }{
		"search":          {matches(runaway, `(?=a)(a+)+\1b`), "ran out of time"},
		"match":           {script(`var found = /^(?=a)(a+)+\1b/.test("` + runaway + `")`), "time"},
		"list in Java":    {javaClass("java.util.List l = new java.util.ArrayList(); while (l != null) l.add(null);", ""), "OutOfMemoryError"},
		"builder in Java": {javaClass(`StringBuilder b = new StringBuilder("x"); while (b != null) b.append(b);`, ""), "OutOfMemoryError"},
		"joining in Java": {javaClass(`String t = "x"; while (t != null) t += t;`, ""), "OutOfMemoryError"},
	} {
		t.Run(name, func(t *testing.T) { cappedProject(t, 3072, 60).run(c.xml).fails(c.want) })
	}
}
