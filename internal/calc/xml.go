package calc

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gooseneck/gooseneck/internal/charset"
)

// isWellFormed adds the rules that package xml leaves out: one root, no text around it, and no attribute twice.
func isWellFormed(r io.Reader) bool {
	decoder := xml.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	decoder.Entity = map[string]string{}
	decoder.CharsetReader = func(name string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToUpper(name), "UTF-16") {
			return r, nil // its byte-order mark has had it decoded
		}
		set, err := charset.Lookup(name)
		return set.Reader(r), err
	}
	depth, roots := 0, 0
	for first := true; ; first = false {
		token, err := decoder.Token()
		if err != nil {
			return errors.Is(err, io.EOF) && roots == 1
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; depth == 1 {
				roots++
			}
			if repeatsName(token.Attr) {
				return false
			}
		case xml.EndElement:
			depth--
		case xml.CharData:
			if depth == 0 && len(bytes.TrimSpace(token)) > 0 {
				return false
			}
		case xml.ProcInst:
			if !first && strings.EqualFold(token.Target, "xml") {
				return false
			}
		case xml.Directive:
			declareEntities(decoder.Entity, string(token))
		}
	}
}

func repeatsName(attributes []xml.Attr) bool {
	names := map[xml.Name]bool{}
	for _, attribute := range attributes {
		names[attribute.Name] = true
	}
	return len(names) < len(attributes)
}

// declareEntities lets the document use those of its DTD. They are never expanded or fetched.
func declareEntities(entities map[string]string, directive string) {
	words := strings.Fields(directive)
	for n := 1; n < len(words); n++ {
		if strings.HasSuffix(words[n-1], "<!ENTITY") {
			entities[words[n]] = ""
		}
	}
}
