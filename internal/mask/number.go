// Package mask reads and writes numbers and dates under the masks of Java's DecimalFormat and SimpleDateFormat.
//
// A compiled mask is immutable and safe for concurrent use. The Append functions store eight bytes at a time, so
// they want, and may overwrite, up to 32 bytes of spare capacity in dst. Parse errors give only the cause: the
// caller names the value and the mask.
package mask

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Symbols replace a number mask's ".", "," and "¤". An empty one is en_US's. Of Decimal and Grouping only the first
// character counts.
type Symbols struct{ Decimal, Grouping, Currency string }

// NumberOptions are the settings that go with a number mask.
type NumberOptions struct {
	Symbols
	Lenient     bool // parsing takes the leading number and ignores the rest
	MaxFraction int  // if above 0, replaces the pattern's maximum of fraction digits
}

// Number is a compiled number mask.
type Number struct {
	positive, negative affixes
	decimal, grouping  string

	minWhole, maxWhole       int // maxWhole matters only with an exponent
	minFraction, maxFraction int
	minExponent              int // 0 if the mask has no exponent
	groupSize                int // 0 if the mask has no grouping
	shift                    int // 2 for per cent, 3 for per mille
	alwaysPoint              bool
	lenient                  bool

	// What the fast paths need to know.
	pointed   bool // no exponent, and a decimal symbol of one byte
	fixed     bool // pointed, and no shift
	bare      bool // fixed, and nothing around the digits but a leading minus
	affixed   bool // fixed, and no suffix can be mistaken for a part of the number
	bareWhole bool // bare, and an Integer is written as its digits alone
	short     bool // bare, with no padding, and grouping, if any, in threes by one byte
	point     byte
}

type affixes struct{ prefix, suffix string }

// What Java's COMPAT locale data writes for the values that have no digits.
const (
	notANumber = "\uFFFD"
	infinity   = "∞"
)

// CompileNumber compiles a DecimalFormat pattern. The empty pattern is #,##0.###.
func CompileNumber(pattern string, o NumberOptions) (*Number, error) {
	n := &Number{
		decimal:  firstCharacter(cmp.Or(o.Decimal, ".")),
		grouping: firstCharacter(cmp.Or(o.Grouping, ",")),
		lenient:  o.Lenient,
	}
	if err := n.applyPattern(cmp.Or(pattern, "#,##0.###"), cmp.Or(o.Currency, "$")); err != nil {
		return nil, fmt.Errorf("number mask %q %w", pattern, err)
	}
	if o.MaxFraction > 0 {
		n.maxFraction = o.MaxFraction
		n.minFraction = min(n.minFraction, n.maxFraction)
	}
	n.point = n.decimal[0]
	n.pointed = n.minExponent == 0 && len(n.decimal) == 1
	n.fixed = n.pointed && n.shift == 0 &&
		!strings.ContainsAny(n.decimal, "-E0123456789") && !strings.ContainsAny(n.grouping, "-0123456789")
	n.bare = n.fixed && n.positive == affixes{} && n.negative == affixes{prefix: "-"}
	n.affixed = n.fixed && n.endsDigits(n.positive.suffix) && n.endsDigits(n.negative.suffix)
	n.bareWhole = n.bare && n.minWhole <= 1 && n.minFraction == 0 && n.groupSize == 0 && !n.alwaysPoint
	n.short = n.bare && !n.alwaysPoint && (n.minWhole == 1 || n.minWhole == 0 && n.maxFraction == 0) &&
		(n.groupSize == 0 || n.groupSize == 3 && len(n.grouping) == 1)
	return n, nil
}

// endsDigits reports whether a suffix is sure to stop the reading of digits.
func (n *Number) endsDigits(suffix string) bool {
	if suffix == "" {
		return true
	}
	_, digitSize := digitAt(suffix, 0)
	return digitSize == 0 && suffix[0] != 'E' && suffix[0] != n.point && !strings.HasPrefix(suffix, n.grouping)
}

func firstCharacter(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return s[:size]
}

func (n *Number) applyPattern(pattern, currency string) error {
	positive := subpattern{rest: pattern, currency: currency, point: -1, group: -1}
	if err := positive.read(); err != nil {
		return err
	}
	n.positive, n.shift, n.minExponent = positive.affixes, positive.shift, positive.exponent
	n.negative = n.positive
	if positive.rest != "" {
		negative := subpattern{rest: positive.rest, currency: currency, negative: true}
		if err := negative.read(); err != nil {
			return err
		}
		n.negative = negative.affixes
	}
	if n.negative == n.positive {
		n.negative.prefix = "-" + n.positive.prefix
	}
	return n.applyDigits(&positive)
}

