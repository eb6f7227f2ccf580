package row

import (
	"strings"
	"unicode"
)

// Collation is an order of texts. It is safe for concurrent use.
type Collation interface {
	// AppendKey appends bytes that compare as the text does, and that are no prefix of those of another text.
	// Texts that get the same bytes are ordered by their character codes.
	AppendKey(dst []byte, text string) []byte
}

// SortKeys is [Rules.Keys] for putting rows in order: texts follow the SortOrder. The same values are equal under both,
// so the steps after a sort may look for equal keys in the usual way.
func (r *Rules) SortKeys(fields Fields) *Keys {
	k := r.Keys(fields)
	for n, f := range fields {
		if r.SortOrder == nil || f.Type != String || f.Collate {
			continue
		}
		part, exact := &k.parts[n], k.parts[n].appendValue
		part.shape = otherKey
		part.appendValue = func(dst []byte, v *Vector, i int) []byte {
			text := f.Trim.Apply(v.Text(i))
			if f.IgnoreCase {
				text = strings.Map(foldCase, text)
			}
			return exact(r.SortOrder.AppendKey(dst, text), v, i)
		}
	}
	return k
}

func foldCase(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }
