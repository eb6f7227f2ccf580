package javaregex

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
)

// checkEngines holds the small matcher, package regexp and regexp2 to the same answers.
func checkEngines(t interface{ Fatalf(string, ...any) }, re *Regexp, s string) {
	found, _ := re.FindGroups(nil, s, -1)
	whole, _ := re.MatchGroups(nil, s)
	for engine, got := range map[*library][]int{re.search: found, re.whole: whole} {
		if _, err := engine.backtracking(); err != nil {
			t.Fatalf("%s is mistranslated: %v", re, err)
		}
		chosen, _ := engine.find(s, -1)
		backtracked, err := engine.findBacktracking(s, -1)
		agree := slices.Equal(got, slices.Concat(chosen...)) && slices.Equal(got, slices.Concat(backtracked...))
		if err == nil && !agree {
			t.Fatalf("%s on %q gives %v, but the libraries %v and %v", re, s, got, chosen, backtracked)
		}
	}
}

func TestEnginesAgree(t *testing.T) {
	const (
		count = `(([*+?]|\{2\}|\{1,2\})[?+]?)?`
		item  = `(([abé.]|\\[dsW]|\[\^a\])` + count + `|[$^|]|\\[bBZ])`
	)
	patterns := rapid.StringMatching(`(` + item + `|\(` + item + `{1,3}\)` + count + `){1,4}`)
	texts := rapid.StringOfN(rapid.RuneFrom([]rune("aaabbAé1 \r\n")), 0, 24, -1)
	rapid.Check(t, func(t *rapid.T) {
		re, err := Compile(patterns.Draw(t, "pattern"), Flags(rapid.IntRange(0, 63).Draw(t, "flags")))
		if err != nil {
			t.Fatal(err)
		}
		for range 20 {
			checkEngines(t, re, texts.Draw(t, "text"))
		}
	})
}

func TestStraightReplacementAgreesWithTheMatcher(t *testing.T) {
	patterns := rapid.StringMatching(`\^?([abé.]|\\[dsW]|\[\^a\]){1,3}(([*+?]|\{2\}|\{1,2\})[?+]?)?`)
	texts := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a", "b", "A", "é", "É", "1", " ", "\n", "\xa9"}), 0, 10)
	rapid.Check(t, func(t *rapid.T) {
		re, err := Compile(patterns.Draw(t, "pattern"), Flags(rapid.IntRange(0, 15).Draw(t, "flags")))
		if err != nil {
			t.Fatal(err)
		}
		for range 20 {
			s := strings.Join(texts.Draw(t, "text"), "")
			got, _ := re.ReplaceAll(nil, s, "-")
			if want, _ := re.replace(nil, s, "-", -1); string(got) != string(want) {
				t.Fatalf("%s on %q gives %q, want %q", re, s, got, want)
			}
		}
	})
}

func TestHeavyBacktrackingIsHandedOver(t *testing.T) {
	re, err := Compile(`a*a*a*b`, 0)
	if err != nil {
		t.Fatal(err)
	}
	run := strings.Repeat("a", 20_000)
	if got, err := re.ReplaceAll(nil, "ab"+run+" ab", "-"); err != nil || string(got) != "-"+run+" -" {
		t.Errorf("got %d characters, %v", len(got), err)
	}
}

func TestRunawayMatchIsAnError(t *testing.T) {
	re, err := Compile(`(a|aa)+\1(?=b)`, 0)
	if err != nil {
		t.Fatal(err)
	}
	re.whole.timeout = time.Millisecond
	if _, err := re.Matches(strings.Repeat("a", 200) + "cb"); err == nil || !strings.Contains(err.Error(), "ran out") {
		t.Errorf("got %v", err)
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`^(?<a>[a-z&&[^b]]+?)\p{L}{1,2}\b$`, uint16(1), "aéé\n")
	f.Add(`(?x) (?<!a) \Qa.\E \1 \x{41} (b|c)*+ # d`, uint16(0), "a.A")
	f.Fuzz(func(t *testing.T, pattern string, flags uint16, text string) {
		if re, err := Compile(pattern, Flags(flags)); err == nil {
			re.search.timeout, re.whole.timeout = time.Millisecond, time.Millisecond
			checkEngines(t, re, text)
		}
	})
}
