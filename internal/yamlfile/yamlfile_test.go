package yamlfile_test

import (
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/yamlfile"
)

func TestOwnKeysBeatMergedOnesAndEarlierMergesLaterOnes(t *testing.T) {
	top, err := yamlfile.Parse("f.yaml", []byte("a: &a {x: 007, y: a}\nb: &b {y: b, z: b}\nc:\n  <<: [*a, *b]\n  z: ~"), 100)
	if err != nil {
		t.Fatal(err)
	}
	keys, _ := top.Pairs()
	merged, _ := keys[2].Value.Pairs()
	var got string
	for _, p := range merged {
		got += p.Key.Place() + " " + p.Key.Text + "=" + p.Value.Text + ", "
	}
	if got != "f.yaml:5 z=, f.yaml:1 x=007, f.yaml:1 y=a, " {
		t.Errorf("got %s", got)
	}
}

func TestAliasesCountEachTime(t *testing.T) {
	text := []byte("a: &a [1, 2]\nb: *a")
	if _, err := yamlfile.Parse("f.yaml", text, 6); err != nil {
		t.Error(err)
	}
	if _, err := yamlfile.Parse("f.yaml", text, 5); err == nil || !strings.Contains(err.Error(), "limit of 5") {
		t.Errorf("got %v", err)
	}
}
