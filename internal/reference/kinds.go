package reference

import (
	"encoding"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

const legend = "A setting is named by its path of XML tags, and `[]` marks a tag that repeats. \"Variables\" says that " +
	"`${NAME}` is replaced in the value. A file that uses a refused setting does not run, and the error names the setting. " +
	"A value \"type\" is one of Kettle's, such as `String` or `Date`, and \"trim\" is `none`, `left`, `right` or `both`.\n"

// addKinds adds to pages, under a folder, an index and one page for each family, which is to say each Go package.
func (c *comments) addKinds(pages map[string]string, folder, title string, kinds []run.Kind) {
	families := map[string][]run.Kind{}
	slices.SortStableFunc(kinds, func(a, b run.Kind) int { return strings.Compare(a.Title, b.Title) })
	for _, kind := range kinds {
		families[kind.Settings.PkgPath()] = append(families[kind.Settings.PkgPath()], kind)
	}
	var index strings.Builder
	fmt.Fprintf(&index, "# %s\n\nThere are %d types. %s", title, len(kinds), legend)
	for _, importPath := range slices.Sorted(maps.Keys(families)) {
		family := path.Base(importPath)
		about := capitalised(strings.TrimPrefix(c.of(importPath).doc, "Package "+family+" holds "))
		fmt.Fprintf(&index, "\n## [%s](%s.md)\n\n%s\n| Title | Type |\n| --- | --- |\n", capitalised(family), family, about)
		var page strings.Builder
		fmt.Fprintf(&page, "# %s: %s\n\n%s\nThe [index](README.md) explains the tables.\n", title, family, about)
		for _, kind := range families[importPath] {
			fmt.Fprintf(&index, "| [%s](%s.md#%s) | %s |\n", cell(kind.Title), family, anchor(kind.Title), codes(kind.IDs))
			c.writeKind(&page, kind)
		}
		pages[folder+"/"+family+".md"] = page.String()
	}
	pages[folder+"/README.md"] = index.String()
}

func (c *comments) writeKind(page *strings.Builder, kind run.Kind) {
	name := typeName(kind.Settings)
	about := c.of(kind.Settings.PkgPath()).types[name]
	if rest, ok := strings.CutPrefix(about, name+" "); ok {
		about = kind.Title + " " + rest
	}
	fmt.Fprintf(page, "\n## %s\n\n%s\nType: %s\n", kind.Title, escaped(about), codes(kind.IDs))
	table := settingsTable{keys: map[string][]string{}}
	if reflect.PointerTo(kind.Settings).Implements(reflect.TypeFor[trans.Step]()) {
		for _, key := range settings.Keys(kind.Settings) {
			table.keys[key.Path()] = append(table.keys[key.Path()], key.Name)
		}
	}
	c.addSettings(&table, "", kind.Settings, []reflect.Type{kind.Settings})
	if len(table.rows) > 0 {
		fmt.Fprintf(page, "\n| Setting | Value | Default | Variables | Injection key | Meaning |\n%s|\n%s",
			strings.Repeat("| --- ", 6), strings.Join(table.rows, ""))
	}
	if len(table.refused) > 0 {
		fmt.Fprintf(page, "\nRefused: %s.\n", strings.Join(table.refused, "; "))
	}
	if len(table.inert) > 0 {
		fmt.Fprintf(page, "\nWithout effect on the result: %s.\n", strings.Join(table.inert, "; "))
	}
}

type settingsTable struct {
	rows, refused, inert []string
	keys                 map[string][]string // injection keys, by the path of their setting
}

// addSettings describes the last of a chain of nested structs. within is the innermost of them that has a name.
func (c *comments) addSettings(table *settingsTable, prefix string, within reflect.Type, chain []reflect.Type) {
	for _, s := range settings.Declared(chain[len(chain)-1]) {
		owner := within
		if s.Owner.Name() != "" {
			owner = s.Owner
		}
		name, meaning := path.Join(prefix, s.Name()), cell(c.onField(owner, s.StructField()))
		if s.List {
			name += "[]"
		}
		brief := code(name)
		if meaning != "" {
			brief += " (" + strings.TrimSuffix(meaning, ".") + ")"
		}
		recursive := slices.Contains(chain, s.Type)
		switch {
		case s.Refused:
			table.refused = append(table.refused, brief)
			continue
		case s.Inert:
			table.inert = append(table.inert, brief)
			continue
		case s.Members() == nil || recursive || meaning != "":
			keys := table.keys[strings.ReplaceAll(name, "[]", "")]
			table.rows = append(table.rows, settingRow(&s, name, meaning, keys, recursive))
		}
		if s.Members() != nil && !recursive {
			c.addSettings(table, name, owner, append(slices.Clip(chain), s.Type))
		}
	}
}

func settingRow(s *settings.Setting, name, meaning string, keys []string, recursive bool) string {
	names := []string{name}
	for _, spelling := range s.Paths[1:] {
		names = append(names, strings.Join(spelling, "/"))
	}
	value, variables := valueOf(s), ""
	if recursive {
		value = "as the enclosing one"
	}
	if s.Vars {
		variables = "yes"
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %s |\n", codes(names), value, code(s.Default), variables, codes(keys), meaning)
}

func valueOf(s *settings.Setting) string {
	zero := reflect.Zero(s.Type)
	switch {
	case len(s.OneOf) > 0:
		return codes(s.OneOf)
	case s.Members() != nil:
		return "group"
	case reflect.PointerTo(s.Type).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return inWords(typeName(s.Type))
	case s.Type.Kind() == reflect.String:
		return "text"
	case s.Type.Kind() == reflect.Bool:
		return "`Y`, `N`"
	case zero.CanInt() || zero.CanUint():
		return "whole number"
	case zero.CanFloat():
		return "number"
	default:
		return "XML"
	}
}

// inWords turns a Go name such as lineEnd into "line end".
func inWords(name string) string {
	var words []rune
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			words = append(words, ' ')
		}
		words, previous = append(words, unicode.ToLower(r)), r
	}
	return string(words)
}
