package database

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// options are JDBC options by their names in lower case. A dialect takes those that it honours or knows to be inert,
// and whatever is left is refused.
type options map[string]option

type option struct{ name, value string }

func (o options) set(name, value string) { o[strings.ToLower(name)] = option{name, value} }

// take gives the value of the first of the names that is set.
func (o options) take(names ...string) (value string) {
	for _, name := range slices.Backward(names) {
		if found, ok := o[strings.ToLower(name)]; ok {
			value = found.value
			delete(o, strings.ToLower(name))
		}
	}
	return value
}

// choice takes an option only if it has one of the given values, and gives that.
func (o options) choice(name string, values ...string) string {
	for _, value := range values {
		if strings.EqualFold(strings.TrimSpace(o[strings.ToLower(name)].value), value) {
			o.take(name)
			return value
		}
	}
	return ""
}

// flag takes an option that is true or false, and gives "true", "false" or, if it is not set, "".
func (o options) flag(name string) string {
	switch o.choice(name, "true", "yes", "1", "false", "no", "0") {
	case "true", "yes", "1":
		return "true"
	case "":
		return ""
	}
	return "false"
}

// duration takes an option that is a whole number of units.
func (o options) duration(name string, unit time.Duration) time.Duration {
	n, err := strconv.Atoi(strings.TrimSpace(o[strings.ToLower(name)].value))
	if err != nil {
		return 0
	}
	o.take(name)
	return time.Duration(n) * unit
}

// inert takes options that only tune a Java driver.
func (o options) inert(names string) { o.take(strings.Fields(names)...) }

func (o options) refusal() error {
	if len(o) == 0 {
		return nil
	}
	key := slices.Min(slices.Collect(maps.Keys(o)))
	if variables.IsSecret(key) || strings.Contains(key, "password") {
		return run.Unsupportedf("the option %s is not supported", o[key].name)
	}
	return run.Unsupportedf("the option %s=%s is not supported", o[key].name, o[key].value)
}
