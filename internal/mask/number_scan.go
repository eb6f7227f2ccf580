package mask

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
)

// reading is a number as its text gives it, before the shift for per cent.
type reading struct {
	digits
	negative bool
	form     apd.Form
}

// scan reads s under any mask, collecting its digits in buf.
func (n *Number) scan(buf []byte, s string) (reading, error) {
	if s == notANumber || n.lenient && strings.HasPrefix(s, notANumber) {
		return reading{form: apd.NaN}, nil
	}
	positive, negative, at := matchLonger(s, n.positive.prefix, n.negative.prefix, true, true)
	if !positive && !negative {
		return reading{}, fmt.Errorf("it does not start with %q", n.positive.prefix)
	}
	var r reading
	if strings.HasPrefix(s[at:], infinity) {
		r.form, at = apd.Infinite, at+len(infinity)
	} else {
		var found bool
		if r.digits, at, found = n.scanDigits(buf, s, at); !found {
			if at == len(s) {
				return r, errors.New("it has no digits")
			}
			return r, n.explain(s, at)
		}
	}
	suffix := n.affixes(!positive).suffix
	positive, negative, size := matchLonger(s[at:], n.positive.suffix, n.negative.suffix, positive, negative)
	if positive == negative && !strings.HasSuffix(s, suffix) {
		return r, fmt.Errorf("it does not end with %q", suffix)
	}
	if at += size; positive == negative || at < len(s) && !n.lenient {
		return r, n.explain(s, at)
	}
	r.negative = negative
	return r, nil
}

// matchLonger reports which of two affixes, of those still in question, s starts with. The longer one wins.
func matchLonger(s, a, b string, tryA, tryB bool) (isA, isB bool, size int) {
	isA, isB = tryA && strings.HasPrefix(s, a), tryB && strings.HasPrefix(s, b)
	switch {
	case isA && (!isB || len(a) > len(b)):
		return true, false, len(a)
	case isB:
		return isA && len(a) == len(b), true, len(b)
	}
	return false, false, 0
}

// scanDigits reads digits, symbols and an exponent from s[at:], and returns where they end.
func (n *Number) scanDigits(buf []byte, s string, at int) (d digits, end int, found bool) {
	d.text = buf
	inFraction := false
	dangling := -1 // where grouping symbols stand that no digit has followed
	for at < len(s) {
		if digit, size := digitAt(s, at); size > 0 {
			significant := digit != 0 || len(d.text) > 0
			if significant {
				d.text = append(d.text, '0'+digit)
			}
			if significant && !inFraction {
				d.point++
			} else if !significant && inFraction {
				d.point--
			}
			at, found, dangling = at+size, true, -1
			continue
		}
		if inFraction {
			break
		}
		if inFraction = strings.HasPrefix(s[at:], n.decimal); inFraction {
			at += len(n.decimal)
			continue
		}
		if n.groupSize == 0 || !strings.HasPrefix(s[at:], n.grouping) {
			break
		}
		at, dangling = at+len(n.grouping), at
	}
	if dangling >= 0 {
		return d, dangling, found
	}
	if !found {
		return d, at, false
	}
	exponent, end := scanExponent(s, at)
	d.point += exponent
	return d, end, true
}

// scanExponent reads an exponent, if one stands at s[at:].
func scanExponent(s string, at int) (exponent, end int) {
	const absurd = 1e8 // beyond every type's range, yet safe to add to
	if !strings.HasPrefix(s[at:], "E") {
		return 0, at
	}
	i, sign := at+1, 1
	if strings.HasPrefix(s[i:], "-") {
		i, sign = i+1, -1
	}
	for end = at; i < len(s) && isDigit(s[i]); end = i {
		exponent = min(exponent*10+int(s[i]-'0'), absurd)
		i++
	}
	return sign * exponent, end
}

// digitAt returns the value and size of the digit, of any script, at s[at:]. The size is 0 if there is none.
func digitAt(s string, at int) (digit byte, size int) {
	if c := s[at]; isDigit(c) {
		return c - '0', 1
	} else if c < utf8.RuneSelf {
		return 0, 0
	}
	r, size := utf8.DecodeRuneInString(s[at:])
	if r > 0xffff || !unicode.IsDigit(r) {
		return 0, 0
	}
	for ; unicode.IsDigit(r - 1); r-- { // each script's digits run from zero to nine
		digit++
	}
	return digit % 10, size
}

// explain says why the number cannot go on at s[at:].
func (n *Number) explain(s string, at int) error {
	rest := s[at:]
	switch {
	case strings.TrimSpace(s) != s && (at == 0 || strings.TrimSpace(rest) == ""):
		return errors.New(`it has blanks around it; set the trim type to "both"`)
	case len(rest) < 2 || at == 0 || !isDigit(s[at-1]):
	case strings.HasPrefix(rest, "E+"), rest[0] == 'e' && (isDigit(rest[1]) || rest[1] == '+' || rest[1] == '-'):
		return errors.New("an exponent is written as in 1E3 or 1E-3")
	case (rest[0] == ',' || rest[0] == '.') && isDigit(rest[1]):
		symbol, after := rest[:1], strings.TrimLeft(rest[1:], "0123456789")
		if n.groupSize == 0 && symbol != n.decimal && len(rest)-len(after) == 4 {
			return fmt.Errorf("is %q the decimal symbol, or does the mask need grouping, as in #,##0.###?", symbol)
		}
		if symbol != n.decimal && !strings.Contains(after, symbol) {
			return fmt.Errorf("is the decimal symbol %q?", symbol)
		}
	}
	return unexpected(s, at)
}

func unexpected(s string, at int) error {
	if at >= len(s) {
		return errors.New("it ends too soon")
	}
	return UnexpectedError{firstCharacter(s[at:]), utf8.RuneCountInString(s[:at]) + 1}
}

// UnexpectedError says at which character, counted from 1, a text stops fitting its mask.
type UnexpectedError struct {
	Character string
	At        int
}

func (e UnexpectedError) Error() string {
	return fmt.Sprintf("unexpected %q at character %d", e.Character, e.At)
}
