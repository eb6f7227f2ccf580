package jsonpath

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/fuzztest"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
)

const shop = `{"limit": 10, "books": [
	{"title": "Tides", "price": 8.95, "tags": ["sea", "old"], "isbn": "0-1"},
	{"title": "\u00c9maux \ud83d\ude00", "price": 12, "tags": []},
	{'title': 'Zinc', price: 2.25e1, "tags": ["metal",], "isbn": null}],
	"a b": {"n": [1, 2, 6], "id": 9007199254740993, "id": 9007199254740995}}`

func TestPaths(t *testing.T) {
	for source, want := range map[string]string{
		"$.books[*].price":                               "8.95|12|22.5",
		"books[1].title":                                 "Émaux 😀",
		"$.books[*].isbn":                                "0-1|null|null",
		"$.books[-1].tags":                               `["metal"]`,
		"$.books[0,2].title":                             "Tides|Zinc",
		"$.books[-2:].price":                             "12|22.5",
		"$.books[:1]['title','none']":                    `{"title":"Tides","none":null}`,
		"$.['a b'].id":                                   "9007199254740995",
		"$..tags[0]":                                     "sea|metal",
		"$..[?(@.price > $.limit)].price":                "12|22.5",
		"$.books.length()":                               "3",
		"$.a b.n.avg()":                                  "3.0",
		"$.a b.n.max()":                                  "6.0",
		"$.books[1].keys()":                              `["title","price","tags"]`,
		"$.books[?(@.isbn)].title":                       "Tides|Zinc",
		"$.books[?(!@.isbn)].price":                      "12",
		"$.books[?(@.price == '12')].price":              "12",
		"$.books[?(@.title =~ /t.*/i)].title":            "Tides",
		"$.books[?(@.title nin ['Zinc'])].price":         "8.95|12",
		"$.books[?('sea' in @.tags)].title":              "Tides",
		"$.books[?(@.tags empty true)].price":            "12",
		"$.books[?(@.tags anyof ['metal'])].title":       "Zinc",
		"$.books[?(@.tags.length() >= 2)].title":         "Tides",
		"$.books[?((@.price<9||@.price>20)&&@.isbn)].id": "null|null",
		"$.a b[?(@.id == 9007199254740996)].n":           "",
		"$.books[2]":                                     `{"title":"Zinc","price":22.5,"tags":["metal"],"isbn":null}`,
		"$.none.more":                                    "",
	} {
		path, err := Compile(source)
		if err != nil {
			t.Error(err)
			continue
		}
		f := NewQuery([]*Path{path}, true).NewFinder()
		if _, err := f.Find(shop, 0); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(texts(f, f.Matches[0]), "|"); got != want {
			t.Errorf("%s gives %s, want %s", source, got, want)
		}
	}
}

func texts(f *Finder, matches []Match) (all []string) {
	for _, m := range matches {
		all = append(all, f.Value(m).text())
	}
	return all
}

func TestBadPathsAndTexts(t *testing.T) {
	for _, source := range []string{"", "$.", "$[", "$[a]", "$['a", "$[?(@.a ==)]", "$.a.frob()", "$[?(@ =~ /(/)]", "$[?(" + strings.Repeat("(", 200)} {
		if _, err := Compile(source); err == nil {
			t.Errorf("%q compiles", source)
		}
	}
	for text, want := range map[string]string{
		`{"a": [1, `: "the text ends where a value", `{"a" 1}`: "a colon", `[1 2]`: "a comma or ]", `"\q"`: "backslash",
		`["a]`: "no closing quote", `[1.]`: "a digit", strings.Repeat("[", MaxDepth+1): "nested more than 1000",
	} {
		if _, err := NewQuery(nil, true).NewFinder().Find(text, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %s", text, err, want)
		}
	}
}

func anyJSON(t *rapid.T, depth int) string {
	kind := rapid.IntRange(0, min(depth, 1)*3).Draw(t, "kind")
	if kind == 0 {
		return rapid.SampledFrom([]string{"1", "2.5", "null", `"x"`}).Draw(t, "scalar")
	}
	items := make([]string, rapid.IntRange(0, 3).Draw(t, "items"))
	for n := range items {
		if items[n] = anyJSON(t, depth-1); kind > 1 {
			items[n] = rapid.SampledFrom([]string{`"a":`, `"b" : `, `"\u0063":`}).Draw(t, "name") + items[n]
		}
	}
	if kind == 1 {
		return "[" + strings.Join(items, ",") + "]"
	}
	return "{" + strings.Join(items, ", ") + "}"
}

