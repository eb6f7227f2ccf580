package field

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/internal/javaregex"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// fieldCheck is one validation, compiled. Its rules stand in the order in which Kettle reports them.
type fieldCheck struct {
	*validation
	column      trans.Column
	planner     *trans.Planner
	format      row.Formatter
	hasErrorHop bool
	rules       []rule
	// What the rules need beside the values.
	readsText bool
	compared  trans.Kernel
}

// subject is one batch of a field, in the forms that rules read.
type subject struct {
	values, text, compared *row.Vector
	members                []int32 // the place of each among the allowed values
}

// rule is one demand on a value.
type rule struct {
	code     string
	seesNull bool
	broken   func(s *subject, i int) (bool, error)
	// complaint follows the value in a message.
	complaint string
}

func (v *validation) compile(p *trans.Planner, source *valueSource) *fieldCheck {
	c := &fieldCheck{validation: v, column: p.Input().Column(v.Field), planner: p, hasErrorHop: p.HasErrorHop()}
	c.format = p.Formatter(c.column.Field)
	c.addNullAndTypeRules()
	c.addTextRule(v.MinLength >= 0, "KVD003", fmt.Sprintf("is shorter than %d characters", v.MinLength),
		func(s string) bool { return row.Length(s) < v.MinLength })
	c.addTextRule(v.MaxLength >= 0, "KVD002", fmt.Sprintf("is longer than %d characters", v.MaxLength),
		func(s string) bool { return len(s) > v.MaxLength && row.Length(s) > v.MaxLength })
	c.addValueRules(source)
	c.addTextRule(v.OnlyDigits && !c.column.Type.IsNumeric(), "KVD008", "has more than digits",
		func(s string) bool { return strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' }) })
	c.addTextRule(v.Start != "", "KVD009", "does not start with "+row.Quote(v.Start),
		func(s string) bool { return !strings.HasPrefix(s, v.Start) })
	c.addTextRule(v.End != "", "KVD010", "does not end with "+row.Quote(v.End),
		func(s string) bool { return !strings.HasSuffix(s, v.End) })
	c.addTextRule(v.NotStart != "", "KVD011", "starts with "+row.Quote(v.NotStart),
		func(s string) bool { return strings.HasPrefix(s, v.NotStart) })
	c.addTextRule(v.NotEnd != "", "KVD012", "ends with "+row.Quote(v.NotEnd),
		func(s string) bool { return strings.HasSuffix(s, v.NotEnd) })
	c.addPatternRule(v.Pattern, true, "KVD013", "does not match ")
	c.addPatternRule(v.NotPattern, false, "KVD014", "matches ")
	return c
}

func (c *fieldCheck) addNullAndTypeRules() {
	if rules := c.planner.Rules; !c.AllowNull {
		c.rules = append(c.rules, rule{"KVD001", true,
			func(s *subject, i int) (bool, error) { return rules.IsNull(s.values, i), nil }, "is not allowed"})
	}
	always := func(*subject, int) (bool, error) { return true, nil }
	if c.OnlyNull {
		c.rules = append(c.rules, rule{"KVD015", false, always, "is not null"})
	}
	if c.CheckType && c.Type != row.None && c.Type != c.column.Type {
		c.rules = append(c.rules, rule{"KVD004", true, always, fmt.Sprintf("is of type %s, not %s", c.column.Type, c.Type)})
	}
}

func (c *fieldCheck) addTextRule(wanted bool, code, complaint string, broken func(s string) bool) {
	if wanted {
		c.readsText = true
		c.rules = append(c.rules, rule{code, false,
			func(s *subject, i int) (bool, error) { return broken(s.text.Text(i)), nil }, complaint})
	}
}

func (c *fieldCheck) addPatternRule(pattern string, mustMatch bool, code, complaint string) {
	if pattern == "" {
		return
	}
	re, err := javaregex.Compile(pattern, 0)
	c.planner.Fail(trans.StartError(err))
	c.readsText = true
	c.rules = append(c.rules, rule{code, false, func(s *subject, i int) (bool, error) {
		matches, err := re.Matches(s.text.Text(i))
		return matches != mustMatch, err
	}, complaint + pattern})
}

// addValueRules adds the limits and the list of allowed values.
func (c *fieldCheck) addValueRules(source *valueSource) {
	p := c.planner
	given := row.NewField(c.Field, cmp.Or(c.Type, c.column.Type))
	given.Format = row.Format{Mask: c.Mask, Decimal: c.Decimal, Grouping: c.Grouping}
	listed := trans.Column{Field: given}
	if c.FromStep {
		listed = source.input.Column(c.StepField)
	}
	// The other side takes the field's type, but an Integer meets a Number as a Number.
	common := c.column.Field
	if common.Type == row.Integer && (given.Type == row.Number || listed.Type == row.Number) {
		common = common.As(row.Number)
	}
	common.Descending = false
	c.compared = p.As(c.column, common.Type)
	constant := func(text string) *row.Vector {
		value, err := p.Rules.Parse(given, text)
		if err == nil {
			value, err = p.Converter(given, common.Type).One(given.Type, value)
		}
		if err != nil {
			p.Fail(trans.StartError(fmt.Errorf("field %q: %w", c.Field, err)))
		}
		return row.Repeat(common.Type, value, 1)
	}
	compare := p.Rules.Comparer(common)
	addLimit := func(text string, sign int, code, complaint string) {
		if text != "" {
			limit := constant(text)
			c.rules = append(c.rules, rule{code, false,
				func(s *subject, i int) (bool, error) { return sign*compare(s.compared, i, limit, 0) > 0, nil }, complaint + text})
		}
	}
	addLimit(c.Min, -1, "KVD005", "is below the minimum of ")
	addLimit(c.Max, +1, "KVD006", "is above the maximum of ")
	if !c.FromStep && len(c.Allowed) == 0 {
		return
	}
	set := newValueSet(p.Rules, common)
	if c.FromStep {
		source.fills = append(source.fills, fill{set, p.As(listed, common.Type)})
	} else {
		for _, text := range c.Allowed {
			set.add(constant(text))
		}
	}
	c.rules = append(c.rules, rule{notListed, false,
		func(s *subject, i int) (bool, error) { return !set.has(s, i), nil }, "is not one of the allowed values"})
}

const notListed = "KVD007"

// run adds a fault for each rule that each row breaks.
func (c *fieldCheck) run(b row.Batch, bad *row.Faults) {
	s := &subject{values: c.column.In(b), compared: c.compared(b, bad)}
	if s.text = s.values; c.readsText && (c.column.Type != row.String || c.column.Trim != row.TrimNone) {
		s.text = c.format.Format(s.values)
	}
	nulls := pickNulls(c.planner.Rules, s.values)
	for n := range c.rules {
		r := &c.rules[n]
		for i := range b.Len {
			if nulls != nil && nulls[i] == 0 && !r.seesNull {
				continue
			}
			if broken, err := r.broken(s, i); broken || err != nil {
				fault := row.Fault{Row: i, Field: c.Field, Code: cmp.Or(c.Code, r.code), Err: cmp.Or[error](err, &breach{c, r, s.values, i})}
				*bad = append(*bad, fault)
			}
		}
	}
}

// breach is a value that breaks a rule. It is worded only if someone reads it, which an error hop often does not.
type breach struct {
	check  *fieldCheck
	rule   *rule
	values *row.Vector
	row    int
}

func (b *breach) Error() string {
	c := b.check
	if c.Description != "" && c.hasErrorHop {
		return c.Description
	}
	text, shown := "", "null"
	if !c.planner.Rules.IsNull(b.values, b.row) {
		text = string(c.format(nil, b.values, b.row))
		shown = row.Quote(text)
	}
	switch {
	case c.Description != "":
		return fmt.Sprintf("%s (%s %s)", c.Description, shown, b.rule.complaint)
	case b.rule.code == notListed && c.hasErrorHop:
		// This one text is Kettle's own, line breaks and all, because a recorded result holds it.
		return "\nDuring validation of field '" + c.Field + "' we found that value [" + text + "] is not in the list of allowed values.\n"
	default:
		return shown + " " + b.rule.complaint
	}
}
