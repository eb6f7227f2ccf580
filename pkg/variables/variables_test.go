package variables_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func scopeOf(pairs ...string) *variables.Scope {
	s := variables.New()
	for pair := range slices.Chunk(pairs, 2) {
		s.Set(pair[0], pair[1], variables.Param)
	}
	return s
}

func TestExpand(t *testing.T) {
	s := scopeOf("ENV", "dev", "HOST_dev", "db1", "A", "a${B}", "B", "b", "W", "%%B%%", "SELF", "${SELF}", "TAB", "$[09]")
	for text, want := range map[string]string{
		"${A}/${B}":         "ab/b",
		"${HOST_%%ENV%%}":   "db1",
		"${HOST_${ENV}}":    "${HOST_${ENV}}",
		"${W} %%W%% %%A%%":  "%%B%% b ab",
		"${NONE} ${B %%B":   "${NONE} ${B %%B",
		"x${SELF}":          "x${SELF}",
		"$[24]{B}${TAB}":    "${B}\t",
		"$[C3,A9]$[a7]":     "é§",
		"$[*]$[]$[41]$[41":  "$[*]$[]A$[41",
		"100% of $5 or %% ": "100% of $5 or %% ",
	} {
		if got, err := s.Expand(text); got != want || err != nil {
			t.Errorf("%q: got %q, %v, want %q", text, got, err, want)
		}
	}
	if n := testing.AllocsPerRun(10, func() {
		_, _ = s.Expand("nothing to replace in 100% of $5")
		_, _ = s.Expand("${B}")
	}); n != 0 {
		t.Errorf("got %v allocations", n)
	}
	if name, found := s.Unresolved("${A}/%%DAY%%"); name != "DAY" || !found {
		t.Errorf("got %q as unresolved", name)
	}
}

