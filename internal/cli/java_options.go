package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/cli/option"
	"github.com/gooseneck/gooseneck/internal/compiled"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// obeyJavaOptions honours or refuses the -D options that change Kettle's results without being named in a file.
// They hold for the process, so it comes before anything that reads the clock or a file.
func obeyJavaOptions(options *option.Values, getenv func(name string) string) error {
	if getenv("PENTAHO_DI_JAVA_OPTIONS")+getenv("OPT") == "" {
		return nil
	}
	global, err := options.Root(getenv, nil)
	if err != nil {
		return nil // the session reports it
	}
	given := map[string]string{}
	for _, variable := range global.Describe() {
		if variable.From == variables.JavaOption {
			given[variable.Name] = variable.Value
		}
	}
	if name := given["user.timezone"]; name != "" {
		zone, err := calendar.Zone(name)
		if err != nil {
			return fmt.Errorf("-Duser.timezone: %w", err)
		}
		time.Local = zone
	}
	set, err := charset.Lookup(given["file.encoding"])
	if err != nil {
		return fmt.Errorf("-Dfile.encoding: %w", err)
	}
	charset.SetDefault(set)
	language := strings.ToLower(given["user.language"])
	isEnglish := language == "" || strings.HasPrefix(language, "en")
	if options.Cluster.Temporal != "" && (!set.IsUTF8() || !isEnglish) {
		return errors.New("-Dfile.encoding and -Duser.language cannot reach the workers, whose defaults are UTF-8 and English")
	} else if isEnglish {
		return nil
	}
	if err := useLocale(strings.TrimSuffix(language+"_"+given["user.country"], "_")); err != nil {
		return fmt.Errorf("-Duser.language=%s: %w", language, err)
	}
	return nil
}

// useLocale takes the words of dates from a locale. Its numbers have to be those of English: which masks would take
// other symbols from it is decided step by step in Kettle, and a wrong guess would read 1.5 as 15.
func useLocale(name string) error {
	if symbols := compiled.Symbols(name); symbols.Decimal != "." || symbols.Grouping != "," {
		return errors.New("a language whose numbers are not written as 1,234.5 is not supported: " +
			"name the decimal symbol and date locale of each field that needs them, and drop the option")
	}
	return mask.SetDefaultLocale(name)
}
