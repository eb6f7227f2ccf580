package replicate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/internal/suggest"
)

// Options say how a table is replicated. docs/replication.md has what each means.
type Options struct {
	TableNamePrefix, DestinationSchema, StatusConnection string
	KeyColumns, IncrementalCheckColumns                  []string

	AlterSchema, DropTable, TruncateTableData, ContinueOnError             bool
	AutoTruncateStrings, ConvertDateTimeToGMT, ReplaceInvalidDatesWithNull bool

	BatchSize, TransactionSize, CommandTimeout int

	// ReplicateInterval is 0, and its unit is empty, unless they are given.
	ReplicateInterval                     int
	ReplicateIntervalUnit                 string
	ReplicateStartValue, ReplicateEndDate string
	DeletionBehavior                      string

	BytesPerCharacter, LongTextSize, ColumnNameMaxSize                              int
	ColumnNameIncludeVowels, StoresUppercaseIdentifiers, StoresLowercaseIdentifiers bool
}

// The values of DeletionBehavior.
const hardDelete, softDelete, skipDelete = "hard", "soft", "skip"

// ParseOptions reads lists such as A=1,B='x', of which a later one beats an earlier.
func ParseOptions(lists ...string) (Options, error) {
	o := Options{
		AlterSchema: true, ContinueOnError: true, ColumnNameIncludeVowels: true, DeletionBehavior: hardDelete,
		BatchSize: 1000, TransactionSize: 50000, CommandTimeout: 300, BytesPerCharacter: 1, ColumnNameMaxSize: -1,
	}
	setters := o.setters()
	for _, list := range lists {
		if err := setAll(setters, list); err != nil {
			return o, err
		}
	}
	return o, nil
}

func (o *Options) setters() map[string]func(string) error {
	return map[string]func(string) error{
		"TableNamePrefix": text(&o.TableNamePrefix), "DestinationSchema": text(&o.DestinationSchema),
		"StatusConnection": text(&o.StatusConnection),
		"KeyColumns":       names(&o.KeyColumns), "IncrementalCheckColumns": names(&o.IncrementalCheckColumns),

		"AlterSchema": toggle(&o.AlterSchema), "DropTable": toggle(&o.DropTable), "TruncateTableData": toggle(&o.TruncateTableData),
		"ContinueOnError": toggle(&o.ContinueOnError), "AutoTruncateStrings": toggle(&o.AutoTruncateStrings),
		"ConvertDateTimeToGMT": toggle(&o.ConvertDateTimeToGMT), "ReplaceInvalidDatesWithNull": toggle(&o.ReplaceInvalidDatesWithNull),

		"BatchSize": number(&o.BatchSize, 1, 1e6), "TransactionSize": number(&o.TransactionSize, 1, 1e9),
		"CommandTimeout": number(&o.CommandTimeout, 0, 1e9),

		"ReplicateInterval":     number(&o.ReplicateInterval, 1, 1e6),
		"ReplicateIntervalUnit": oneOf(&o.ReplicateIntervalUnit, "s", "minute", "hour", "day", "week", "month", "year"),
		"ReplicateStartValue":   bound(&o.ReplicateStartValue, true), "ReplicateEndDate": bound(&o.ReplicateEndDate, false),
		"DeletionBehavior": oneOf(&o.DeletionBehavior, "delete", hardDelete, softDelete, skipDelete),

		"BytesPerCharacter": number(&o.BytesPerCharacter, 1, 16), "LongTextSize": number(&o.LongTextSize, 1, 1e9),
		"ColumnNameIncludeVowels":    toggle(&o.ColumnNameIncludeVowels),
		"StoresUppercaseIdentifiers": toggle(&o.StoresUppercaseIdentifiers),
		"StoresLowercaseIdentifiers": toggle(&o.StoresLowercaseIdentifiers),
		"ColumnNameMaxSize": func(value string) error {
			if o.ColumnNameMaxSize = -1; value == "-1" {
				return nil
			}
			return number(&o.ColumnNameMaxSize, 2, 1e6)(value)
		},
	}
}

// conflict finds options that cannot all be honoured.
func (o *Options) conflict() error {
	switch {
	case o.StoresUppercaseIdentifiers && o.StoresLowercaseIdentifiers:
		return errors.New("StoresUppercaseIdentifiers and StoresLowercaseIdentifiers contradict each other")
	case o.DropTable && o.TruncateTableData:
		return errors.New("DropTable and TruncateTableData contradict each other")
	case len(o.IncrementalCheckColumns) == 0 && (o.bounded() || o.asksForWindows()):
		return errors.New("ReplicateStartValue, ReplicateEndDate and ReplicateInterval need a column to go by: give IncrementalCheckColumns")
	}
	return nil
}

