package formula

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

func logicFunctions() map[string]function {
	return map[string]function{
		"TRUE":  composed(0, 0, func(...*expr) *expr { return truth(true) }),
		"FALSE": composed(0, 0, func(...*expr) *expr { return truth(false) }),
		"NOT":   composed(1, 1, func(args ...*expr) *expr { return not(args[0]) }),
		"AND":   composed(1, unlimited, func(args ...*expr) *expr { return until(0, args) }),
		"OR":    composed(1, unlimited, func(args ...*expr) *expr { return until(1, args) }),
		"XOR": givesInt(logical, takes(logical).repeated(), func(a *arguments) (odd int64, _ error) {
			for n := range a.columns {
				odd ^= a.int(n)
			}
			return odd, nil
		}),
		"IF": composed(2, 3, func(args ...*expr) *expr {
			otherwise := truth(false)
			if len(args) == 3 && !args[2].absent {
				otherwise = args[2]
			}
			return choice(args[0].as(logical), otherwise, args[1])
		}).ignoringMore(),
		"IFNA": composed(2, 2, func(args ...*expr) *expr {
			return choice(inState(args[0], unavailable), args[0], args[1])
		}).ignoringMore(),
		"CHOOSE": composed(3, unlimited, func(args ...*expr) *expr { return nth(args[0], args[1:]) }),
		"EQUALS": comparison(equal()),
		"IN": composed(2, unlimited, func(args ...*expr) *expr {
			var tests []*expr
			for _, candidate := range spread(args[1:]) {
				tests = append(tests, compare(args[0], candidate, equal()))
			}
			return until(1, tests)
		}),
	}
}

func informationFunctions() map[string]function {
	is := func(states ...state) function {
		return composed(1, 1, func(args ...*expr) *expr { return inState(args[0], states...) })
	}
	isOf := func(kinds kind) function {
		return composed(1, 1, func(args ...*expr) *expr { return hasKind(args[0], kinds) }).ignoringMore()
	}
	missing := composed(0, 0, func(...*expr) *expr { return notAvailable() })
	return map[string]function{
		"NA":        missing,
		"NULL":      missing.ignoringMore(),
		"ISBLANK":   is(unavailable).ignoringMore(),
		"ISNA":      is(unavailable),
		"ISERR":     is(failed),
		"ISERROR":   is(unavailable, failed),
		"ISLOGICAL": isOf(logical),
		"ISNUMBER":  isOf(numeric),
		"ISTEXT":    composed(1, 1, func(args ...*expr) *expr { return isText(args[0]) }),
		"ISNONTEXT": composed(1, 1, func(args ...*expr) *expr { return not(isText(args[0])) }),
		"ISREF": composed(1, 1, func(args ...*expr) *expr {
			return args[0].eachBranch(func(e *expr) *expr { return whereSound(e, args[0].isField) })
		}).ignoringMore(),
		// A field is a single value, and a blank one is not available.
		"COUNTBLANK": composed(1, 1, func(args ...*expr) *expr { return hasKind(args[0], nothing).number() }),
		"COUNT": composed(1, unlimited, func(args ...*expr) *expr {
			return countOf(args, func(e *expr) *expr { return inState(e.number(), sound) })
		}),
		"COUNTA": composed(1, unlimited, func(args ...*expr) *expr {
			return countOf(args, func(e *expr) *expr {
				if e.kind == array {
					return itemCount(e)
				}
				return whole(1)
			})
		}),
		// The step gives formulas no earlier row to compare with.
		"HASCHANGED": composed(0, unlimited, func(...*expr) *expr { return truth(false) }),
		"ERROR": givesInt(integer, takes(text, text).optional(1), func(a *arguments) (int64, error) {
			return 0, fmt.Errorf("the formula reports the error %s", row.Quote(a.text(0)))
		}),
		"LOOKUP": {1, 1, lookUp},
	}
}

func not(e *expr) *expr {
	return givesLogical(takes(logical), func(a *arguments) bool { return a.int(0) == 0 }).of(e)
}

// until gives each row the first test that is decisive or has no value, or else the last.
func until(decisive int64, args []*expr) *expr {
	tests := make([]*expr, len(args))
	for n, arg := range args {
		tests[n] = arg.as(logical)
	}
	return derive(logical, func(f frame) values {
		var out values
		answers, nulls := slices.Repeat([]int64{1 - decisive}, f.Len), row.NoNulls(f.Len)
		for _, test := range tests {
			v := test.eval(f)
			for i, answer := range v.Ints() {
				switch {
				case answers[i] == decisive || nulls.Has(i):
				case v.IsNull(i):
					answers[i] = 0
					nulls.Set(i)
					out.blame(i, v.cause(i), f.Len)
				default:
					answers[i] = answer
				}
			}
		}
		out.Vector = row.Ints(row.Boolean, answers, nulls.Marks())
		return out
	}, tests...)
}

// nth chooses by a number from 1.
func nth(number *expr, choices []*expr) *expr {
	selector := givesInt(integer, takes(integer), func(a *arguments) (int64, error) {
		if n := a.int(0); n < 1 || n > int64(len(choices)) {
			return 0, fmt.Errorf("there is no choice %d among %d", n, len(choices))
		}
		return a.int(0) - 1, nil
	}).of(number)
	if len(choices) == 0 {
		return selector
	}
	return choice(selector, choices...)
}

// whereSound gives an answer in the rows in which e has a value.
func whereSound(e *expr, answer bool) *expr {
	return givesLogical(takes(e.kind), func(*arguments) bool { return answer }).of(e)
}

func hasKind(e *expr, kinds kind) *expr {
	return e.eachBranch(func(e *expr) *expr { return whereSound(e, e.kind&kinds != 0) })
}

func isText(e *expr) *expr { return until(0, []*expr{inState(e, sound), hasKind(e, text)}) }

func countOf(args []*expr, count func(*expr) *expr) *expr {
	total := whole(0)
	for _, e := range spread(args) {
		total = add(total, count(e))
	}
	return total.as(integer)
}

// lookUp gives the field that a text names.
func lookUp(c *compiler, args []*expr) *expr {
	name := args[0].as(text)
	if name.isConstant && !name.first().IsNull(0) {
		return c.field(name.first().Text(0))
	}
	fields := []*expr{notAvailable()}
	for _, name := range c.Names {
		fields = append(fields, c.field(name))
	}
	return choice(givesInt(integer, takes(text), func(a *arguments) (int64, error) {
		if n := slices.IndexFunc(c.Names, func(name string) bool { return strings.EqualFold(name, a.text(0)) }); n >= 0 {
			return int64(n + 1), nil
		}
		return 0, unreadable{a.text(0), "the name of a field"}
	}).of(name), fields...)
}
