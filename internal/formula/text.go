package formula

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/javaregex"
	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func textFunctions() map[string]function {
	image := func(change textfn.Func) function {
		return givesText(takes(text), func(dst []byte, a *arguments) ([]byte, error) { return change(dst, a.text(0)), nil })
	}
	test := func(holds func(s, part string) bool) function {
		return givesLogical(takes(text, text), func(a *arguments) bool { return holds(a.text(0), a.text(1)) })
	}
	code := givesInt(integer, takes(text), firstCode).ignoringMore()
	return map[string]function{
		"UPPER":  image(textfn.Upper),
		"LOWER":  image(textfn.Lower),
		"PROPER": image(capitalise),
		"TRIM":   image(squeeze).ignoringMore(),
		"ASC":    image(narrow),
		"CLEAN":  givesText(takes(text, text).optional(1), clean),

		"LEFT":  givesPart(takes(text, integer).optional(1), left),
		"RIGHT": givesPart(takes(text, integer).optional(1), right),
		"MID":   givesPart(takes(text, integer, integer), middle),

		"CONCATENATE": composed(1, unlimited, func(args ...*expr) *expr { return concatenation().of(spread(args)...) }),
		"REPLACE":     givesText(takes(text, integer, integer, text), replace),
		"SUBSTITUTE":  givesText(takes(text, text, text, integer).optional(1), substitute),
		"REPT":        givesText(takes(text, integer), repeat),
		"T": composed(1, 1, func(args ...*expr) *expr {
			return choice(hasKind(args[0], text), constant(text, row.Text("")), args[0].as(text))
		}).ignoringMore(),

		"LEN": givesInt(integer, takes(text), func(a *arguments) (int64, error) {
			return int64(row.Length(a.text(0))), nil
		}).ignoringMore(),
		"STRINGCOUNT": givesInt(integer, takes(text, text), func(a *arguments) (int64, error) {
			if a.text(1) == "" {
				return 0, nil
			}
			return int64(strings.Count(a.text(0), a.text(1))), nil
		}),
		"FIND":   finder(func(a *arguments, s string) (int, error) { return strings.Index(s, a.text(0)), nil }),
		"SEARCH": finder(search),

		"EXACT":      composed(2, 2, exact),
		"BEGINSWITH": test(strings.HasPrefix),
		"ENDSWITH":   test(strings.HasSuffix),
		"CONTAINS":   test(strings.Contains),
		"LIKE":       givesInt(logical, takes(text, text), like),

		"CODE": code, "UNICODE": code,
		"CHAR": character(0, 255), "UNICHAR": character(1, unicode.MaxRune),
	}
}

func left(s string, a *arguments) (start, end int, err error) {
	length, err := a.count(1, 0)
	return 0, row.Offset(s, length), err
}

func right(s string, a *arguments) (start, end int, err error) {
	length, err := a.count(1, 0)
	return row.Offset(s, row.Length(s)-length), len(s), err
}

func middle(s string, a *arguments) (start, end int, err error) {
	from, badStart := a.count(1, 1)
	length, badLength := a.count(2, 0)
	start = row.Offset(s, from-1)
	return start, start + row.Offset(s[start:], length), cmp.Or(badStart, badLength)
}

func replace(dst []byte, a *arguments) ([]byte, error) {
	s := a.text(0)
	start, end, err := middle(s, a)
	return append(append(append(dst, s[:start]...), a.text(3)...), s[end:]...), err
}

func substitute(dst []byte, a *arguments) ([]byte, error) {
	s, old, replacement := a.text(0), a.text(1), a.text(2)
	switch {
	case old == "":
		return append(dst, s...), nil
	case len(replacement) > len(old) && len(s)*len(replacement) > MaxText && !a.has(3) && len(s)+strings.Count(s, old)*(len(replacement)-len(old)) > MaxText:
		return nil, errTextTooLong
	case !a.has(3):
		return textfn.Replace(dst, s, old, replacement), nil
	}
	which, err := a.count(3, 1)
	at := -1
	for ; which > 0; which-- {
		next := strings.Index(s[at+1:], old)
		if next < 0 {
			return append(dst, s...), nil
		}
		at += next + 1
	}
	if err != nil {
		return nil, err
	}
	return append(append(append(dst, s[:at]...), replacement...), s[at+len(old):]...), nil
}

func repeat(dst []byte, a *arguments) ([]byte, error) {
	count, err := a.count(1, 0)
	if count*len(a.text(0)) > MaxText {
		return nil, errTextTooLong
	}
	return append(dst, strings.Repeat(a.text(0), count)...), err
}

