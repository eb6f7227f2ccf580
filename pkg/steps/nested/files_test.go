package nested_test

import (
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/entries/flow"
	_ "github.com/gooseneck/gooseneck/pkg/steps"
)

var (
	tags   = steptest.Tags
	items  = steptest.Items
	fields = steptest.Fields
)

func in(tag string, inside ...string) string {
	return "<" + tag + ">" + strings.Join(inside, "") + "</" + tag + ">"
}

func step(name, kind string, settings ...string) string {
	return in("step", tags("name="+name+"|type="+kind), strings.Join(settings, "")) + "\n"
}

// hops spells chains of steps shortly: "A>B>C A>C".
func hops(chains string) string {
	var all []string
	for chain := range strings.FieldsSeq(chains) {
		names := strings.Split(chain, ">")
		for n := range names[1:] {
			all = append(all, fmt.Sprintf("from=%s|to=%s", names[n], names[n+1]))
		}
	}
	return in("order", items("hop", all...))
}

func ktr(chains string, parts ...string) string {
	return in("transformation", hops(chains), strings.Join(parts, ""))
}

func parameters(each ...string) string {
	return in("info", in("parameters", items("parameter", each...)))
}

// child gives the files of a case whose child has some steps between In and Out.
func child(chains string, parts ...string) map[string]string {
	return map[string]string{"child.ktr": ktr(chains, append([]string{enter, leave}, parts...)...)}
}

var (
	enter    = step("In", "MappingInput")
	leave    = step("Out", "MappingOutput")
	callsKtr = tags("filename=child.ktr")
	fail     = step("Fail", "Abort", tags("message=refused here"))
	write    = step("Write", "TextFileOutput", tags("separator=;|format=UNIX"), in("file", tags("name=out|extention=txt")))
	show     = step("Show", "GetVariable", fields("name=p|variable=${P}|type=String"))
	sortByN  = step("Sort", "SortRows", fields("name=n|ascending=Y"))
)

const numbers steptest.Table = "n:Integer \n 3 \n 1 \n 5 \n 4 \n 2"
