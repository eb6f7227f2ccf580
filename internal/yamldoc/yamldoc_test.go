package yamldoc

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/fuzztest"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
)

func describe(out *strings.Builder, n *yaml.Node) {
	if fmt.Fprintf(out, "(%s %d %q", n.Tag, n.Style, n.Value); n.Tag != "!!null" {
		fmt.Fprint(out, " line ", n.Line)
	}
	for _, c := range n.Content {
		describe(out, c)
	}
	out.WriteString(")")
}

// outcome spells what a way of reading gives, with the items of a list apart, and counts the visits.
func outcome(read func(Visit) error) (text string, visits int) {
	var out strings.Builder
	err := read(func(top *yaml.Node, partial bool) error {
		if visits++; top.Kind != yaml.SequenceNode {
			describe(&out, top)
			return nil
		}
		for _, item := range top.Content {
			fmt.Fprint(&out, partial || len(top.Content) > 1)
			describe(&out, item)
		}
		return nil
	})
	if err != nil {
		return err.Error(), visits
	}
	return out.String(), visits
}

func agree(t rapid.TB, text string) (visits int) {
	want, _ := outcome(func(v Visit) error { return decode(strings.NewReader(text), false, v) })
	r := Reader{CutLists: true}
	whole, _ := outcome(func(v Visit) error { return r.Text(text, v) })
	streamed, visits := outcome(func(v Visit) error { return r.Stream(strings.NewReader(text), v) })
	if whole != want || streamed != want {
		t.Fatalf("%.300q gives\n%.300s\nand streamed\n%.300s\nbut the library gives\n%.300s", text, whole, streamed, want)
	}
	return visits
}

func TestAgreesWithTheLibrary(t *testing.T) {
	start := rapid.SampledFrom([]string{"", "", "- ", "- ", "  ", "  ", "  - ", "    ", "- - ", "-", " "})
	key := rapid.SampledFrom([]string{"", "a: ", "a: ", "b: ", "b c :  ", "1: ", "a:", "a#: ", "<<: "})
	value := rapid.SampledFrom([]string{
		"", "", "x", "x y ", "-1", "2.50", "2024-01-31", "~", "é", "a:b", "x # c", "# c", `"q: #"`, `'q' # c`, `'it''s'`, `"\n"`, `"`,
		"[1]", "&a x", "*a", "|", "---", "...", "- x", "x: y", "x\r",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := ""
		for range rapid.IntRange(1, 5).Draw(t, "lines") {
			text += start.Draw(t, "start") + key.Draw(t, "key") + value.Draw(t, "value") + "\n"
		}
		agree(t, text)
	})
}

func TestLongTexts(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, 9*pieceSize/4/len(text)) }
	items := many("- id: 1\n  tags:\n  - a\n")
	for _, text := range []string{"# c\n---\n" + items, many("-\r\n  a: 1\r\n"), "---\n" + many("- {a: 1}\n") + "---\n- x\n", items + "- &a x\n" + items + "- *a\n"} {
		if agree(t, text) < 3 {
			t.Errorf("%.30q was not cut", text)
		}
	}
	for _, text := range []string{"key:\n" + items, "- \"\n" + items + "\"\n", items + "- a: b: c\n", many("---\na: 1\n")} {
		agree(t, text)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("# c\n---\n- a: 1\n  b:\n  - 'x' # c\n  -\n  c: \"y\"\n- - z\n---\nk: -2.5\n")
	f.Fuzz(func(t *testing.T, text string) { agree(t, text[:min(len(text), 1000)]) })
}