// finder is a function that gives where its first argument stands in its second, from any third on.
func finder(index func(a *arguments, s string) (int, error)) function {
	return givesInt(integer, takes(text, text, integer).optional(1), func(a *arguments) (int64, error) {
		from, err := a.count(2, 1)
		s := a.text(1)
		start := row.Offset(s, from-1)
		at, badPattern := index(a, s[start:])
		if err = cmp.Or(err, badPattern); err != nil {
			return 0, err
		} else if at < 0 {
			return 0, notFound{a.text(0), s}
		}
		return int64(row.Length(s[:start+at]) + 1), nil
	})
}

type notFound struct{ part, text string }

func (n notFound) Error() string { return row.Quote(n.part) + " is not found in " + row.Quote(n.text) }

// wildcards compiles an argument by way of its translation, which it keeps for as long as the argument is the same.
func (a *arguments) wildcards(n int, flags javaregex.Flags, translate func(string) string) (*javaregex.Regexp, error) {
	if a.pattern == "" || a.text(n) != a.patternSource {
		a.patternSource, a.pattern = a.text(n), translate(a.text(n))
	}
	return a.compiled.Regexp(a.pattern, flags)
}

// search ignores case, and takes ? for any character and * for any text.
func search(a *arguments, s string) (int, error) {
	re, err := a.wildcards(0, javaregex.IgnoreCase, func(s string) string {
		return strings.NewReplacer("?", `\E.\Q`, "*", `\E.*?\Q`).Replace(javaregex.Quote(s))
	})
	if err != nil {
		return 0, err
	}
	var room [2]int
	match, err := re.FindGroups(room[:0], s, 1)
	if len(match) == 0 {
		return -1, err
	}
	return match[0], err
}

// like seeks a regular expression in which * and % stand for any text.
func like(a *arguments) (int64, error) {
	re, err := a.wildcards(1, 0, func(s string) string { return strings.NewReplacer("*", ".*", "%", ".*").Replace(s) })
	if err != nil {
		return 0, err
	}
	found, err := re.Contains(a.text(0))
	return row.Bool(found).Int, err
}

// exact compares two texts as numbers if both are numbers.
func exact(args ...*expr) *expr {
	x, y := args[0].as(text), args[1].as(text)
	asNumbers := compare(x.number(), y.number(), equal())
	return choice(inState(asNumbers, sound), compare(x, y, equal()), asNumbers)
}

func firstCode(a *arguments) (int64, error) {
	r, size := utf8.DecodeRuneInString(a.text(0))
	if size == 0 {
		return 0, unreadable{"", "a character"}
	}
	return int64(r), nil
}

func character(least, most int64) function {
	return givesText(takes(integer), func(dst []byte, a *arguments) ([]byte, error) {
		if code := a.int(0); code < least || code > most {
			return nil, fmt.Errorf("the code %d is not from %d to %d", code, least, most)
		}
		return utf8.AppendRune(dst, rune(a.int(0))), nil
	}).ignoringMore()
}

// capitalise makes a capital of each letter that follows no letter, and leaves the others as they are.
func capitalise(dst []byte, s string) []byte {
	inWord := false
	for _, r := range s {
		letter := unicode.IsLetter(r)
		if letter && !inWord {
			r = unicode.ToTitle(r)
		}
		dst, inWord = utf8.AppendRune(dst, r), letter
	}
	return dst
}

// squeeze trims s, and keeps only the first of several spaces.
func squeeze(dst []byte, s string) []byte {
	s = row.TrimBoth.Apply(s)
	from, afterSpace := 0, false
	for at, r := range s {
		space := (r <= ' ' || r >= utf8.RuneSelf) && row.IsSpace(r)
		if space && afterSpace {
			dst, from = append(dst, s[from:at]...), at+utf8.RuneLen(r)
		}
		afterSpace = space
	}
	return append(dst, s[from:]...)
}

// narrow turns full-width letters and katakana into half-width ones.
func narrow(dst []byte, s string) []byte {
	const plain, narrowed = "―‘’”゛゜￥", "ｰ`'\"ﾞﾟ\\"
	for _, r := range s {
		switch at := strings.IndexRune(plain, r); {
		case at >= 0:
			dst = utf8.AppendRune(dst, []rune(narrowed)[utf8.RuneCountInString(plain[:at])])
		case unicode.In(r, unicode.Katakana) || r >= '！' && r <= '～' || strings.ContainsRune("、。「」・ー", r):
			dst = append(dst, width.Narrow.String(norm.NFD.String(string(r)))...)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// clean drops control characters, unassigned ones, and those that any given character set lacks.
func clean(dst []byte, a *arguments) ([]byte, error) {
	set, err := charset.Lookup(cmp.Or(a.textOr(1, ""), "UTF-8"))
	if err != nil {
		return nil, err
	}
	for _, r := range a.text(0) {
		keep := unicode.IsGraphic(r) || unicode.In(r, unicode.Cf, unicode.Co, unicode.Z)
		if keep && r >= utf8.RuneSelf && !set.IsUTF8() {
			data, err := set.Encode(string(r))
			keep = err == nil && string(data) != "?"
		}
		if keep {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst, nil
}
