package variables

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limits on one expansion, which stop a few variables that each repeat the next from taking all memory or time.
const (
	maxSize       = 64 << 20 // bytes of text after replacement
	maxDepth      = 100      // variables within variables
	maxReferences = 1 << 20  // replacements in all
)

// form is one way to write a reference.
type form struct{ open, close string }

var (
	windowsForm = form{"%%", "%%"}
	unixForm    = form{"${", "}"}
	hexForm     = form{"$[", "]"}
)

// cut splits text around its first complete reference.
func (f form) cut(text string) (before, name, after string, found bool) {
	if before, after, found = strings.Cut(text, f.open); found {
		name, after, found = strings.Cut(after, f.close)
	}
	return before, name, after, found
}

// Expand replaces %%X%%, then ${X}, then $[hex] in text. Each of the first two also replaces its own form
// inside the values. Unknown names and unclosed forms stay as they are written.
func (s *Scope) Expand(text string) (string, error) {
	text, err := s.ExpandNames(text)
	return expandHex(text), err
}

// ExpandNames is Expand without $[hex], for text such as a JSON path in which $[0] means something else.
func (s *Scope) ExpandNames(text string) (string, error) {
	text, err := s.expandForm(text, windowsForm)
	if err != nil {
		return "", err
	}
	return s.expandForm(text, unixForm)
}

// Unresolved returns the first name that Expand would leave in text.
func (s *Scope) Unresolved(text string) (name string, found bool) {
	if expanded, err := s.ExpandNames(text); err == nil {
		text = expanded
	}
	return FindReference(text)
}

// FindReference returns the name in the first ${NAME} of text, or else in its first %%NAME%%.
func FindReference(text string) (name string, found bool) {
	for _, f := range [...]form{unixForm, windowsForm} {
		for _, name, rest, found := f.cut(text); found; _, name, rest, found = f.cut(rest) {
			if name != "" {
				return name, true
			}
		}
	}
	return "", false
}

func (s *Scope) expandForm(text string, f form) (string, error) {
	before, name, after, found := f.cut(text)
	if !found {
		return text, nil
	}
	if before == "" && after == "" { // the commonest case needs no copy
		value, known := s.Get(name)
		if !known {
			return text, nil
		}
		if !strings.Contains(value, f.open) {
			return value, nil
		}
	}
	e := expansion{scope: s, form: f, out: make([]byte, 0, len(text)+96)}
	if err := e.add(text); err != nil {
		return "", err
	}
	return string(e.out), nil
}

// expansion is the replacement of one form throughout one text.
type expansion struct {
	scope *Scope
	form
	out        []byte
	within     []string // the variables whose values are being replaced, outermost first
	references int
}

func (e *expansion) add(text string) error {
	for {
		before, name, after, found := e.cut(text)
		if !found {
			e.out = append(e.out, text...)
			return nil
		}
		written := text[len(before) : len(text)-len(after)]
		e.out = append(e.out, before...)
		if value, known := e.scope.Get(name); !known || value == written { // X=${X} is no cycle in Kettle
			e.out = append(e.out, written...)
		} else if err := e.addValue(name, value); err != nil {
			return err
		}
		text = after
	}
}

func (e *expansion) addValue(name, value string) error {
	if e.references++; e.references > maxReferences {
		return fmt.Errorf("variable %q takes the text past the limit of %d replacements", name, maxReferences)
	}
	if len(e.out)+len(value) > maxSize {
		return fmt.Errorf("variable %q takes the text past the limit of %d MiB", name, maxSize>>20)
	}
	if !strings.Contains(value, e.open) {
		e.out = append(e.out, value...)
		return nil
	}
	if first := slices.Index(e.within, name); first >= 0 {
		return fmt.Errorf("variable %q refers to itself: %s -> %s", name, strings.Join(e.within[first:], " -> "), name)
	}
	if len(e.within) == maxDepth {
		return fmt.Errorf("variable %q nests other variables past the limit of %d levels", e.within[0], maxDepth)
	}
	start := len(e.out)
	e.within = append(e.within, name)
	if err := e.add(value); err != nil {
		return err
	}
	e.within = e.within[:len(e.within)-1]
	if e.scope.run.secrets.report != nil && IsSecret(name) {
		e.scope.run.secrets.tell(string(e.out[start:]))
	}
	return nil
}

func expandHex(text string) string {
	var out []byte
	for {
		before, codes, after, found := hexForm.cut(text)
		if !found {
			break
		}
		if decoded, ok := decodeHex(codes); ok {
			out = append(append(out, before...), decoded...)
		} else { // Kettle would put a NUL in place of something like $[*]
			out = append(out, text[:len(text)-len(after)]...)
		}
		text = after
	}
	if out == nil {
		return text
	}
	return string(append(out, text...))
}

// decodeHex reads codes such as "0D,0A" as UTF-8 or, where they are not that, as ISO 8859-1.
func decodeHex(codes string) (string, bool) {
	var bytes []byte
	var runes []rune
	for code := range strings.SplitSeq(codes, ",") {
		n, err := strconv.ParseUint(strings.TrimSpace(code), 16, 8)
		if err != nil {
			return "", false
		}
		bytes, runes = append(bytes, byte(n)), append(runes, rune(n))
	}
	if utf8.Valid(bytes) {
		return string(bytes), true
	}
	return string(runes), true
}
