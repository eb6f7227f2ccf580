package formula

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// as converts to one kind, by the rules of formulas.
func (e *expr) as(to kind) *expr {
	switch {
	case e.branches != nil:
		return e.eachBranch(func(branch *expr) *expr { return branch.as(to) })
	case e.kind == to:
		return e
	case e.absent && to.within(text|logical):
		return constant(to, row.Value{Valid: true})
	case e.kind == nothing:
		return constant(to, row.Value{})
	case to == array:
		return listOf([]*expr{e})
	case e.kind == array:
		return joinedItems(e).as(to)
	case to == text:
		return e.toText()
	case to == logical:
		return e.toLogical()
	case to == instant:
		return e.toInstant()
	case !e.kind.within(numeric):
		return e.number().as(to)
	case to == decimal:
		return e.toDecimal()
	case to == double:
		return e.toDouble()
	default:
		return e.toInteger()
	}
}

// number converts to whichever numeric kind is nearest.
func (e *expr) number() *expr {
	if e.kind != nothing && e.kind.within(numeric) {
		return e
	}
	return e.eachBranch(func(e *expr) *expr {
		switch e.kind {
		case nothing:
			return e.as(integer)
		case logical:
			return givesInt(integer, takes(logical), firstInt).of(e)
		case instant:
			return serial(e)
		case text, array:
			return readNumber(e.as(text))
		}
		return e
	})
}

// readNumber is quickest for texts of just digits, such as the parts of a date.
func readNumber(texts *expr) *expr {
	e := givesDecimal(takes(text), parseNumber).of(texts)
	e.quick = func(f frame) *fractions {
		v, numbers := texts.eval(f), make([]int64, f.Len)
		for i := range numbers {
			if v.IsNull(i) {
				continue
			}
			n, err := strconv.Atoi(v.Text(i))
			if err != nil {
				return readFractions(e.eval(f))
			}
			numbers[i] = int64(n)
		}
		return readFractions(values{row.Ints(row.Integer, numbers, v.Nulls()), v.causes})
	}
	return e
}

func firstInt(a *arguments) (int64, error) { return a.int(0), nil }

func (e *expr) toDecimal() *expr {
	d := givesDecimal(takes(e.kind), func(result *apd.Decimal, a *arguments) error {
		if e.kind == integer {
			row.SetDecimal(result, a.int(0), 0)
			return nil
		}
		return row.SetFloat(result, a.float(0))
	}).of(e)
	d.quick = e.fractions()
	return d
}

func (e *expr) toDouble() *expr {
	if e.exactDouble != nil {
		return e.exactDouble
	}
	if e.kind == integer {
		return givesDouble(takes(integer), func(a *arguments) (float64, error) { return float64(a.int(0)), nil }).of(e)
	}
	exact := e
	if e.divides {
		exact = tuned(e)
	}
	slow := givesDouble(takes(decimal), func(a *arguments) (float64, error) {
		if x, ok := arith.ShortFloat(a.decimal(0)); ok {
			return x, nil
		}
		var buffer [64]byte
		digits := a.decimal(0).Append(buffer[:0], 'G')
		x, err := strconv.ParseFloat(string(digits), 64)
		if err != nil {
			return 0, fmt.Errorf("%.40s is too large for a Number", string(digits))
		}
		return x, nil
	}).of(exact)
	return hastened(screened(slow, e), e.fractions(), nearestDoubles)
}

func (e *expr) toInteger() *expr {
	cut := rounded(e, arith.Down)
	return hastened(givesInt(integer, takes(decimal), func(a *arguments) (int64, error) {
		n, err := a.decimal(0).Int64()
		if err != nil {
			return 0, fmt.Errorf("%.40s does not fit an Integer", a.decimal(0).String())
		}
		return n, nil
	}).of(cut), cut.fractions(), wholes(row.Integer))
}

func (e *expr) toText() *expr {
	switch {
	case e.written != nil:
		return e.written
	case e.kind == logical:
		return words(e, "TRUE", "FALSE")
	case e.kind == instant:
		return longDate(e, "EEEE, MMMM d, yyyy 'at' h:mm:ss a zzzz")
	}
	digits := givesText(takes(e.kind), func(dst []byte, a *arguments) ([]byte, error) {
		switch e.kind {
		case integer:
			return strconv.AppendInt(dst, a.int(0), 10), nil
		case double:
			return mask.AppendJavaDouble(dst, a.float(0)), nil
		default:
			return appendDecimal(dst, a.decimal(0)), nil
		}
	}).of(e)
	if e.isWhole {
		return hastened(digits, e.fractions(), wholeTexts)
	}
	return digits
}

func words(e *expr, yes, no string) *expr {
	return choice(e, constant(text, row.Text(no)), constant(text, row.Text(yes)))
}

func (e *expr) toLogical() *expr {
	if e.kind != text {
		return compare(e, whole(0), outcomes{1, 0, 1})
	}
	return givesInt(logical, takes(text), func(a *arguments) (int64, error) {
		s := a.text(0)
		if yes := strings.EqualFold(s, "true"); yes || strings.EqualFold(s, "false") {
			return row.Bool(yes).Int, nil
		}
		return 0, unreadable{s, "TRUE or FALSE"}
	}).of(e)
}

// unreadable is a text that is not what it is used as. Its message is built late, since most are caught by the formula.
type unreadable struct{ text, as string }

func (u unreadable) Error() string { return row.Quote(u.text) + " is not " + u.as }

var dressedNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^-?\$?(\d+|\d{1,3}(,\d{3})+)(\.\d*)?%?$`)
})

// parseNumber reads a plain number, one such as $1,234.50 or 5%, or a date.
func parseNumber(result *apd.Decimal, a *arguments) error {
	s := strings.TrimSpace(a.text(0))
	if !strings.ContainsAny(s, "0123456789") {
		return unreadable{a.text(0), "a number"}
	}
	if parseDecimal(result, s) {
		return nil
	}
	if millis, ok := parseDate(s); ok {
		return divideDecimals(result, apd.New(serialMillis(a, millis), 0), apd.New(dayMillis, 0))
	}
	bare := strings.Map(func(r rune) rune {
		if strings.ContainsRune("$,%", r) {
			return -1
		}
		return r
	}, s)
	if !dressedNumber().MatchString(s) || !parseDecimal(result, bare) {
		return unreadable{a.text(0), "a number"}
	}
	if strings.HasSuffix(s, "%") {
		result.Exponent -= 2
	}
	return nil
}

// finite refuses what no decimal can stand for.
func finite(x float64) (float64, error) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("the result is %s: an argument is out of range", mask.AppendJavaDouble(nil, x))
	}
	return x, nil
}
