package javalib

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/gooseneck/gooseneck/internal/textfn"
)

// uri is the URI of Commons HttpClient, which scripts use to escape an address.
type uri struct {
	text  string
	parts *url.URL
}

func (*uri) JavaClass() string { return "org.apache.commons.httpclient.URI" }
func (u *uri) String() string  { return u.text }

// escapeURI escapes what no part of an address may hold, and so also each "%".
func escapeURI(s string) string {
	var escaped []byte
	for _, c := range []byte(s) {
		if c <= ' ' || c >= 0x7f || strings.IndexByte("\"%<>\\^`{|}", c) >= 0 {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}

func uriMembers() []Member {
	part := func(read func(*url.URL) string) func(Args) Value {
		return func(a Args) Value {
			text := read(To[*uri](a.Values[0]).parts)
			return TextIf(text, text != "")
		}
	}
	return []Member{
		{"new(String, boolean?)", func(a Args) Value {
			text := strings.TrimSpace(a.Text(0))
			if !a.Bool(1) {
				text = escapeURI(text)
			}
			parts, err := url.Parse(text)
			if err != nil {
				Throw("IOException", "the text is not a URI") // which may hold a password, and so is not shown
			}
			text, _, _ = strings.Cut(text, "#")
			return Ref(&uri{text, parts})
		}},
		{"String getEscapedURI()", func(a Args) Value { return Text(To[*uri](a.Values[0]).text) }},
		{"String getScheme()", part(func(u *url.URL) string { return u.Scheme })},
		{"String getHost()", part((*url.URL).Hostname)},
		{"String getPath()", part(func(u *url.URL) string { return u.Path })},
		{"String getEscapedQuery()", part(func(u *url.URL) string { return u.RawQuery })},
		{"String getFragment()", part(func(u *url.URL) string { return u.Fragment })},
	}
}

func urlEncoderMembers() []Member {
	return []Member{{"static String encode(String, String|Charset?)", func(a Args) Value {
		return a.Freeze(textfn.EncodeURL(a.Buffer(), string(encode(a.Text(0), a.TextOr(1, "")))))
	}}}
}

func urlDecoderMembers() []Member {
	return []Member{{"static String decode(String, String|Charset?)", func(a Args) Value {
		data, err := url.QueryUnescape(string(encode(a.Text(0), a.TextOr(1, ""))))
		throwAs("IllegalArgumentException", err)
		return decode([]byte(data), a.TextOr(1, ""))
	}}}
}
