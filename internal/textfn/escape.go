package textfn

import (
	"encoding/xml"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// EscapeSQL appends s with each apostrophe doubled.
func EscapeSQL(dst []byte, s string) []byte { return Replace(dst, s, "'", "''") }

// CDATA appends s as an XML CDATA section, or as several where s holds the mark that would end one.
func CDATA(dst []byte, s string) []byte {
	return append(Replace(append(dst, "<![CDATA["...), s, "]]>", "]]]]><![CDATA[>"), "]]>"...)
}

// EscapeXML appends s with XML's five entities, and a numeric reference for each character beyond ASCII.
func EscapeXML(dst []byte, s string) []byte { return escape(dst, s, "&apos;", nil) }

// EscapeHTML appends s with the entities of HTML 4, and a numeric reference for other characters beyond ASCII.
func EscapeHTML(dst []byte, s string) []byte { return escape(dst, s, "'", htmlNames()) }

var htmlNames = sync.OnceValue(func() map[rune]string {
	names := make(map[rune]string, len(xml.HTMLEntity))
	for name, text := range xml.HTMLEntity {
		r, _ := utf8.DecodeRuneInString(text)
		names[r] = name
	}
	return names
})

func escape(dst []byte, s, apostrophe string, names map[rune]string) []byte {
	from := 0
	for i := 0; i < len(s); i++ {
		const marks uint64 = 1<<'<' | 1<<'>' | 1<<'&' | 1<<'"' | 1<<'\''
		if c := s[i]; c < utf8.RuneSelf && marks>>c&1 == 0 {
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		switch dst = append(dst, s[from:i]...); {
		case r == '<':
			dst = append(dst, "&lt;"...)
		case r == '>':
			dst = append(dst, "&gt;"...)
		case r == '&':
			dst = append(dst, "&amp;"...)
		case r == '"':
			dst = append(dst, "&quot;"...)
		case r == '\'':
			dst = append(dst, apostrophe...)
		case size == 1:
			dst = append(dst, s[i])
		case names[r] != "":
			dst = append(append(append(dst, '&'), names[r]...), ';')
		default:
			dst = append(strconv.AppendInt(append(dst, "&#"...), int64(r), 10), ';')
		}
		i += size - 1
		from = i + 1
	}
	return append(dst, s[from:]...)
}

// UnescapeXML appends s with XML's five entities and numeric references decoded. Anything else stays as it is.
func UnescapeXML(dst []byte, s string) []byte {
	return unescape(dst, s, func(name string) string {
		switch name {
		case "apos":
			return "'"
		case "lt", "gt", "amp", "quot":
			return xml.HTMLEntity[name]
		default:
			return ""
		}
	})
}

// UnescapeHTML appends s with the entities of HTML 4 and numeric references decoded. Anything else stays as it is.
func UnescapeHTML(dst []byte, s string) []byte {
	return unescape(dst, s, func(name string) string { return xml.HTMLEntity[name] })
}

func unescape(dst []byte, s string, entity func(name string) string) []byte {
	for {
		i := strings.IndexByte(s, '&')
		if i < 0 {
			return append(dst, s...)
		}
		dst, s = append(dst, s[:i]...), s[i:]
		name, rest := reference(s)
		r := character(name)
		if utf16.IsSurrogate(r) {
			// Kettle itself escapes such a character as its two UTF-16 halves.
			second, after := reference(rest)
			if r, rest = utf16.DecodeRune(r, character(second)), after; r == utf8.RuneError {
				r = -1
			}
		}
		if utf8.ValidRune(r) {
			dst, s = utf8.AppendRune(dst, r), rest
		} else if text := entity(name); text != "" {
			dst, s = append(dst, text...), rest
		} else {
			dst, s = append(dst, '&'), s[1:]
		}
	}
}

// reference reads "&name;" at the start of s. The name is empty if there is none.
func reference(s string) (name, rest string) {
	const longest = 32
	end := strings.IndexByte(s[:min(len(s), longest)], ';')
	if end < 0 || s[0] != '&' {
		return "", s
	}
	return s[1:end], s[end+1:]
}

// character reads a name such as #233 or #xE9, or gives -1.
func character(name string) rune {
	if len(name) < 2 || name[0] != '#' {
		return -1
	}
	digits, base := name[1:], 10
	if digits[0]|0x20 == 'x' {
		digits, base = digits[1:], 16
	}
	n, err := strconv.ParseUint(digits, base, 31)
	if err != nil {
		return -1
	}
	return rune(n)
}

// EncodeURL appends s as Java's URLEncoder writes its bytes, which escapes a tilde and leaves a star.
func EncodeURL(dst []byte, s string) []byte {
	return append(dst, strings.ReplaceAll(strings.ReplaceAll(url.QueryEscape(s), "~", "%7E"), "%2A", "*")...)
}
