package flow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/javaregex"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// SimpleEvaluation tests a variable, or a field of the first result row. Texts are compared with their case, a
// pattern must match whole, and a range includes its ends.
type SimpleEvaluation struct {
	Source   string `kettle:"valuetype" oneof:"field,variable" default:"field"`                  // what is tested
	Field    string `kettle:"fieldname,vars"`                                                    // the field
	Variable string `kettle:"variablename"`                                                      // the variable, as NAME or ${NAME}
	IsSet    bool   `kettle:"successwhenvarset"`                                                 // only test that the variable is set
	Type     string `kettle:"fieldtype" oneof:"string,number,datetime,boolean" default:"string"` // how values are read
	Mask     string `kettle:"mask,vars" default:"M/d/yy h:mm a"`                                 // date mask
	Value    string `kettle:"comparevalue,vars"`                                                 // value, pattern, or list with commas
	Min      string `kettle:"minvalue,vars"`                                                     // start of the range
	Max      string `kettle:"maxvalue,vars"`                                                     // end of the range

	TextTest    string `kettle:"successcondition" oneof:"equal,different,contains,notcontains,startswith,notstatwith,endswith,notendwith,regexp,inlist,notinlist" default:"equal"` // test of a string
	OrderTest   string `kettle:"successnumbercondition" oneof:"equal,different,smaller,smallequal,greater,greaterequal,between,inlist,notinlist" default:"equal"`                  // test of a number or date
	BooleanTest string `kettle:"successbooleancondition" oneof:"true,false" default:"true"`                                                                                        // the boolean that succeeds
}

func init() { job.Register[SimpleEvaluation]("SIMPLE_EVAL", "Simple evaluation") }

// Check implements [job.Checker].
func (s *SimpleEvaluation) Check(t *job.Turn) (err error) {
	if t.Checking() && s.Type == "string" && s.TextTest == "regexp" {
		_, err = javaregex.Compile(s.Value, 0)
	}
	return err
}

// Run implements [job.Entry].
func (s *SimpleEvaluation) Run(_ context.Context, t *job.Turn) (bool, error) {
	if s.Source == "field" {
		text, err := s.firstValue(t)
		if err != nil {
			return false, err
		}
		return s.test(text)
	}
	reference := s.Variable
	name, isReference := variables.FindReference(reference)
	if !isReference {
		name = strings.TrimSpace(reference)
		reference = "${" + name + "}"
	}
	if name == "" {
		return false, errors.New("no variable is named")
	}
	_, isSet := t.Vars.Get(name)
	if s.IsSet {
		return isSet, nil
	}
	if !isSet && s.Type == "string" && s.TextTest == "equal" && s.Value == "" {
		return true, nil
	}
	text, err := t.Vars.Expand(reference)
	if err != nil {
		return false, err
	}
	return s.test(text)
}

func (s *SimpleEvaluation) firstValue(t *job.Turn) (string, error) {
	for r, err := range t.Rows() {
		column := r.Fields.Index(s.Field)
		if err == nil && column < 0 {
			err = fmt.Errorf("the result rows have no field %q%s", s.Field, suggest.Hint(s.Field, r.Fields.Names()))
		}
		return r.Text(column), err // only the first row counts
	}
	return "", errors.New("there are no result rows to test")
}

func (s *SimpleEvaluation) test(text string) (bool, error) {
	switch s.Type {
	case "boolean":
		if text == "" {
			return false, errors.New("the value is empty, and so neither true nor false")
		}
		return row.IsTrue(text) == (s.BooleanTest == "true"), nil
	case "number":
		return s.testOrder(text, parseNumber)
	case "datetime":
		layout, err := mask.CompileDate(s.Mask, mask.DateOptions{Lenient: true})
		if err != nil {
			return false, err
		}
		return s.testOrder(text, func(text string) (float64, error) {
			millis, _, err := layout.Parse(text)
			if err != nil {
				return 0, fmt.Errorf("%s is not a date under mask %s", row.Quote(text), s.Mask)
			}
			return float64(millis), nil
		})
	}
	return s.testText(text)
}

func parseNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, fmt.Errorf("%s is not a number", row.Quote(text))
	}
	return x, nil
}

func (s *SimpleEvaluation) testText(text string) (bool, error) {
	var holds bool
	switch s.TextTest {
	case "equal", "different":
		holds = text == s.Value
	case "contains", "notcontains":
		holds = strings.Contains(text, s.Value)
	case "startswith", "notstatwith":
		holds = strings.HasPrefix(text, s.Value)
	case "endswith", "notendwith":
		holds = strings.HasSuffix(text, s.Value)
	case "inlist", "notinlist":
		holds = slices.ContainsFunc(s.list(), func(item string) bool { return strings.TrimSpace(item) == text })
	default:
		pattern, err := javaregex.Compile(s.Value, 0)
		if err != nil {
			return false, err
		}
		return pattern.Matches(text)
	}
	return holds != isNegative(s.TextTest), nil
}

func isNegative(test string) bool { return test == "different" || strings.HasPrefix(test, "not") }

func (s *SimpleEvaluation) list() []string {
	return strings.Split(strings.TrimRight(s.Value, ","), ",")
}

func (s *SimpleEvaluation) testOrder(text string, parse func(string) (float64, error)) (bool, error) {
	texts := []string{text, s.Value}
	switch s.OrderTest {
	case "between":
		texts = []string{text, s.Min, s.Max}
	case "inlist", "notinlist":
		texts = append(texts[:1], s.list()...)
	}
	values := make([]float64, len(texts))
	for n, text := range texts {
		var err error
		if values[n], err = parse(strings.TrimSpace(text)); err != nil {
			return false, err
		}
	}
	switch x, others := values[0], values[1:]; s.OrderTest {
	case "smaller":
		return x < others[0], nil
	case "smallequal":
		return x <= others[0], nil
	case "greater":
		return x > others[0], nil
	case "greaterequal":
		return x >= others[0], nil
	case "between":
		if others[0] >= others[1] {
			return false, fmt.Errorf("the range must start below its end, and is from %s to %s", s.Min, s.Max)
		}
		return others[0] <= x && x <= others[1], nil
	default:
		return slices.Contains(others, x) != isNegative(s.OrderTest), nil
	}
}