func (n *Number) applyDigits(p *subpattern) error {
	if p.zeros == 0 && p.leading > 0 && p.point >= 0 { // #.## means 0.##, and .## means .0#
		at := max(p.point, 1)
		p.leading, p.zeros, p.trailing = at-1, 1, p.leading-at
	}
	switch {
	case p.group == 0:
		return errors.New(`has no digit after its ","; write "." for the decimal point and set the decimal symbol`)
	case p.point < 0 && p.trailing > 0, p.point > p.leading+p.zeros:
		return errors.New(`has a "#" after a "0" before the point; write "." for the decimal point`)
	case p.point >= 0 && p.point < p.leading:
		return errors.New(`has a "0" after a "#" in its fraction`)
	}
	total := p.leading + p.zeros + p.trailing
	n.maxWhole = total
	if p.point >= 0 {
		n.maxWhole = p.point
		n.minFraction, n.maxFraction = p.leading+p.zeros-p.point, total-p.point
	}
	n.minWhole = n.maxWhole - p.leading
	n.groupSize = max(p.group, 0)
	n.alwaysPoint = p.point == 0 || p.point == total
	return nil
}

// subpattern reads the part of a pattern on one side of its semicolon.
type subpattern struct {
	rest, currency string
	negative       bool // only its affixes count

	affixes
	inSuffix                 bool
	leading, zeros, trailing int // the #, 0 and # in turn
	point                    int // digits before the ".", or -1
	group                    int // whole digits after the last ",", or -1
	exponent, shift          int
}

func (p *subpattern) read() error {
	for p.rest != "" {
		if strings.IndexByte("#0,.", p.rest[0]) >= 0 {
			if err := p.readDigits(); err != nil {
				return err
			}
			continue
		}
		if p.rest[0] == ';' {
			if p.negative || !p.inSuffix {
				return errors.New(`has a misplaced ";"`)
			}
			p.rest = p.rest[1:]
			return nil
		}
		text, err := p.readText()
		if err != nil {
			return err
		}
		if p.inSuffix {
			p.suffix += text
		} else {
			p.prefix += text
		}
	}
	return nil
}

// readText reads one character or one quotation of a prefix or suffix.
func (p *subpattern) readText() (text string, err error) {
	if p.rest[0] == '\'' {
		text, p.rest, err = cutQuoted(p.rest)
		return text, err
	}
	text = firstCharacter(p.rest)
	p.rest = p.rest[len(text):]
	switch text {
	case "¤":
		if rest, doubled := strings.CutPrefix(p.rest, "¤"); doubled {
			p.rest = rest
			return "USD", nil
		}
		return p.currency, nil
	case "%", "‰":
		if p.shift != 0 {
			return "", errors.New("has more than one per cent or per mille sign")
		}
		p.shift = 2
		if text == "‰" {
			p.shift = 3
		}
	}
	return text, nil
}

// cutQuoted splits s, which starts with an apostrophe, after the quotation. Two apostrophes stand for one.
func cutQuoted(s string) (text, rest string, err error) {
	if rest, ok := strings.CutPrefix(s, "''"); ok {
		return "'", rest, nil
	}
	for i := 1; i < len(s); i++ {
		if s[i] != '\'' {
			continue
		}
		if !strings.HasPrefix(s[i:], "''") {
			return strings.ReplaceAll(s[1:i], "''", "'"), s[i+1:], nil
		}
		i++
	}
	return "", "", errors.New("has a quote that is not closed")
}

func (p *subpattern) readDigits() error {
	p.inSuffix = true
	if p.negative {
		p.rest = strings.TrimLeft(p.rest, "#0,.E")
		return nil
	}
	for ; p.rest != ""; p.rest = p.rest[1:] {
		switch c := p.rest[0]; c {
		case '#', '0':
			switch {
			case c == '0' && p.trailing > 0:
				return errors.New(`has a "#" between two "0"`)
			case c == '0':
				p.zeros++
			case p.zeros > 0:
				p.trailing++
			default:
				p.leading++
			}
			if p.group >= 0 && p.point < 0 {
				p.group++
			}
		case ',':
			p.group = 0
		case '.':
			if p.point >= 0 {
				return errors.New(`has more than one "."; write "," for grouping and set the grouping symbol`)
			}
			p.point = p.leading + p.zeros + p.trailing
		case 'E':
			return p.readExponent()
		default:
			return nil
		}
	}
	return nil
}

func (p *subpattern) readExponent() error {
	rest := strings.TrimLeft(p.rest[1:], "0")
	zeros := len(p.rest) - 1 - len(rest)
	if p.exponent > 0 || zeros == 0 || p.leading+p.zeros == 0 {
		return errors.New("has a malformed exponent; write it as in 0.00E0")
	}
	p.exponent, p.rest = zeros, rest
	return nil
}
