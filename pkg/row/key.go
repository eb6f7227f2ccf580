package row

// Keys turns the key columns of each row into one string of bytes. Two rows are equal just when their keys are, and
// sort as their keys do bytewise; no key is a prefix of another. Sorting, grouping and joining need nothing else.
// It is safe for concurrent use.
type Keys struct {
	rules *Rules
	parts []keyPart
}

type keyPart struct {
	field       Field
	shape       keyShape
	appendValue Formatter
}

// keyShape tells the commonest kinds of key, which are worth encoding in line.
type keyShape uint8

const (
	otherKey keyShape = iota
	wordKey
	textKey
)

func shapeOf(f Field) keyShape {
	switch {
	case f.Type == Integer || f.Type == Date || f.Type == Boolean || f.Type == Number:
		return wordKey
	case f.Type == String && !f.Collate:
		return textKey
	default:
		return otherKey
	}
}

// Keys compiles the keys of the given fields, each in its [Order].
func (r *Rules) Keys(fields Fields) *Keys {
	k := &Keys{rules: r, parts: make([]keyPart, len(fields))}
	for n, f := range fields {
		k.parts[n] = keyPart{f, shapeOf(f), valueKey(f)}
	}
	return k
}

// Encode gives the keys of a batch that has just the key columns, as a Binary vector with no nulls.
func (k *Keys) Encode(b Batch) *Vector {
	size := 0
	for _, v := range b.Columns {
		if size += wordKeySize * b.Len; v.typ.storage() == inText {
			size += v.TextSize() - (wordKeySize-2)*b.Len
		}
	}
	mustFitSpans(size)
	text, spans := make([]byte, 0, size+2*keySlack), make([]Span, b.Len)
	plain, isPlain := k.plainColumns(b)
	if isPlain && plain.haveOneWidth() {
		plain.encodeWords(text[:size], spans)
		return Texts(Binary, Freeze(text[:size]), spans, nil)
	}
	for i := 0; i < b.Len; i++ {
		if isPlain {
			if text, i = plain.encode(text, spans, i); i == b.Len {
				break
			}
		}
		start := len(text)
		text = k.Append(text, b, i)
		spans[i] = newSpan(start, len(text))
	}
	mustFitSpans(len(text))
	return Texts(Binary, Freeze(text), spans, nil)
}

// Append appends the key of row i of a batch that has just the key columns.
func (k *Keys) Append(dst []byte, b Batch, i int) []byte {
	for n := range k.parts {
		part, v, start := &k.parts[n], b.Columns[n], len(dst)
		if k.rules.IsNull(v, i) {
			dst = append(dst, 0)
		} else {
			dst = part.appendValue(append(dst, 1), v, i)
		}
		if part.field.Descending {
			invert(dst[start:])
		}
	}
	return dst
}

func invert(key []byte) {
	for i := range key {
		key[i] = ^key[i]
	}
}
