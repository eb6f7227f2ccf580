package java

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/internal/javalib"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	keywordToken
	symbolToken
	literalToken
)

type token struct {
	kind  tokenKind
	text  string
	value javalib.Value // of a literal
	line  int
	start int
}

const keywords = " abstract assert boolean break byte case catch char class continue default do double else enum " +
	"extends final finally float for if implements import instanceof int interface long native new package private " +
	"protected public return short static strictfp super switch synchronized this throw throws transient try void " +
	"volatile while "

// A ">" is always a token of its own, since it may close a type's arguments: the parser joins ">>" and ">=".
const symbols = "<<= ... << <= == != && || ++ -- += -= *= /= %= &= |= ^= -> :: ( ) { } [ ] ; , . @ = < > ! ~ ? : + - * / & | ^ %"

type scanner struct {
	place
	text string
	at   int
}

func scan(name, text string) []token {
	s := &scanner{place: place{name, 1}, text: text}
	var tokens []token
	for {
		s.skipSpace()
		t := token{line: s.line, start: s.at}
		if s.at == len(text) {
			return append(tokens, t)
		}
		t.kind, t.value = s.token()
		t.text = text[t.start:s.at]
		tokens = append(tokens, t)
	}
}

func (s *scanner) skipSpace() {
	for {
		rest := s.text[s.at:]
		size := len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsSpace))
		switch {
		case strings.HasPrefix(rest, "//"):
			if size = strings.IndexAny(rest, "\r\n"); size < 0 {
				size = len(rest)
			}
		case strings.HasPrefix(rest, "/*"):
			if size = strings.Index(rest[2:], "*/") + 4; size < 4 {
				s.failf("a comment is not closed")
			}
		case size == 0:
			return
		}
		s.line += strings.Count(rest[:size], "\n")
		s.at += size
	}
}

func isNamePart(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.In(r, unicode.Sc, unicode.Mn)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (s *scanner) token() (tokenKind, javalib.Value) {
	rest := s.text[s.at:]
	first, _ := utf8.DecodeRuneInString(rest)
	switch {
	case isDigit(rest[0]) || first == '.' && len(rest) > 1 && isDigit(rest[1]):
		return literalToken, s.number()
	case first == '"' || first == '\'':
		return literalToken, s.quoted()
	case isNamePart(first):
		word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isNamePart))]
		s.at += len(word)
		switch {
		case word == "null":
			return literalToken, javalib.Value{}
		case word == "true" || word == "false":
			return literalToken, javalib.Bool(word == "true")
		case strings.Contains(keywords, " "+word+" "):
			return keywordToken, javalib.Value{}
		}
		return nameToken, javalib.Value{}
	}
	for symbol := range strings.FieldsSeq(symbols) {
		if strings.HasPrefix(rest, symbol) {
			s.at += len(symbol)
			return symbolToken, javalib.Value{}
		}
	}
	s.failf("the character %q has no meaning in Java", first)
	return endToken, javalib.Value{}
}

func (s *scanner) number() javalib.Value {
	start := s.at
	hex := strings.HasPrefix(s.text[start:], "0x") || strings.HasPrefix(s.text[start:], "0X")
	for s.at++; s.at < len(s.text); s.at++ {
		c := s.text[s.at]
		exponentSign := (c == '+' || c == '-') && !hex && s.text[s.at-1]|0x20 == 'e'
		if c != '.' && !exponentSign && (c >= utf8.RuneSelf || !isNamePart(rune(c))) {
			break
		}
	}
	text := strings.ToLower(strings.ReplaceAll(s.text[start:s.at], "_", ""))
	value, ok := wholeLiteral(text)
	if !hex && strings.ContainsAny(text, ".efd") {
		value, ok = floatingLiteral(text)
	}
	if !ok {
		s.failf("%s is not a number that fits its type (a long ends in L)", s.text[start:s.at])
	}
	return value
}

func wholeLiteral(text string) (javalib.Value, bool) {
	digits, long := strings.CutSuffix(text, "l")
	size, kind := 32, javalib.KindInt
	if long {
		size, kind = 64, javalib.KindLong
	}
	n, err := strconv.ParseUint(digits, 0, size)
	// The least number is written as a minus sign and one more than the greatest.
	return javalib.Long(int64(n)).As(kind), err == nil && (text[0] == '0' || n <= 1<<(size-1))
}

func floatingLiteral(text string) (javalib.Value, bool) {
	if digits, ok := strings.CutSuffix(text, "f"); ok {
		x, err := strconv.ParseFloat(digits, 32)
		return javalib.Float(x), err == nil
	}
	x, err := strconv.ParseFloat(strings.TrimSuffix(text, "d"), 64)
	return javalib.Double(x), err == nil
}

func (s *scanner) quoted() javalib.Value {
	quote := s.text[s.at]
	var text []byte
	var last rune
	count := 0
	for s.at++; ; count++ {
		if s.at == len(s.text) || s.text[s.at] == '\n' {
			s.failf("a %c is not closed", quote)
		}
		r, size := utf8.DecodeRuneInString(s.text[s.at:])
		s.at += size
		if r == rune(quote) {
			break
		}
		if last = r; r == '\\' {
			last = s.escape()
			text = javalib.Char(last).Append(text)
		} else {
			text = utf8.AppendRune(text, r)
		}
	}
	if quote == '"' {
		return javalib.Text(string(text))
	}
	if count != 1 || last > 0xFFFF {
		s.failf("single quotes hold one character; a text takes double quotes")
	}
	return javalib.Char(last)
}

func (s *scanner) escape() rune {
	rest := s.text[s.at:min(s.at+5, len(s.text))] + "     "
	if n := strings.IndexByte(`btnfr"'\`, rest[0]); n >= 0 {
		s.at++
		return rune("\b\t\n\f\r\"'\\"[n])
	}
	if code, err := strconv.ParseUint(rest[1:5], 16, 16); rest[0] == 'u' && err == nil {
		s.at += 5
		return rune(code)
	}
	for size := 3; size > 0; size-- {
		if code, err := strconv.ParseUint(rest[:size], 8, 8); err == nil {
			s.at += size
			return rune(code)
		}
	}
	s.failf(`\%c is not an escape in Java; a backslash is written \\`, rest[0])
	return 0
}
