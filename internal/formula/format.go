package formula

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// maxPlaces is the most decimals that Java writes.
const maxPlaces = 340

func formatFunctions() map[string]function {
	return map[string]function{
		"TEXT": composed(1, 2, func(args ...*expr) *expr {
			if len(args) == 1 {
				return args[0].as(text)
			}
			return masked(args[0], args[1])
		}).ignoringMore(),
		"FIXED": composed(1, 3, func(args ...*expr) *expr {
			if len(args) == 1 {
				return masked(args[0].number(), constant(text, row.Text("#,##0.###")))
			}
			return masked(args[0].number(), placesMask("").of(args[1:]...))
		}),
		"DOLLAR": composed(1, 2, func(args ...*expr) *expr {
			return masked(args[0].number(), placesMask("$").of(append(args[1:], whole(2))[0]))
		}),
		"MESSAGE":    composed(1, unlimited, message),
		"PARSEDATE":  givesInt(instant, takes(text, text, text, text).optional(2), parseByMask),
		"URLENCODE":  givesText(takes(text, text).optional(1), encodeURL).ignoringMore(),
		"URLBUILDER": givesText(takes(text, text, text).optional(1), buildURL),
	}
}

// masked writes a date or a number under one of Java's masks.
func masked(value, pattern *expr) *expr {
	return value.eachBranch(func(e *expr) *expr {
		if e.kind == instant {
			return givesText(takes(instant, text), func(dst []byte, a *arguments) ([]byte, error) {
				m, err := a.compiled.Date(a.text(1), mask.DateOptions{})
				if err != nil {
					return nil, err
				}
				return m.Append(dst, a.int(0), 0), nil
			}).of(e, pattern)
		}
		e = e.number()
		return givesText(takes(e.kind, text), func(dst []byte, a *arguments) ([]byte, error) {
			switch m, err := a.compiled.Number(a.text(1), mask.NumberOptions{}); {
			case err != nil:
				return nil, err
			case e.kind == integer:
				return m.AppendInt(dst, a.int(0)), nil
			case e.kind == double:
				return m.AppendFloat(dst, a.float(0)), nil
			default:
				return m.AppendDecimal(dst, a.decimal(0)), nil
			}
		}).of(e, pattern)
	})
}

func longDate(e *expr, pattern string) *expr { return masked(e, constant(text, row.Text(pattern))) }

func javaDate(e *expr) *expr {
	return givesText(takes(instant), func(dst []byte, a *arguments) ([]byte, error) {
		return mask.AppendJavaDate(dst, a.int(0)), nil
	}).of(e)
}

// placesMask gives the mask for a number of decimals, with grouping unless a second argument is true.
func placesMask(prefix string) function {
	return givesText(takes(integer, logical).optional(1), func(dst []byte, a *arguments) ([]byte, error) {
		if dst = append(dst, prefix...); a.intOr(1, 0) == 0 {
			dst = append(dst, "#,##"...)
		}
		if dst = append(dst, '0'); a.int(0) > 0 {
			dst = append(append(dst, '.'), strings.Repeat("0", int(min(a.int(0), maxPlaces)))...)
		}
		return dst, nil
	})
}

func parseByMask(a *arguments) (int64, error) {
	zone, err := calendar.Zone(strings.Clone(a.textOr(3, ""))) // which keeps the name
	if err != nil {
		return 0, err
	}
	m, err := a.compiled.Date(a.text(1), mask.DateOptions{Locale: a.textOr(2, ""), Zone: zone})
	if err != nil {
		return 0, err
	}
	millis, _, err := m.Parse(a.text(0))
	if err != nil {
		return 0, fmt.Errorf("%s is not a date under mask %s: %w", row.Quote(a.text(0)), a.text(1), err)
	}
	return millis, nil
}

