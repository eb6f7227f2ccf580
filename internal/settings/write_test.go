package settings_test

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/internal/settings"
)

func drawTree(t *rapid.T, depth int) *settings.Node {
	n := &settings.Node{Name: rapid.StringMatching(`[a-c][a-z_]{0,3}`).Draw(t, "name")}
	for range rapid.IntRange(0, depth).Draw(t, "children") {
		n.Children = append(n.Children, drawTree(t, depth-1))
	}
	if n.Children == nil {
		n.Text = rapid.StringMatching(`[ \t\r\n<>&"'\]aé😀]*`).Draw(t, "text")
	}
	return n
}

func sameTree(a, b *settings.Node) bool {
	return a.Name == b.Name && a.Text == b.Text && slices.EqualFunc(a.Children, b.Children, sameTree)
}

func TestWrittenTreeReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := drawTree(t, 3)
		var out bytes.Buffer
		if err := tree.Write(&out); err != nil {
			t.Fatal(err)
		}
		if back, err := settings.Parse(bytes.NewReader(out.Bytes())); err != nil || !sameTree(tree, back) {
			t.Fatalf("error %v in\n%s", err, &out)
		}
	})
}
