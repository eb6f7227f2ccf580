//go:build unix

package flow_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestExecProcess(t *testing.T) {
	named := func(more string) string {
		return steptest.Tags("processfield=c|resultfieldname=out|exitvaluefieldname=status|outputlinedelimiter=+" + more)
	}
	script := map[string]string{"s": "echo a; echo b; echo bad >&2; exit 3"}
	steptest.Run(t,
		steptest.Case{Name: "streams and status", Type: "ExecProcess", Settings: named("|errorfieldname=err"), Files: script,
			Input: "c\nsh s", Want: "c | out | err | status:Integer\nsh s | a+b | bad | 3"},
		steptest.Case{Name: "no shell reads the command", Type: "ExecProcess", Settings: named(""),
			Input: "c\necho a;  b\n./missing", Want: "c | out | status:Integer\necho a;  b | a; b | 0\n./missing | null | 1"},
		steptest.Case{Name: "arguments in fields", Type: "ExecProcess", Input: "c | a\necho | x  *",
			Settings: named("|argumentsInFields=Y") +
				"<argumentFields>" + steptest.Items("argumentField", "argumentFieldName=a") + "</argumentFields>",
			Want: "c | a | out | status:Integer\necho | x  * | x  * | 0"},
		steptest.Case{Name: "failure", Type: "ExecProcess", Settings: named("|failwhennotsuccess=Y"), Files: script,
			Input: "c\nsh s\necho 1\nnull", Want: "c | out | status:Integer\necho 1 | 1 | 0",
			Rejected: "c | field | code\nsh s | out | ExecProcess001\nnull | out | ExecProcess001"},
	)
}
