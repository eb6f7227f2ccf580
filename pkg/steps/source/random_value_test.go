package source_test

import (
	"regexp"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestRandomValue(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name:     "unknown kind",
		Type:     "RandomValue",
		Settings: steptest.Fields(`name=r|type=random colour`),
		WantErr:  `"random colour" is not a kind of random value`,
	})
}

func TestRandomValuesHaveTheirShapeAndDiffer(t *testing.T) {
	const uuidTail = `[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}`
	for kind, shape := range map[string]string{
		"number": `(0\.\d+|[\d.]+e-\d+)`, "integer": `-?\d{1,10}`, "string": `[0-9a-v]{1,13}`,
		"uuid": `[0-9a-f]{8}-[0-9a-f]{4}-1` + uuidTail, "uuid4": `[0-9a-f]{8}-[0-9a-f]{4}-4` + uuidTail,
		"machmacmd5": `[0-9a-f]{32}`, "machmacsha1": `[0-9a-f]{40}`,
	} {
		c := steptest.Case{Type: "RandomValue", Settings: steptest.Fields("name=r|type=random " + kind)}
		pattern, seen := regexp.MustCompile(`(?m)(^|\| )"?`+shape+`"?$`), map[string]bool{}
		for _, c.Input = range []steptest.Table{"", "s\nX\nX"} {
			outcome := c.Outcome(steptest.Modes()[0])
			for _, value := range pattern.FindAllString(string(outcome.Tables["Output"]), -1) {
				seen[value] = true
			}
		}
		delete(seen, "r")
		delete(seen, "| r")
		if len(seen) != 3 {
			t.Errorf("random %s gave %v, want one value alone and one for each of two rows", kind, seen)
		}
	}
}
