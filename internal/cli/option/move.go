package option

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/move"
	"github.com/gooseneck/gooseneck/internal/override"
)

// Move is the options under "Moving data with no file".
type Move struct {
	move.Request
	Save                     string
	ListSources, ListTargets bool

	shaping []string // the options given that have a meaning only with -from
}

func (v *Values) moveGroup() Group {
	m := &v.Move
	options := []Option{
		{Name: "fromtype", Value: "KIND", into: moveKind(&m.FromType, false), Usage: "the kind of source, where its name does not tell"},
		{Name: "totype", Value: "KIND", into: moveKind(&m.ToType, true), Usage: "the kind of target, where its name does not tell"},
		{Name: "query", Value: "TEXT|FILE", path: ifItExists, into: v.setQuery, Usage: "the SQL to read, a workbook's sheet, or the path of the rows in JSON or XML"},
		{Name: "separator", Value: "TEXT", into: m.setSeparator, Usage: "what stands between the source's values, such as ; or tab (default: found)"},
		{Name: "encoding", Value: "NAME", into: m.setEncoding, Usage: "the source's character set (default UTF-8)"},
		{Name: "headerline", Value: "N", into: m.setHeaderLine, Usage: "the source's line that names its fields, or 0 for none (default: found)"},
		{Name: "mode", Value: "MODE", into: oneOf(&m.Mode, move.Replace, move.Append, move.Upsert), Usage: "replace, append or upsert; without it a target that exists is an error"},
		{Name: "map", Value: "HOW", into: oneOf(&m.Map, move.ByName, move.ByPosition, move.OnlyPairs, move.Duplicate),
			Usage: "how fields find their columns: name (default), position, none (only -pair) or duplicate (the source's layout)"},
		{Name: "pair", Value: "FIELD=COLUMN", times: merged, into: m.addPair, Usage: "send a field to a column; give it once for each"},
		{Name: "drop", Value: "FIELDS", into: moveNames(&m.Drop), Usage: "fields to leave out, with commas between them"},
		{Name: "keys", Value: "COLUMNS", into: moveNames(&m.Keys), Usage: "the key of an upsert or of a new table (default: the primary key)"},
		{Name: "exec", Value: "COMMAND", times: repeated, into: m.addCommand, Usage: "in place of -to, run a command for each row, with $name for a field; give it once for each"},
		{Name: "background", Value: "N", into: count(&m.Background), Usage: "the most commands that start with & to run at a time (default 64)"},
		{Name: "save", Value: "FILE.ktr", path: always, into: required(&m.Save), Usage: "write the move as a transformation, and run nothing"},
	}
	for n, o := range options {
		options[n].into = func(text string) error {
			m.shaping = append(m.shaping, o.Name)
			return o.into(text)
		}
	}
	options = append(options,
		Option{Name: "listsources", into: toggle(&m.ListSources), Usage: "list the kinds of source"},
		Option{Name: "listtargets", into: toggle(&m.ListTargets), Usage: "list the kinds of target"})
	for n := range options {
		options[n].Own, options[n].Only = true, pan
	}
	return Group{Title: "Moving data with no file", conflict: m.conflict, Options: append([]Option{
		{Name: "from", Value: "SOURCE", Own: true, path: unlessPlainName, into: required(&m.From), Usage: "a file, - for standard input, a database's URL or a connection's name"},
		{Name: "to", Value: "TARGET", Own: true, path: unlessPlainName, into: required(&m.To), Usage: "a file, - for standard output, a database's URL or a connection's name"},
	}, options...)}
}

func (m *Move) conflict(*Values) error {
	if m.From == "" && len(m.shaping) > 0 {
		return fmt.Errorf("-%s belongs to -from=SOURCE", m.shaping[0])
	}
	for _, name := range m.shaping {
		if m.To == "" && slices.Contains([]string{"totype", "mode", "keys"}, name) {
			return fmt.Errorf("-%s belongs to -to=TARGET", name)
		}
	}
	switch {
	case m.To != "" && len(m.Commands) > 0:
		return errors.New("-exec takes the place of -to")
	case m.Background != 0 && len(m.Commands) == 0:
		return errors.New("-background belongs to -exec")
	case m.Map == move.OnlyPairs && len(m.Pairs) == 0:
		return errors.New("-map=none moves only the fields that -pair=FIELD=COLUMN names, and there is none")
	}
	return nil
}

func moveKind(into *string, target bool) setter {
	return func(text string) error {
		*into = text
		return move.CheckKind(text, target)
	}
}

func moveNames(into *[]string) setter {
	return func(text string) error {
		for name := range strings.SplitSeq(text, ",") {
			if name = strings.TrimSpace(name); name == "" {
				return errors.New("a name is empty")
			}
			*into = append(*into, name)
		}
		return nil
	}
}

// setQuery takes the text of a file that is named with @ before it or .sql after it.
func (v *Values) setQuery(text string) error {
	name := strings.TrimPrefix(text, "@")
	if info, err := os.Stat(name); override.NamesQueryFile(text) || err == nil && info.Mode().IsRegular() {
		if text, err = v.reading.readText(name); err != nil {
			return err
		}
	}
	return required(&v.Move.Query)(strings.TrimSpace(text))
}

func (m *Move) setSeparator(text string) error {
	if m.Separator = cmp.Or(map[string]string{"tab": "\t", `\t`: "\t"}[text], text); text == "" || strings.ContainsAny(text, "\"\r\n") || !utf8.ValidString(text) {
		return fmt.Errorf("%q cannot stand between values", text)
	}
	return nil
}

func (m *Move) setEncoding(text string) error {
	_, err := charset.Lookup(text)
	return cmp.Or(err, required(&m.Encoding)(text))
}

func (m *Move) setHeaderLine(text string) error {
	if m.HeaderLine = move.NoHeader; text == "0" {
		return nil
	}
	return count(&m.HeaderLine)(text)
}

func (m *Move) addPair(text string) error {
	field, column, _ := strings.Cut(text, "=")
	if m.Pairs = append(m.Pairs, move.Pair{Field: field, Column: column}); field == "" || column == "" {
		return fmt.Errorf("%q is not FIELD=COLUMN", text)
	}
	return nil
}

func (m *Move) addCommand(text string) error {
	m.Commands = append(m.Commands, "")
	return required(&m.Commands[len(m.Commands)-1])(strings.TrimSpace(text))
}
