package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/gooseneck/gooseneck/"

// layers goes from the top down. A folder stands for all within it, and the longest that fits a package counts.
var layers = []string{
	"cmd",
	"internal/server internal/reference",
	"internal/cluster",
	"internal/cli",
	`internal/capture internal/check internal/console internal/drawing internal/history internal/monitor
	internal/move internal/override internal/pack internal/profile internal/rejects internal/resume internal/trace`,
	"pkg/entries",
	"internal/replicate",
	"pkg/steps",
	"internal",
	"pkg/job",
	"pkg/trans",
	"pkg/run",
	"pkg/engine",
	"pkg/spill pkg/params pkg/files internal/settings",
	"pkg/row pkg/variables",
	"pkg/runlog internal/mask internal/calendar internal/charset internal/lettercase internal/swar internal/prefetch internal/suggest internal/pause",
}

func within(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }

func depthOf(name string) int {
	depth, longest := -1, 0
	for n, layer := range layers {
		for folder := range strings.FieldsSeq(layer) {
			if within(name, folder) && len(folder) > longest {
				depth, longest = n, len(folder)
			}
		}
	}
	return depth
}

// isHarness reports whether a package only serves tests, as steptest does.
func isHarness(name string) bool {
	return strings.HasSuffix(name, "test") || name == "internal/leaks" || name == "internal/seeded"
}

func isFamily(name string) bool {
	return slices.Contains([]string{"pkg/steps", "pkg/entries"}, path.Dir(name))
}

// fault says what is wrong with an import, if anything is.
func fault(from, to string) string {
	switch {
	case isHarness(to):
		return "which is for tests"
	case depthOf(from) < 0 || depthOf(to) < 0:
		return "and one of them is in no layer"
	case depthOf(to) < depthOf(from):
		return "which is in a higher layer"
	case isFamily(from) && isFamily(to) && to != "pkg/steps/nested": // which runs a child for any step
		return "but what families share belongs in internal/"
	}
	return ""
}

func TestImportsPointDown(t *testing.T) {
	root, imports := os.DirFS("../.."), 0
	check := func(name string, _ fs.DirEntry, err error) error {
		from := path.Dir(name)
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || isHarness(from) || strings.Contains(name, "/testdata/") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		if file.Name.Name == "main" { // a tool, wherever it lies
			from = "cmd"
		}
		for _, spec := range file.Imports {
			if to, own := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); own {
				if imports++; fault(from, to) != "" {
					t.Errorf("%s imports %s, %s", name, to, fault(from, to))
				}
			}
		}
		return nil
	}
	for _, folder := range []string{"cmd", "internal", "pkg"} {
		if err := fs.WalkDir(root, folder, check); err != nil {
			t.Fatal(err)
		}
	}
	if imports == 0 {
		t.Error("no import of the module's own was found")
	}
}

func TestFaultsAreSeen(t *testing.T) {
	for from, to := range map[string]string{
		"pkg/engine": "pkg/trans", "pkg/trans": "internal/sorter", "internal/sorter": "pkg/steps/order",
		"pkg/steps/text": "pkg/steps/field", "internal/cli": "internal/steptest", "pkg/new": "pkg/row",
	} {
		if fault(from, to) == "" {
			t.Errorf("%s may import %s", from, to)
		}
	}
}
