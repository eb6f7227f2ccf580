package xmldoc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/internal/charset"
)

// Style is a way to escape text. Kettle's steps use two libraries, which differ in what they escape and how.
type Style uint8

// The styles.
const (
	TreeText Style = iota
	TreeAttribute
	StreamText
	StreamAttribute
)

// CheckText gives an error if XML cannot hold a text.
func CheckText(text string) error {
	_, err := forbidden(text)
	return err
}

// Append appends text, which must pass [CheckText], so that it reads back the same.
func (style Style) Append(dst []byte, text string) []byte {
	const special = 1<<'&' | 1<<'<' | 1<<'>' | 1<<'"' | 1<<'\n' | 1<<'\t' | 1<<'\r'
	inAttribute := style == TreeAttribute || style == StreamAttribute
	start := 0
	for at := range len(text) {
		c := text[at]
		if c >= 64 || uint64(special)>>c&1 == 0 {
			continue
		}
		dst, start = append(dst, text[start:at]...), at+1
		switch {
		case c == '&':
			dst = append(dst, "&amp;"...)
		case c == '<':
			dst = append(dst, "&lt;"...)
		case c == '>' && (style < StreamText || style == StreamText && (at == 0 || text[at-1] == ']')):
			dst = append(dst, "&gt;"...)
		case c == '"' && inAttribute:
			dst = append(dst, "&quot;"...)
		case c == '\r' || c < ' ' && inAttribute:
			dst = style.appendReference(dst, rune(c))
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, text[start:]...)
}

func (style Style) appendReference(dst []byte, r rune) []byte {
	if style >= StreamText {
		return fmt.Appendf(dst, "&#x%x;", r)
	}
	return fmt.Appendf(dst, "&#%d;", r)
}

// Within gives XML with a reference in place of each character that a set lacks. It is still UTF-8.
func (style Style) Within(set charset.Charset, xml []byte) []byte {
	if set.IsUTF8() {
		return xml
	}
	out, known := make([]byte, 0, len(xml)), map[rune]bool{}
	for _, r := range string(xml) {
		fits, seen := true, true
		if r >= utf8.RuneSelf {
			fits, seen = known[r]
		}
		if !seen {
			_, err := set.Encode(string(r))
			fits = err == nil
			known[r] = fits
		}
		if fits {
			out = utf8.AppendRune(out, r)
		} else {
			out = style.appendReference(out, r)
		}
	}
	return out
}

// AppendAttribute appends a space, a name and its quoted value.
func (style Style) AppendAttribute(dst []byte, name, value string) []byte {
	dst = append(append(append(dst, ' '), name...), '=', '"')
	return append(style.Append(dst, value), '"')
}

// CompareAttributes orders the names of attributes as Java's DOM writes them: namespaces first, then by name.
func CompareAttributes(a, b string) int {
	rank := func(name string) int {
		if _, declares := (Attribute{Name: name}).Declares(); declares {
			return 0
		}
		return 1
	}
	return cmp.Or(rank(a)-rank(b), strings.Compare(a, b))
}

// Writer writes trees.
type Writer struct {
	SortAttributes bool
	PlainCData     bool // write CDATA as text, in which a character can be a reference
}

// Append appends an item as XML. An element declares the namespaces that it takes from those around it.
func (w Writer) Append(dst []byte, i Item) []byte {
	if i.attribute > 0 {
		a := i.Node.Attributes[i.attribute-1]
		return append(dst, TreeAttribute.AppendAttribute(nil, a.Name, a.Value)[1:]...)
	}
	if i.Node.Kind == Text {
		return append(dst, i.Node.Text...)
	}
	outside := i.Node.Parent
	if outside != nil && outside.Kind == Document {
		outside = nil
	}
	return w.node(dst, i.Node, outside, nil)
}

// node writes n. outside is the parent of all that is written, and declared has the prefixes declared within that.
func (w Writer) node(dst []byte, n, outside *Node, declared []string) []byte {
	switch {
	case n.Kind == Text, n.Kind == CData && w.PlainCData:
		return TreeText.Append(dst, n.Text)
	case n.Kind == Written:
		return append(dst, n.Text...)
	case n.Kind == CData:
		return append(append(append(dst, "<![CDATA["...), n.Text...), "]]>"...)
	case n.Kind == Comment:
		return append(append(append(dst, "<!--"...), n.Text...), "-->"...)
	case n.Kind == Instruction:
		return fmt.Appendf(dst, "<?%s %s?>", n.Name, n.Text)
	case n.Kind == Element:
		dst = append(append(dst, '<'), n.Name...)
		if outside != nil {
			dst, declared = inherit(dst, n, outside, declared)
		}
		attributes := n.Attributes
		if w.SortAttributes && len(attributes) > 1 {
			attributes = slices.SortedFunc(slices.Values(attributes), func(a, b Attribute) int { return CompareAttributes(a.Name, b.Name) })
		}
		for _, a := range attributes {
			dst = TreeAttribute.AppendAttribute(dst, a.Name, a.Value)
		}
		if n.First == nil {
			return append(dst, "/>"...)
		}
		dst = append(dst, '>')
	}
	for child := n.First; child != nil; child = child.Next {
		dst = w.node(dst, child, outside, declared)
	}
	if n.Kind == Element {
		dst = append(append(append(dst, "</"...), n.Name...), '>')
	}
	return dst
}

func inherit(dst []byte, n, outside *Node, declared []string) ([]byte, []string) {
	prefix, _ := SplitName(n.Name)
	used := []string{prefix}
	for _, a := range n.Attributes {
		if prefix, declares := a.Declares(); declares {
			declared = append(declared, prefix)
		} else if prefix, _ = SplitName(a.Name); prefix != "" {
			used = append(used, prefix)
		}
	}
	for _, prefix := range used {
		if uri := outside.namespace(prefix); uri != "" && !slices.Contains(declared, prefix) {
			dst = TreeAttribute.AppendAttribute(dst, strings.TrimSuffix("xmlns:"+prefix, ":"), uri)
			declared = append(declared, prefix)
		}
	}
	return dst, declared
}
