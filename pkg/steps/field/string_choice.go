package field

import (
	"maps"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/trans"
)

// choice is a setting of String operations. Older editors save its code, and newer ones the label that they show.
type choice string

// choiceLabels has a line for each code, with the labels that stand for it.
const choiceLabels = `
none||no|n
yes|y
escapexml|escape xml
unescapexml|unescape xml
escapehtml|escape html
unescapehtml|unescape html
escapesql|escape sql
cdata|use cdata
digits_only|only
remove_digits|remove
cr|carriage return (cr)
lf|line feed (lf)
crlf|cr+lf|carriage return & line feed
tab|horizontal tab
espace|space`

func (c choice) code() string {
	label := strings.ToLower(strings.Join(strings.Fields(string(c)), " "))
	for line := range strings.SplitSeq(choiceLabels[1:], "\n") {
		if labels := strings.Split(line, "|"); slices.Contains(labels, label) {
			return labels[0]
		}
	}
	return label
}

// choose gives what a choice stands for, which for none is the zero value.
func choose[T any](p *trans.Planner, tag string, c choice, options map[string]T) T {
	code := c.code()
	option, ok := options[code]
	if !ok && code != "none" {
		p.Failf("<%s>: %q is not one of none, %s", tag, c, strings.Join(slices.Sorted(maps.Keys(options)), ", "))
	}
	return option
}
