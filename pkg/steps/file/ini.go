package file

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// The limits of the references from one INI value to others.
const (
	deepestReference = 20
	mostReferences   = 1000
)

// unnamedSection is Kettle's name for the keys before the first section.
const unnamedSection = "?"

// section is properties in the order in which their keys first came.
type section struct {
	name       string
	properties []variables.Property
	index      map[string]int
}

func (s *section) set(key, value string) {
	if n, ok := s.index[key]; ok {
		s.properties[n].Value = value
		return
	}
	if s.index == nil {
		s.index = map[string]int{}
	}
	s.index[key] = len(s.properties)
	s.properties = append(s.properties, variables.Property{Key: key, Value: value})
}

// iniFile is an INI file as Kettle reads one: a value is the rest of its line, with no quoting, escapes or comments.
// The INI libraries for Go all give some of those a meaning, and would change values such as passwords.
type iniFile struct {
	sections []*section
	byName   map[string]*section
}

func parseINI(text string) (*iniFile, error) {
	file, name, number := &iniFile{byName: map[string]*section{}}, unnamedSection, 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		number++
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == ';' || line[0] == '#':
		case line[0] == '[':
			inner, closed := strings.CutSuffix(line[1:], "]")
			if name = strings.TrimSpace(inner); !closed || name == "" {
				return nil, fmt.Errorf("line %d: %s is not a section's name between [ and ]", number, row.Quote(line))
			}
			file.section(name)
		case line[0] == '=' || line[0] == ':':
			return nil, fmt.Errorf("line %d: the value has no key", number)
		default:
			key, value := line, ""
			if at := strings.IndexAny(line, "=:"); at >= 0 {
				key, value = strings.TrimSpace(line[:at]), strings.TrimSpace(line[at+1:])
			}
			file.section(name).set(key, value)
		}
	}
	return file, nil
}

func (f *iniFile) section(name string) *section {
	if f.byName[name] == nil {
		f.byName[name] = &section{name: name}
		f.sections = append(f.sections, f.byName[name])
	}
	return f.byName[name]
}

// resolve replaces ${key} and ${section/key} in a value of a section, where the file has that key.
func (f *iniFile) resolve(in *section, value string) (string, error) {
	if !strings.Contains(value, "${") {
		return value, nil
	}
	r := resolver{file: f}
	err := r.append(in, value, 0)
	return r.out.String(), err
}

type resolver struct {
	file       *iniFile
	out        strings.Builder
	references int
}

func (r *resolver) append(in *section, value string, depth int) error {
	if r.references++; depth > deepestReference || r.references > mostReferences || r.out.Len() > variables.MaxPropertiesSize {
		return fmt.Errorf("its references to other keys form a cycle, or pass the limit of %d, %d deep", mostReferences, deepestReference)
	}
	for {
		before, after, _ := strings.Cut(value, "${")
		reference, rest, closed := strings.Cut(after, "}")
		if !closed {
			r.out.WriteString(value)
			return nil
		}
		r.out.WriteString(before)
		value = rest
		from, key := in, reference
		if at := strings.LastIndexByte(reference, '/'); at >= 0 {
			from, key = cmp.Or(r.file.byName[reference[:at]], &section{}), reference[at+1:]
		}
		if n, ok := from.index[key]; !ok {
			r.out.WriteString("${" + reference + "}")
		} else if err := r.append(from, from.properties[n].Value, depth+1); err != nil {
			return err
		}
	}
}
