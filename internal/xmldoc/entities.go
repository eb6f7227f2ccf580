package xmldoc

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// declarations is what the DTD inside a document says, and the state of the entities that are being expanded.
type declarations struct {
	entities map[string]entity      // nil without a DTD
	defaults map[string][]Attribute // by element
	expanded int                    // bytes so far
	// suspended has the texts in which an entity is being expanded, the document first.
	suspended []suspension
}

type entity struct {
	text    string
	outside bool
}

type suspension struct {
	window
	start, depth int
}

func (s *Scanner) entityFloor() int {
	if len(s.suspended) == 0 {
		return 0
	}
	return s.suspended[len(s.suspended)-1].depth
}

// resume goes back from the end of an entity, and reports whether there was one.
func (s *Scanner) resume() (bool, error) {
	n := len(s.suspended) - 1
	if n < 0 {
		return false, nil
	}
	outer := s.suspended[n]
	if len(s.open) != outer.depth {
		return false, s.errorf("an entity does not close <%s>", s.open[len(s.open)-1])
	}
	s.window, s.start, s.suspended = outer.window, outer.start, s.suspended[:n]
	return true, nil
}

// enterReference reads the reference at pos. It appends a character, or goes on in the text of an entity.
func (s *Scanner) enterReference(dst []byte) ([]byte, error) {
	r, text, size, err := s.reference(s.text[s.pos:], len(s.suspended))
	if s.pos += size; err != nil {
		return nil, err
	}
	if r != 0 {
		return utf8.AppendRune(dst, r), nil
	}
	s.suspended = append(s.suspended, suspension{s.window, s.start, len(s.open)})
	s.window = window{text: text, loaded: s.loaded}
	return dst, nil
}

// reference reads the reference that starts text, which gives either a character or the text of an entity.
func (s *Scanner) reference(text string, depth int) (r rune, replacement string, size int, err error) {
	if strings.HasPrefix(text, "&#") {
		r, size, err = s.character(text)
		return r, "", size, err
	}
	name := text[1 : 1+nameLength(text[1:])]
	if size = len(name) + len("&;"); name == "" || !strings.HasPrefix(text[size-1:], ";") {
		return 0, "", 0, s.errorf("the & of %s starts no entity: in text it is written &amp;", row.Quote(text[:size-1]))
	}
	for n, known := range [...]string{"amp", "lt", "gt", "quot", "apos"} {
		if name == known {
			return rune(`&<>"'`[n]), "", size, nil
		}
	}
	switch e, declared := s.entities[name]; {
	case !declared:
		return 0, "", 0, s.errorf("the entity &%s; is not declared in the document itself", name)
	case e.outside:
		return 0, "", 0, &Error{s.Line(), fmt.Errorf("the entity &%s; stands for another file or a URL, which is never loaded", name)}
	case depth == deepestEntity:
		return 0, "", 0, &Error{s.Line(), fmt.Errorf("the entity &%s; is nested more than %d deep", name, deepestEntity)}
	default:
		return 0, e.text, size, s.spend(len(e.text))
	}
}

func (s *Scanner) spend(size int) error {
	if s.expanded += size; s.expanded > expansionAllowance+expansionRatio*s.loaded {
		return &Error{s.Line(), errors.New("the entities expand to more than 1 MiB plus ten times the size of the document")}
	}
	return nil
}

func (s *Scanner) character(text string) (r rune, size int, err error) {
	digits, _, closed := strings.Cut(text[len("&#"):], ";")
	number, base := digits, 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		number, base = hex, 16
	}
	code, err := strconv.ParseUint(number, base, 31)
	if err != nil || !closed || !isChar(rune(code)) {
		return 0, 0, s.errorf("%s is not a character that XML can hold", row.Quote("&#"+digits))
	}
	return rune(code), len(digits) + len("&#;"), nil
}

