package document_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestYAMLInput(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for n := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", n+1, n)
	}
	read := fromFiles("a") + steptest.Fields("name=n|path=n|type=Integer", "name=s|path=s")
	of := func(text string) map[string]string { return map[string]string{"a": text} }
	runAs(t, "YamlInput", steptest.Case{
		Name: "documents, merges and YAML 1.1", Settings: read,
		Files: of("base: &b {n: 0x10, s: old}\n<<: *b\ns: no\n---\n---\ns: {k: 1.50, l: [on, 'on']}\n---\ns: [1, {a: b}]\n"),
		Want:  "n:Integer | s\n16 | false\nnull | {k:  1.5,l:  [true, on]}\nnull | " + `"- 1\n- {a: b}\n"`,
	},
		steptest.Case{Name: "a list of mappings", Settings: read, Files: of("- {n: 1, s: a}\n- {n: 2}"), Want: "n:Integer | s\n1 | a\n2 | null"},
		steptest.Case{Name: "a bad value", Settings: read, Files: of("s: a\nn: x"), WantErr: `a line 2, field "n"`},
		steptest.Case{Name: "bad syntax", Settings: read, Files: of("s: a\nn: b: c"), WantErr: "a is not valid YAML: line 2"},
		steptest.Case{Name: "many aliases", Settings: read, Files: of(laughs), WantErr: "the aliases expand to more than"},
		steptest.Case{Name: "a loop", Settings: read, Files: of("s: &s [*s]"), WantErr: "an alias is inside what it names"},
		steptest.Case{Name: "deep", Settings: read, Files: of(strings.Repeat("[", 1100) + strings.Repeat("]", 1100)), WantErr: "nested more"})
}
