package option

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// setter is a flag's value that only knows how to store a text.
type setter func(text string) error

func (s setter) Set(text string) error { return s(text) }
func (setter) String() string          { return "" }

func text(into *string) setter {
	return func(text string) error {
		*into = text
		return nil
	}
}

// required is for an option whose empty value, as from an unset shell variable, must not count as leaving it out.
func required(into *string) setter {
	return func(text string) error {
		if *into = text; text == "" {
			return errors.New("the value is empty")
		}
		return nil
	}
}

func toggle(into *bool) setter {
	return func(text string) error {
		*into, _ = settings.YesOrNo(text)
		return nil
	}
}

func parameter(into *params.Values) setter {
	return func(text string) error {
		given, err := assigned("param", text, variables.Param)
		*into = append(*into, given)
		return err
	}
}

// assigned reads the NAME=VALUE of an option. Its error never shows the text, which may hold a password.
func assigned(option, text string, from variables.Origin) (given variables.Given, err error) {
	name, value, found := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); name == "" || !found {
		err = fmt.Errorf("it needs a name and a value: write -%s:NAME=value", option)
	}
	return variables.Given{Name: name, Value: value, From: from}, err
}

func mapping(into *[]string) setter {
	return func(text string) error {
		*into = append(*into, text)
		_, err := files.ParsePathMap(text)
		return err
	}
}

func logFormat(into *runlog.Format) setter {
	return func(text string) error {
		var name string
		err := oneOf(&name, "text", "json")(text)
		if *into = runlog.Text; name == "json" {
			*into = runlog.JSON
		}
		return err
	}
}

// size reads a number of bytes as Java's -Xmx does, where K, KB and KiB all mean 1024. It wants the unit, because
// a bare 512 is far more likely to mean megabytes than bytes.
func size(into *int64) setter {
	return func(text string) error {
		upper := strings.ToUpper(strings.TrimSpace(text))
		number := strings.TrimRight(upper, "KMGTIB ")
		unit := strings.TrimSpace(upper[len(number):])
		n, err := strconv.ParseFloat(number, 64)
		for power, prefix := range []string{"K", "M", "G", "T"} {
			bytes := math.Ldexp(n, 10*(power+1))
			if err == nil && bytes >= 1 && bytes < 1<<60 && (unit == prefix || unit == prefix+"B" || unit == prefix+"IB") {
				*into = int64(bytes)
				return nil
			}
		}
		return fmt.Errorf("%q is not a size such as 512M or 4G", text)
	}
}

const maxCount = 1_000_000

func count(into *int) setter { return between(into, 1, maxCount) }

func countOrZero(into *int) setter { return between(into, 0, maxCount) }

func between(into *int, least, most int) setter {
	return func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
		}
		*into = n
		return nil
	}
}

// oneOf takes one of two or more words, in any case.
func oneOf[T ~string](into *T, words ...T) setter {
	return func(text string) error {
		if *into = T(strings.ToLower(text)); slices.Contains(words, *into) {
			return nil
		}
		if len(words) == 2 {
			return fmt.Errorf("%q is neither %s nor %s", text, words[0], words[1])
		}
		list := string(words[0])
		for _, word := range words[1 : len(words)-1] {
			list += ", " + string(word)
		}
		return fmt.Errorf("%q is not %s or %s", text, list, words[len(words)-1])
	}
}

// timeSpan takes a number alone for seconds.
func timeSpan(into *time.Duration) setter {
	return func(text string) error {
		d, err := time.ParseDuration(strings.ToLower(text))
		if err != nil {
			d, err = time.ParseDuration(text + "s")
		}
		if err != nil || d <= 0 {
			return fmt.Errorf("%q is not a length of time such as 500ms, 90s or 1h30m", text)
		}
		*into = d
		return nil
	}
}