func anyPaths(t *rapid.T, step *rapid.Generator[string]) []*Path {
	var paths []*Path
	for _, steps := range rapid.SliceOfN(rapid.SliceOfN(step, 0, 3), 1, 5).Draw(t, "paths") {
		path, err := Compile("$" + strings.Join(steps, ""))
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)
	}
	return paths
}

func TestSharedTreeFindsWhatEachPathDoes(t *testing.T) {
	step := rapid.SampledFrom(strings.Fields(".a .b .c .* [0] [1] [-1] [1:] ..a ..* ..[0] [?(@.a)] ..[?(@.b==$.a)]"))
	rapid.Check(t, func(t *rapid.T) {
		agree(t, NewQuery(anyPaths(t, step), rapid.Bool().Draw(t, "leafToNull")).NewFinder(), anyJSON(t, 4))
	})
}

func TestShapesFindWhatEachPathDoes(t *testing.T) {
	step := rapid.SampledFrom(strings.Fields(".a .b .c .* .* [0] [1] ..a"))
	rapid.Check(t, func(t *rapid.T) {
		paths, text := anyPaths(t, step), anyJSON(t, 3)+strings.Repeat(" ", rapid.IntRange(0, 20).Draw(t, "room"))
		f := NewQuery(paths, rapid.Bool().Draw(t, "leafToNull")).NewFinder()
		for range 5 {
			agree(t, f, text)
		}
		for range 8 {
			agree(t, f, anyJSON(t, 3))
		}
		for range 5 {
			old := rapid.SampledFrom([]string{"1", "2.5", "null", `"x"`, `"a"`, "]", "}"}).Draw(t, "old")
			changed := strings.Replace(text, old, rapid.SampledFrom([]string{"-12e3", `"\""`, `{"a":1}`, "1,2", "", "1."}).Draw(t, "new"), 1)
			_, want := f.query.NewFinder().Find(changed, 0)
			if _, got := f.Find(changed, 0); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: got %v, want %v", changed, got, want)
			}
			agree(t, f, changed)
		}
	})
}

func TestDescentFindsWhatEachPathDoes(t *testing.T) {
	step := rapid.SampledFrom(strings.Fields("..a ..b ..c ..* ..[0] ..a.b"))
	rapid.Check(t, func(t *rapid.T) {
		f := NewQuery(anyPaths(t, step), rapid.Bool().Draw(t, "leafToNull")).NewFinder()
		for range 5 {
			agree(t, f, anyJSON(t, 4))
		}
	})
}

func agree(t rapid.TB, f *Finder, text string) {
	paths := f.query.paths
	end, err := f.Find(text, 0)
	for n := 0; n < len(paths) && err == nil; n++ {
		alone, _ := f.evaluate(nil, paths[n], found{Value(text[:end]), 0})
		if got, want := texts(f, f.Matches[n]), texts(f, alone); !slices.Equal(got, want) {
			t.Fatalf("%s in %s: got %q, want %q", paths[n], text, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add(shop, "$..books[?(@.price > 9 && @.tags size 1)]['title']")
	f.Add(`[{"a":"\/\u20ac","b":[true,-1E+2]}]`, "$[*].b[0:1].sum()")
	f.Fuzz(func(t *testing.T, text, source string) {
		if path, err := Compile(source); err == nil && strings.Count(source, "..") < 4 {
			finder := NewQuery([]*Path{path}, true).NewFinder()
			_, want := finder.Find(text, 0)
			for _, learnt := range []string{shop, shop, shop, text[:len(text)/2], text} {
				agree(t, finder, learnt)
			}
			if _, got := finder.Find(text, 0); !reflect.DeepEqual(got, want) {
				t.Fatalf("by its shape it gives %v, and not %v", got, want)
			}
		}
		var want, got any
		if text = strings.TrimSpace(text); json.Unmarshal([]byte(text), &want) != nil || !utf8.ValidString(text) ||
			strings.Count(text, "[")+strings.Count(text, "{") > MaxDepth {
			return
		}
		if end, err := NewQuery(nil, true).NewFinder().Find(text, 0); err != nil || end != len(text) {
			t.Fatalf("ends at %d with %v", end, err)
		}
		compact := Value(text).appendCompact(nil)
		if err := json.Unmarshal(compact, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("written back as %s: %v", compact, err)
		}
	})
}