// message fills a pattern of Java's MessageFormat, such as "{0} owes {1,number,0.00}". A pattern that varies from
// row to row can hold only plain {0}.
func message(args ...*expr) *expr {
	pattern, fillers := args[0].as(text), args[1:]
	if pattern.isConstant && !pattern.first().IsNull(0) {
		parts := []*expr{constant(text, row.Text(""))}
		err := walkMessage(pattern.first().Text(0), len(fillers),
			func(s string) { parts = append(parts, constant(text, row.Text(s))) },
			func(n int, style string) error {
				part, err := messagePart(fillers[n], style)
				parts = append(parts, part)
				return err
			})
		if err != nil {
			return givesText(takes(), func([]byte, *arguments) ([]byte, error) { return nil, err }).of()
		}
		return concatenation().of(parts...)
	}
	texts := []*expr{pattern}
	for _, filler := range fillers {
		part, _ := messagePart(filler, "") // only a style can be wrong
		texts = append(texts, part)
	}
	return givesText(takes(text).repeated(), func(dst []byte, a *arguments) ([]byte, error) {
		err := walkMessage(a.text(0), len(fillers), func(s string) { dst = append(dst, s...) }, func(n int, style string) error {
			if dst = append(dst, a.text(n+1)...); style != "" {
				return fmt.Errorf("the style %q of MESSAGE is supported only in a constant pattern", style)
			}
			return nil
		})
		return dst, err
	}).of(texts...)
}

func walkMessage(pattern string, count int, plain func(string), fill func(n int, style string) error) error {
	for quoted := false; pattern != ""; {
		size := 1
		switch {
		case strings.HasPrefix(pattern, "''"):
			plain("'")
			size = 2
		case pattern[0] == '\'':
			quoted = !quoted
		case pattern[0] == '{' && !quoted:
			inside, _, closed := strings.Cut(pattern[1:], "}")
			number, style, _ := strings.Cut(inside, ",")
			n, err := strconv.Atoi(number)
			if size = len(inside) + 2; !closed || err != nil || n < 0 {
				return unreadable{pattern, "a placeholder such as {0}"}
			} else if n >= count {
				plain("{" + number + "}")
			} else if err := fill(n, style); err != nil {
				return err
			}
		default:
			if size = strings.IndexAny(pattern[1:], "'{") + 1; size == 0 {
				size = len(pattern)
			}
			plain(pattern[:size])
		}
		pattern = pattern[size:]
	}
	return nil
}

func messagePart(value *expr, style string) (*expr, error) {
	by := func(e *expr, pattern string) *expr { return masked(e, constant(text, row.Text(pattern))) }
	if style == "" {
		return value.eachBranch(func(e *expr) *expr {
			switch e.kind {
			case integer, double, decimal:
				return by(e, "#,##0.###")
			case instant:
				return by(e, "M/d/yy, h:mm a")
			case logical:
				return words(e, "true", "false")
			}
			return e.as(text)
		}), nil
	}
	sort, pattern, _ := strings.Cut(style, ",")
	sort = strings.TrimSpace(sort)
	if named, ok := map[string]string{
		"number": "#,##0.###", "numberinteger": "#,##0", "numbercurrency": "$#,##0.00", "numberpercent": "#,##0%",
		"date": "MMM d, yyyy", "dateshort": "M/d/yy", "datemedium": "MMM d, yyyy", "datelong": "MMMM d, yyyy", "datefull": "EEEE, MMMM d, yyyy",
		"time": "h:mm:ss a", "timeshort": "h:mm a", "timemedium": "h:mm:ss a", "timelong": "h:mm:ss a z", "timefull": "h:mm:ss a zzzz",
	}[sort+strings.TrimSpace(pattern)]; ok {
		pattern = named
	}
	switch sort {
	case "number":
		return by(value.number(), pattern), nil
	case "date", "time":
		return by(value.as(instant), pattern), nil
	}
	return nil, fmt.Errorf("the style %q of MESSAGE is not supported", sort)
}

func encodeURL(dst []byte, a *arguments) ([]byte, error) {
	s := a.text(0)
	if a.has(1) {
		set, err := charset.Lookup(a.text(1))
		if err != nil {
			return nil, err
		}
		data, err := set.Encode(s)
		if err != nil {
			return nil, err
		}
		s = string(data)
	}
	return textfn.EncodeURL(dst, s), nil
}

// buildURL resolves a path against an address, and adds any query.
func buildURL(dst []byte, a *arguments) ([]byte, error) {
	address, err := url.Parse(a.text(0))
	if err == nil {
		address, err = address.Parse(a.text(1))
	}
	if err != nil || !address.IsAbs() {
		return nil, errors.New("URLBUILDER needs a whole address and a path") // the address may hold a password
	}
	address.RawQuery = strings.Trim(address.RawQuery+"&"+a.textOr(2, ""), "&")
	return append(dst, address.String()...), nil
}
