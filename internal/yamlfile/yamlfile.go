// Package yamlfile reads a file of settings in YAML. Every value is a text with its place, so that 007 and 2024-01-31
// stay as they are written, and an error can name its line.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Kind is the shape of a value.
type Kind uint8

// The kinds. Those up to Text are single values.
const (
	Null Kind = iota // as the value of a key, its text is empty
	Flag             // true or false
	Text
	List
	Mapping
)

// Value is a part of a file, with aliases followed and "<<" merged.
type Value struct {
	Kind  Kind
	Text  string
	Items []*Value // of a list

	pairs []Pair
	file  string
	line  int
}

// Pair is one key of a mapping.
type Pair struct{ Key, Value *Value }

// Place gives the file and the line, as FILE:LINE.
func (v *Value) Place() string { return fmt.Sprintf("%s:%d", v.file, v.line) }

// Errorf gives an error at the value's place.
func (v *Value) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", v.Place(), fmt.Errorf(format, args...))
}

// IsSingle reports whether the value is neither a list nor a mapping.
func (v *Value) IsSingle() bool { return v.Kind <= Text }

// Pairs gives the keys of a mapping in the order of the file. A null has none.
func (v *Value) Pairs() ([]Pair, error) {
	if v.Kind != Mapping && v.Kind != Null {
		return nil, v.Errorf("lines of the form KEY: VALUE belong here")
	}
	return v.pairs, nil
}

// Parse reads a file's one document. mostValues bounds what aliases can make of a small file.
func Parse(name string, data []byte, mostValues int) (*Value, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var document, second yaml.Node
	err := decoder.Decode(&document)
	if err == nil {
		if err = decoder.Decode(&second); err == nil {
			return nil, fmt.Errorf("%s:%d: the file holds a second document", name, second.Line)
		}
	}
	if !errors.Is(err, io.EOF) {
		message := strings.TrimPrefix(err.Error(), "yaml: ")
		if rest, found := strings.CutPrefix(message, "line "); found {
			return nil, fmt.Errorf("%s:%s", name, rest)
		}
		return nil, fmt.Errorf("%s: %s", name, message)
	}
	if len(document.Content) == 0 {
		return &Value{file: name}, nil
	}
	r := reader{file: name, most: mostValues, within: map[*yaml.Node]bool{}}
	return r.value(document.Content[0])
}

type reader struct {
	file        string
	count, most int
	within      map[*yaml.Node]bool // the anchors that are being read
}

func (r *reader) value(n *yaml.Node) (v *Value, err error) {
	v = &Value{Text: n.Value, file: r.file, line: n.Line}
	switch {
	case r.within[n.Alias]:
		return nil, v.Errorf("the alias *%s stands inside its own anchor", n.Value)
	case n.Alias != nil:
		return r.value(n.Alias)
	case r.count > r.most: // the top is not counted
		return nil, v.Errorf("the file has more values than the limit of %d", r.most)
	case n.Anchor != "":
		r.within[n] = true
		defer delete(r.within, n)
	}
	switch r.count++; {
	case n.Kind == yaml.MappingNode:
		v.Kind = Mapping
		v.pairs, err = r.pairs(n)
	case n.Kind == yaml.SequenceNode:
		v.Kind, v.Items = List, make([]*Value, len(n.Content))
		for i := 0; i < len(n.Content) && err == nil; i++ {
			v.Items[i], err = r.value(n.Content[i])
		}
	case n.ShortTag() == "!!bool":
		v.Kind = Flag
	case n.ShortTag() != "!!null":
		v.Kind = Text
	}
	return v, err
}

func (r *reader) pairs(mapping *yaml.Node) (own []Pair, err error) {
	var merged []*Value
	lines := map[string]int{}
	for i := 0; i < len(mapping.Content); i += 2 {
		n := mapping.Content[i]
		key := &Value{Kind: Text, Text: n.Value, file: r.file, line: n.Line}
		value, err := r.value(mapping.Content[i+1])
		if err != nil {
			return nil, err
		} else if value.Kind == Null {
			value.Text = ""
		}
		switch {
		case n.Kind != yaml.ScalarNode:
			return nil, key.Errorf("a key must be plain text")
		case lines[key.Text] > 0:
			return nil, key.Errorf("%q is also given on line %d", key.Text, lines[key.Text])
		case n.ShortTag() != "!!merge":
			own = append(own, Pair{key, value})
		case value.Kind == List:
			merged = value.Items
		default:
			merged = []*Value{value}
		}
		lines[key.Text] = n.Line
	}
	for _, other := range merged {
		pairs, err := other.Pairs()
		if err != nil {
			return nil, err
		}
		for _, p := range pairs {
			if lines[p.Key.Text] == 0 {
				own, lines[p.Key.Text] = append(own, p), p.Key.line
			}
		}
	}
	return own, nil
}