func (o *Options) bounded() bool { return o.ReplicateStartValue != "" || o.ReplicateEndDate != "" }

func (o *Options) asksForWindows() bool {
	return o.ReplicateInterval != 0 || o.ReplicateIntervalUnit != ""
}

func setAll(setters map[string]func(string) error, list string) error {
	list = strings.TrimSpace(list)
	if inner, braced := strings.CutPrefix(list, "{"); braced {
		list = strings.TrimSuffix(inner, "}")
	}
	known := slices.Sorted(maps.Keys(setters))
	find := func(name string) int {
		return slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, strings.TrimSpace(name)) })
	}
	items, err := splitList(list)
	for err == nil && len(items) > 0 {
		name, value, hasValue := strings.Cut(items[0], "=")
		n := find(name)
		if n < 0 {
			name = strings.TrimSpace(name)
			return fmt.Errorf("there is no option %q%s", name, suggest.Hint(name, known))
		}
		value = strings.TrimSpace(value)
		// A list of columns needs no quotes.
		for items = items[1:]; strings.HasSuffix(known[n], "Columns") && len(items) > 0 && !strings.Contains(items[0], "=") && find(items[0]) < 0; {
			value, items = unquote(value)+","+items[0], items[1:]
		}
		if !hasValue {
			value = bare
		}
		if err = setters[known[n]](unquote(value)); err != nil {
			err = fmt.Errorf("option %s: %w", known[n], err)
		}
	}
	return err
}

// bare is the value of an option that is only named.
const bare = "\x00"

var errNoValue = errors.New("it needs a value")

// splitList cuts a list at the commas that are outside quotes, and leaves out empty items.
func splitList(list string) (items []string, err error) {
	for start, i := 0, 0; i <= len(list); i++ {
		switch {
		case i == len(list) || list[i] == ',':
			if item := strings.TrimSpace(list[start:i]); item != "" {
				items = append(items, item)
			}
			start = i + 1
		case closing(list[i]) != 0 && (i == 0 || strings.IndexByte("=, \t\r\n", list[i-1]) >= 0):
			length, closed := quotedLength(list[i:])
			if i += length - 1; !closed {
				return nil, errors.New("a quote in the options is not closed")
			}
		}
	}
	return items, nil
}

func text(into *string) func(string) error {
	return func(value string) error {
		if *into = value; value == bare {
			return errNoValue
		}
		return nil
	}
}

func names(into *[]string) func(string) error {
	return func(value string) (err error) {
		if value == bare {
			return errNoValue
		}
		*into, err = splitList(value)
		for n, name := range *into {
			(*into)[n] = unquote(name)
		}
		return err
	}
}

func toggle(into *bool) func(string) error {
	return func(value string) error {
		on, known := truth(value)
		if *into = on || value == bare; !known && value != bare {
			return fmt.Errorf("%q is neither true nor false", value)
		}
		return nil
	}
}

// truth also knows PostgreSQL's words.
func truth(text string) (value, known bool) {
	switch strings.ToLower(text) {
	case "t", "on":
		return true, true
	case "f", "off":
		return false, true
	}
	return settings.YesOrNo(text)
}

func number(into *int, least, most int) func(string) error {
	return func(value string) (err error) {
		if *into, err = strconv.Atoi(value); err != nil || *into < least || *into > most {
			return fmt.Errorf("%q is not a whole number from %d to %d", strings.Trim(value, bare), least, most)
		}
		return nil
	}
}

// oneOf takes a choice in any case, with or without a suffix.
func oneOf(into *string, suffix string, choices ...string) func(string) error {
	return func(value string) error {
		if *into = strings.TrimRight(strings.TrimSuffix(strings.ToLower(value), suffix), " _"); !slices.Contains(choices, *into) {
			return fmt.Errorf("%q is none of %s", strings.Trim(value, bare), strings.Join(choices, ", "))
		}
		return nil
	}
}

func bound(into *string, mayBeInteger bool) func(string) error {
	return func(value string) error {
		*into = value
		if _, _, isDate := parseMoment(value); isDate || value == "" || mayBeInteger && isInteger(value) {
			return nil
		}
		return fmt.Errorf("%q is not a date such as %s or '%s'", strings.Trim(value, bare), time.DateOnly, time.DateTime)
	}
}

func isInteger(text string) bool {
	_, err := strconv.ParseInt(text, 10, 64)
	return err == nil
}
