package option

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// readValues reads a file of names and values, in the format that its extension says.
func (p *parser) readValues(name string) ([]variables.Given, error) {
	data, err := p.readFile(name)
	if err != nil {
		return nil, err
	}
	var list []variables.Property
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json":
		list, err = valuesOfJSON(data)
	case ".xml":
		list, err = valuesOfXML(data)
	default:
		if start := bytes.TrimSpace(data); len(start) > 0 && (start[0] == '{' || start[0] == '<') {
			err = errors.New("this is no properties file: give JSON the extension .json, and XML .xml")
		} else {
			list, err = variables.ReadProperties(bytes.NewReader(data))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	given := make([]variables.Given, len(list))
	for n, p := range list {
		given[n] = variables.Given{Name: p.Key, Value: p.Value, From: variables.Origin(name)}
	}
	return given, nil
}

func valuesOfJSON(data []byte) ([]variables.Property, error) {
	var object map[string]json.RawMessage
	err := json.Unmarshal(data, &object)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	} else if err != nil {
		return nil, errors.New(`the file must hold one object, such as {"NAME": "value"}`)
	}
	var list []variables.Property
	for _, name := range slices.Sorted(maps.Keys(object)) {
		raw := object[name]
		value := string(raw) // a number stays as it is written
		switch raw[0] {
		case '{', '[':
			return nil, fmt.Errorf("the value of %q must be a text, a number, true or false", name)
		case 'n':
			value = ""
		case '"':
			_ = json.Unmarshal(raw, &value) // the whole has been found valid
		}
		list = append(list, variables.Property{Key: name, Value: value})
	}
	return list, nil
}

// valuesOfXML reads the XML form of Java's properties, and others that have an element for each value.
func valuesOfXML(data []byte) ([]variables.Property, error) {
	var root struct {
		Children []struct {
			XMLName xml.Name
			Key     string     `xml:"key,attr"`
			Name    string     `xml:"name,attr"`
			Value   string     `xml:"value,attr"`
			Text    string     `xml:",chardata"`
			Inner   []struct{} `xml:",any"`
		} `xml:",any"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(name string, r io.Reader) (io.Reader, error) {
		set, err := charset.Lookup(name)
		if err != nil || utf8.Valid(data) { // as it is once a byte-order mark has been obeyed
			return r, err
		}
		return set.Reader(r), nil
	}
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil, errors.New("the file holds no XML")
	} else if err != nil {
		return nil, err
	}
	var list []variables.Property
	for _, child := range root.Children {
		switch name := cmp.Or(child.Key, child.Name, child.XMLName.Local); {
		case child.Inner != nil || name == "entry":
			return nil, fmt.Errorf(`<%s> is no value: write <entry key="NAME">value</entry>`, child.XMLName.Local)
		case name != "comment" || child.XMLName.Local != name:
			list = append(list, variables.Property{Key: name, Value: cmp.Or(child.Value, child.Text)})
		}
	}
	return list, nil
}