// appendAttribute appends the value of an attribute, with references replaced and white space made spaces.
func (s *Scanner) appendAttribute(dst []byte, text string, depth int) ([]byte, error) {
	for at := 0; at < len(text); {
		if text[at] == '<' {
			return nil, s.errorf("the value of an attribute has a < in it")
		}
		if text[at] != '&' {
			dst, at = append(dst, max(text[at], ' ')), at+1
			continue
		}
		r, replacement, size, err := s.reference(text[at:], depth)
		if at += size; r != 0 {
			dst = utf8.AppendRune(dst, r)
		} else if err == nil {
			dst, err = s.appendAttribute(dst, replacement, depth+1)
		}
		if err != nil {
			return nil, err
		}
	}
	return dst, nil
}

// doctype reads the declarations of entities and of default attributes, and passes over the rest.
func (s *Scanner) doctype() error {
	s.entities = map[string]entity{}
	_, last, err := s.words()
	for err == nil && last == '[' {
		if s.skipSpace(); s.pos == len(s.text) && s.extend() {
			continue
		}
		switch rest := s.text[s.pos:]; {
		case s.take(']'):
			if s.skipSpace(); s.take('>') {
				return nil
			}
			err = s.errorf("<!DOCTYPE has no >")
		case strings.HasPrefix(rest, "<!--"):
			err = s.comment()
		case strings.HasPrefix(rest, "<?"):
			_, err = s.instruction(false)
		case strings.HasPrefix(rest, "%"): // an entity in such a part is reported as undeclared where it is used
			_, err = s.between("%", ";")
		case strings.HasPrefix(rest, "<!"):
			err = s.declaration()
		default:
			err = s.errorf("%s cannot stand in a DTD", row.Quote(rest))
		}
	}
	return err
}

// words splits a declaration, up to its > or [. A quoted word keeps its first quote.
func (s *Scanner) words() (words []string, last byte, err error) {
	for {
		if s.skipSpace(); s.pos == len(s.text) {
			if !s.extend() {
				return nil, 0, s.errorf("a declaration has no >")
			}
			continue
		}
		rest := s.text[s.pos:]
		switch c := rest[0]; c {
		case '>', '[':
			s.pos++
			return words, c, nil
		case '"', '\'':
			text, err := s.between(rest[:1], rest[:1])
			if err != nil {
				return nil, 0, err
			}
			words = append(words, `"`+text)
		default:
			end := strings.IndexAny(rest, " \t\n>[\"'")
			if end < 0 {
				end = len(rest)
			}
			words, s.pos = append(words, rest[:end]), s.pos+end
		}
	}
}

func (s *Scanner) declaration() error {
	words, last, err := s.words()
	switch {
	case err != nil:
		return err
	case last != '>' || len(words) < 2:
		return s.errorf("%s is not a whole declaration", words[0])
	case words[0] == "<!ENTITY" && words[1] != "%" && len(words) > 2:
		return s.declareEntity(words[1], words[2])
	case words[0] == "<!ATTLIST":
		return s.declareDefaults(words[1], words[2:])
	}
	return nil
}

func (s *Scanner) declareEntity(name, word string) error {
	rest, quoted := strings.CutPrefix(word, `"`)
	var text []byte
	for at := strings.Index(rest, "&#"); at >= 0; at = strings.Index(rest, "&#") {
		r, size, err := s.character(rest[at:])
		if err != nil {
			return err
		}
		text, rest = utf8.AppendRune(append(text, rest[:at]...), r), rest[at+size:]
	}
	if _, declared := s.entities[name]; !declared {
		s.entities[name] = entity{string(text) + rest, !quoted}
	}
	return nil
}

func (s *Scanner) declareDefaults(element string, words []string) error {
	name := ""
	for _, word := range words {
		switch text, quoted := strings.CutPrefix(word, `"`); {
		case name == "":
			if name = word; !IsName(name) {
				return s.errorf("%s cannot name an attribute", row.Quote(name))
			}
		case word == "#REQUIRED" || word == "#IMPLIED":
			name = ""
		case quoted:
			value, err := s.appendAttribute(nil, text, 0)
			if err != nil {
				return err
			}
			if s.defaults == nil {
				s.defaults = map[string][]Attribute{}
			}
			s.defaults[element], name = append(s.defaults[element], Attribute{name, string(value)}), ""
		}
	}
	return nil
}
