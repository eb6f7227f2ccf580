package javalib

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// data reads a byte[], or a text as UTF-8.
func (a Args) data(n int) []byte {
	if a.Values[n].Kind() == KindString {
		return []byte(a.Text(n))
	}
	return a.Bytes(n)
}

// base64Coder is a Base64.Encoder or a Base64.Decoder.
type base64Coder struct {
	class    string
	encoding *base64.Encoding
	mime     bool
}

func (c *base64Coder) JavaClass() string { return c.class }

func (c *base64Coder) encode(data []byte) []byte {
	text := c.encoding.AppendEncode(nil, data)
	if !c.mime {
		return text
	}
	var lines []byte
	for ; len(text) > 76; text = text[76:] {
		lines = append(append(lines, text[:76]...), '\r', '\n')
	}
	return append(lines, text...)
}

// decodeLoosely reads either alphabet, and passes over anything else.
func decodeLoosely(text []byte) Value {
	text = bytes.Map(func(r rune) rune {
		switch {
		case r == '-' || r == '+':
			return '+'
		case r == '_' || r == '/':
			return '/'
		case r < 0x80 && isLetterOrDigit(r):
			return r
		}
		return -1
	}, text)
	if len(text)%4 == 1 {
		text = text[:len(text)-1]
	}
	return Bytes(must(base64.RawStdEncoding.AppendDecode([]byte{}, text)))
}

func base64Members() []Member {
	var members []Member
	for name, encoding := range map[string]*base64.Encoding{"": base64.StdEncoding, "Url": base64.URLEncoding, "Mime": base64.StdEncoding} {
		for _, class := range []string{"Encoder", "Decoder"} {
			coder := Ref(&base64Coder{class, encoding, name == "Mime"})
			members = append(members, Member{"static " + class + " get" + name + class + "()", Constant(coder)})
		}
	}
	return members
}

func encoderMembers() []Member {
	self := func(a Args) *base64Coder { return To[*base64Coder](a.Values[0]) }
	return []Member{
		{"byte[] encode(byte[])", func(a Args) Value { return Bytes(self(a).encode(a.Bytes(1))) }},
		{"String encodeToString(byte[])", func(a Args) Value { return Text(string(self(a).encode(a.Bytes(1)))) }},
		{"This withoutPadding()", func(a Args) Value {
			return Ref(&base64Coder{"Encoder", self(a).encoding.WithPadding(base64.NoPadding), self(a).mime})
		}},
	}
}

func decoderMembers() []Member {
	return []Member{{"byte[] decode(byte[]|String)", func(a Args) Value {
		coder := To[*base64Coder](a.Values[0])
		if coder.mime {
			return decodeLoosely(a.data(1))
		}
		data, err := coder.encoding.WithPadding(base64.NoPadding).AppendDecode([]byte{}, bytes.TrimRight(a.data(1), "="))
		throwAs("IllegalArgumentException", err)
		return Bytes(data)
	}}}
}

// nullFor makes a function give null for a first argument of null, as those of Apache Commons do.
func nullFor(call func(Args) Value) func(Args) Value {
	return func(a Args) Value {
		if a.Values[0].IsNull() {
			return Value{}
		}
		return call(a)
	}
}

func encodeBase64(a Args) Value { return Text(base64.StdEncoding.EncodeToString(a.Bytes(0))) }

func decodeBase64(a Args) Value { return decodeLoosely(a.data(0)) }

func commonsBase64Members() []Member {
	return []Member{
		{"new()", Constant(Ref(&constant{class: "org.apache.commons.codec.binary.Base64", name: "Base64"}))},
		{"byte[] encode(byte[])", func(a Args) Value { return Bytes([]byte(encodeBase64(a.From(1)).Text())) }},
		{"String encodeToString/encodeAsString(byte[])", func(a Args) Value { return encodeBase64(a.From(1)) }},
		{"boolean isUrlSafe()", Constant(Bool(false))},
		{"byte[] decode(byte[]|String)", func(a Args) Value { return decodeBase64(a.From(1)) }},
		{"static byte[] encodeBase64(byte[], boolean?)", nullFor(func(a Args) Value {
			text := (&base64Coder{encoding: base64.StdEncoding, mime: a.Bool(1)}).encode(a.Bytes(0))
			if a.Bool(1) && len(text) > 0 {
				text = append(text, '\r', '\n')
			}
			return Bytes(text)
		})},
		{"static String encodeBase64String(byte[])", nullFor(encodeBase64)},
		{"static String encodeBase64URLSafeString(byte[])", nullFor(func(a Args) Value { return Text(base64.RawURLEncoding.EncodeToString(a.Bytes(0))) })},
		{"static boolean isBase64/isArrayByteBase64(byte[])", func(a Args) Value { return isBase64(string(a.Bytes(0))) }},
		{"static boolean isBase64(String)", func(a Args) Value { return isBase64(a.Text(0)) }},
		{"static byte[] decodeBase64(byte[]|String)", nullFor(decodeBase64)},
	}
}

// isBase64 looks only at the characters, and allows both alphabets and white space.
func isBase64(text string) Value {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_= \t\r\n"
	return Bool(strings.TrimLeft(text, allowed) == "")
}

func codecTextMembers() []Member {
	return []Member{
		{"static String newStringUtf8(byte[])", nullFor(func(a Args) Value { return decode(a.Bytes(0), "") })},
		{"static byte[] getBytesUsAscii(String)", nullFor(func(a Args) Value { return Bytes(encode(a.Text(0), "US-ASCII")) })},
		{"static byte[] getBytesUtf8(String)", nullFor(func(a Args) Value { return Bytes(a.data(0)) })},
	}
}

func decodeHex(a Args) Value {
	text := a.Values[0]
	if text.Kind() == KindObject {
		text = textOfChars(a)
	}
	data, err := hex.DecodeString(NotNull(text).Text())
	throwAs("IllegalArgumentException", err)
	return Bytes(data)
}

func hexMembers() []Member {
	return []Member{
		{"static String encodeHexString(byte[])", func(a Args) Value { return Text(hex.EncodeToString(a.Bytes(0))) }},
		{"static char[] encodeHex(byte[])", func(a Args) Value { return a.chars(hex.EncodeToString(a.Bytes(0))) }},
		{"static byte[] decodeHex(String|char[])", decodeHex},
	}
}

func datatypeConverterMembers() []Member {
	return []Member{
		{"static String printBase64Binary(byte[])", encodeBase64}, {"static byte[] parseBase64Binary(String)", decodeBase64},
		{"static String printHexBinary(byte[])", func(a Args) Value { return Text(strings.ToUpper(hex.EncodeToString(a.Bytes(0)))) }},
		{"static byte[] parseHexBinary(String)", decodeHex},
		{"static Calendar parseDateTime/parseDate(String)", func(a Args) Value { return parseXMLTime(trim(a.Text(0))) }},
	}
}

func normalizerMembers() []Member {
	form := func(a Args) norm.Form {
		return [...]norm.Form{norm.NFD, norm.NFC, norm.NFKD, norm.NFKC}[Ordinal(a.Values[1])]
	}
	return []Member{
		{"static String normalize(CharSequence, Form)", func(a Args) Value { return Text(form(a).String(a.Text(0))) }},
		{"static boolean isNormalized(CharSequence, Form)", func(a Args) Value { return Bool(form(a).IsNormalString(a.Text(0))) }},
	}
}
