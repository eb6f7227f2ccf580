package xsd

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/xmldoc"
)

// value is what a text means under a simple type.
type value struct {
	text      string
	primitive *primitive // nil for a list
	items     []value
	role      role

	meaning string      // of a primitive that has no order
	rank    apd.Decimal // of one that has: the number, or the seconds of a time or a duration
	zoned   bool
}

// primitive is a built-in type that restricts no other.
type primitive struct {
	name string
	// read fills in the meaning or the rank of a text, and reports whether it has one.
	read    func(v *value, spaces namespaces) bool
	ordered bool
	length  func(meaning string) int // nil where a length means nothing
}

func primitives() []*primitive {
	bytes := func(meaning string) int { return len(meaning) }
	return []*primitive{
		{name: "string", read: readText, length: utf8.RuneCountInString},
		{name: "anyURI", read: readText, length: utf8.RuneCountInString},
		{name: "hexBinary", read: readBinary(hex.DecodeString), length: bytes},
		{name: "base64Binary", read: readBinary(decodeBase64), length: bytes},
		{name: "boolean", read: readBoolean},
		{name: "QName", read: readName},
		{name: "NOTATION", read: readName},
		{name: "decimal", read: readDecimal, ordered: true},
		{name: "float", read: readFloat(32), ordered: true},
		{name: "double", read: readFloat(64), ordered: true},
		{name: "duration", read: readDuration, ordered: true},
		{name: "dateTime", read: readTime("Y-M-DTh"), ordered: true},
		{name: "date", read: readTime("Y-M-D"), ordered: true},
		{name: "time", read: readTime("h"), ordered: true},
		{name: "gYearMonth", read: readTime("Y-M"), ordered: true},
		{name: "gYear", read: readTime("Y"), ordered: true},
		{name: "gMonthDay", read: readTime("--M-D"), ordered: true},
		{name: "gMonth", read: readTime("--M"), ordered: true},
		{name: "gDay", read: readTime("---D"), ordered: true},
	}
}

// key gives a text that equal values share, and no others.
func (v *value) key() string {
	if v.primitive == nil {
		var keys []string
		for n := range v.items {
			keys = append(keys, v.items[n].key())
		}
		return strings.Join(keys, "\x01")
	} else if !v.primitive.ordered {
		return v.primitive.name + " " + v.meaning
	}
	var shortest apd.Decimal
	shortest.Reduce(&v.rank)
	return v.primitive.name + " " + shortest.String() + " " + strconv.FormatBool(v.zoned)
}

func (v *value) length() (size int, has bool) {
	if v.primitive == nil {
		return len(v.items), true
	} else if v.primitive.length == nil {
		return 0, false
	}
	return v.primitive.length(v.meaning), true
}

// zoneReach is the seconds by which a time with no zone may lie either side of UTC.
const zoneReach = 14 * 3600

func (v *value) compare(other *value) (order int, known bool) {
	if v.rank.Form == apd.NaN || other.rank.Form == apd.NaN {
		return 0, v.rank.Form == other.rank.Form
	}
	if v.zoned != other.zoned {
		a, _ := v.rank.Float64() // a time is in range
		b, _ := other.rank.Float64()
		return v.rank.Cmp(&other.rank), math.Abs(a-b) > zoneReach
	}
	return v.rank.Cmp(&other.rank), true
}

func readText(v *value, _ namespaces) bool {
	v.meaning = v.text
	return true
}

func readBoolean(v *value, _ namespaces) bool {
	v.meaning = strconv.FormatBool(isTrue(v.text))
	return isTrue(v.text) || v.text == "false" || v.text == "0"
}

func readBinary(decode func(string) ([]byte, error)) func(*value, namespaces) bool {
	return func(v *value, _ namespaces) bool {
		data, err := decode(v.text)
		v.meaning = string(data)
		return err == nil
	}
}

func decodeBase64(text string) ([]byte, error) {
	return base64.StdEncoding.Strict().DecodeString(strings.ReplaceAll(text, " ", ""))
}

func isLocalName(text string) bool { return xmldoc.IsName(text) && !strings.Contains(text, ":") }

func readName(v *value, spaces namespaces) bool {
	_, local := xmldoc.SplitName(v.text)
	space, known := spaces.namespace(v.text)
	v.meaning = space + " " + local
	return known && isLocalName(local) && v.text[0] != ':'
}

func isDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

func unsigned(text string) string {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:]
	}
	return text
}

// maxDigits bounds a number or a time, since reading one takes more than linear time.
const maxDigits = 10_000

func isDecimal(text string) bool {
	whole, fraction, _ := strings.Cut(unsigned(text), ".")
	return len(whole)+len(fraction) > 0 && isDigits(whole) && isDigits(fraction)
}

func readDecimal(v *value, _ namespaces) bool {
	if !isDecimal(v.text) {
		return false
	}
	_, _, err := v.rank.SetString(v.text)
	return err == nil
}

func readFloat(bits int) func(*value, namespaces) bool {
	return func(v *value, _ namespaces) bool {
		mantissa, _, _ := strings.Cut(strings.ToUpper(v.text), "E")
		x, err := strconv.ParseFloat(v.text, bits)
		isWord := v.text == "INF" || v.text == "-INF" || v.text == "NaN"
		if !isWord && (!isDecimal(mantissa) || strings.Contains(v.text, "_") || errors.Is(err, strconv.ErrSyntax)) {
			return false
		}
		_, err = v.rank.SetFloat64(x)
		return err == nil
	}
}