func TestExpandRefuses(t *testing.T) {
	s := scopeOf("A", "${B}", "B", "x${C}", "C", "${B}", "big0", strings.Repeat("x", 1<<20), "many0", "", "deep0", "")
	for i := range 150 {
		s.Set(fmt.Sprint("big", i+1), fmt.Sprintf("${big%d}${big%[1]d}", i), variables.Param)
		s.Set(fmt.Sprint("many", i+1), fmt.Sprintf("${many%d}${many%[1]d}", i), variables.Param)
		s.Set(fmt.Sprint("deep", i+1), fmt.Sprintf("${deep%d}", i), variables.Param)
	}
	for text, want := range map[string]string{
		"${A}": "B -> C -> B", "${big40}": "64 MiB", "${many40}": "replacements", "${deep150}": "100 levels",
	} {
		if _, err := s.Expand(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzExpand(f *testing.F) {
	f.Add("${A}%%B%%$[41,ff]", "${B}", "%%A%%")
	f.Fuzz(func(t *testing.T, text, a, b string) {
		got, err := scopeOf("A", a, "B", b).Expand(text)
		if !strings.ContainsAny(text, "$%") && (got != text || err != nil) {
			t.Errorf("plain %q became %q, %v", text, got, err)
		}
		if got, err := variables.New().ExpandNames(text); got != text || err != nil {
			t.Errorf("with no variables %q became %q, %v", text, got, err)
		}
	})
}

// The model keeps each scope's own writes in a map, where nil is a removal, and flattens them for a copy.
func TestScopesFollowModel(t *testing.T) {
	type model struct {
		scope  *variables.Scope
		parent int
		own    map[string]*string
	}
	rapid.Check(t, func(t *rapid.T) {
		all := []model{{variables.New(), -1, map[string]*string{}}}
		var visible func(i int) map[string]*string
		visible = func(i int) map[string]*string {
			if i < 0 {
				return map[string]*string{}
			}
			values := visible(all[i].parent)
			maps.Copy(values, all[i].own)
			return values
		}
		for step := range 200 {
			i := rapid.IntRange(0, len(all)-1).Draw(t, "scope")
			name, value := fmt.Sprint(rapid.IntRange(0, 60).Draw(t, "name")), fmt.Sprint(step)
			switch rapid.IntRange(0, 30).Draw(t, "action") {
			case 10:
				all = append(all, model{all[i].scope.Child(""), i, map[string]*string{}})
			case 11, 12:
				all = append(all, model{all[i].scope.Copy(""), -1, visible(i)})
			case 13, 14:
				all[i].scope.Unset(name)
				all[i].own[name] = nil
			default:
				all[i].scope.Set(name, value, variables.Param)
				all[i].own[name] = &value
			}
		}
		for i, m := range all {
			listed := maps.Collect(m.scope.All())
			for name, want := range visible(i) {
				got, found := m.scope.Get(name)
				if found != (want != nil) || found && got != *want || listed[name] != got {
					t.Fatalf("scope %d has %s=%q, %v", i, name, got, found)
				}
			}
		}
	})
}

func TestReadProperties(t *testing.T) {
	for text, want := range map[string]string{
		"a=1 \nb:2\nc 3\na=4":              "[{a 4} {b 2} {c 3}]",
		"a=x\\\r\n  y\r\n# c\\\r\nb=${b}":  "[{a xy} {b ${b}}]",
		"\ufeffa=é":                        "[{a é}]",
		"a=\xe9":                           "[{a é}]",
		`a=\u00e9\ud83d\uDE00\\ud83d\\ude`: `[{a é😀\ud83d\ude}]`,
		"a\nb=\nc":                         "[{a } {b } {c }]",
		`a=x\`:                             "[{a x}]",
	} {
		if got, err := variables.ReadProperties(strings.NewReader(text)); fmt.Sprint(got) != want || err != nil {
			t.Errorf("%q: got %v, %v, want %s", text, got, err, want)
		}
	}
	_, err := variables.ReadProperties(strings.NewReader("a=1\nb=C:\\users"))
	if err == nil || !strings.Contains(err.Error(), "2") {
		t.Errorf("got %v, want an error on line 2", err)
	}
}

func rootWith(t testing.TB, properties string, onSecret func(string)) *variables.Scope {
	t.Helper()
	home := t.TempDir()
	if err := os.Mkdir(filepath.Join(home, ".kettle"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, ".kettle", "kettle.properties"), []byte(properties), 0o600); err != nil {
		t.Fatal(err)
	}
	env := map[string]string{"KETTLE_HOME": home, "OPT": "-Xmx1g -DMODE=opt", "OTHER": "x", "LANG": "de_CH.UTF-8"}
	root, err := variables.Root(variables.Options{Getenv: func(name string) string { return env[name] }, OnSecret: onSecret})
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestRoot(t *testing.T) {
	root := rootWith(t, "IN=%%BASE%%/${DAY}\nBASE=data\nMODE=file\nON=y\nLOOP=x${LOOP}", nil)
	run := root.Child("run")
	run.Set("DAY", "monday", variables.Param)
	got, err := run.Expand("${IN} ${MODE} ${OTHER} ${user.country}")
	if got != "data/monday opt ${OTHER} CH" || err != nil || !run.Enabled("ON") || run.Enabled("MODE") || run.Top() != root {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSecrets(t *testing.T) {
	seen := map[string]bool{}
	run := rootWith(t, "DB_PASSWORD=old-one\nUSE_TOKEN=Y", func(value string) { seen[value] = true }).Child("run")
	run.Set("DB_PASSWORD", "${P}!", variables.Default)
	run.Set("P", "new-one", variables.Param)
	run.Set("DSN", "pw ${DB_PASSWORD}", variables.Param)
	if got := slices.Sorted(maps.Keys(seen)); !slices.Equal(got, []string{"new-one!", "old-one"}) {
		t.Errorf("got the secrets %q", got)
	}
	listing := fmt.Sprint(run.Describe())
	for _, want := range []string{
		`DB_PASSWORD=*** (default; hides "***" from kettle.properties)`, "DSN=pw *** (-param, written pw ${DB_PASSWORD})",
	} {
		if !strings.Contains(listing, want) {
			t.Errorf("%s lacks %s", listing, want)
		}
	}
	for name, want := range map[string]bool{
		"dbPass": true, "FTP_PASS_1": true, "api.key": true, "PASSWORD_FILE": false, "PASSENGERS": false, "KEY": false,
	} {
		if variables.IsSecret(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func BenchmarkSmallTransformation(b *testing.B) {
	job := rootWith(b, "DB_PASSWORD=hunter2", func(string) {}).Child("job")
	var names []string
	for i := range 15 {
		names = append(names, fmt.Sprint("Internal.Transformation.", i))
	}
	for b.Loop() {
		s := job.Child("trans")
		for _, name := range names {
			s.Set(name, "value", variables.BuiltIn)
		}
		s.Set("ROUND_NUMBER", "1", variables.PassedDown)
		_, _ = s.Expand("${Internal.Transformation.3}/${ROUND_NUMBER}.csv")
	}
}
