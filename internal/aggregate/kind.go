package aggregate

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/suggest"
)

// Kind is a way to make one value of those of a group. Unless it says otherwise, it passes over nulls.
type Kind uint8

// The kinds, numbered as in Kettle's Group by.
const (
	None Kind = iota
	Sum
	Average
	Median
	Percentile // interpolated at position p(n+1)
	Min
	Max
	CountValues
	ConcatComma
	First
	Last
	FirstOrNull
	LastOrNull
	CumulativeSum // null for a whole group: see [Cumulative]
	CumulativeAverage
	Deviation // of a population
	Concat
	CountDistinct
	CountRows
	SampleDeviation
	NearestRank
	// AveragedRank is the nearest rank, or the mean of two that are equally near. No file names it.
	AveragedRank
)

// spellings has the code of each kind in Kettle's files, and its title in Kettle's editor, which Kettle reads too.
var spellings = [...]struct{ code, title string }{
	None:              {"-", "-"},
	Sum:               {"SUM", "Sum"},
	Average:           {"AVERAGE", "Average (Mean)"},
	Median:            {"MEDIAN", "Median"},
	Percentile:        {"PERCENTILE", "Percentile (linear interpolation)"},
	Min:               {"MIN", "Minimum"},
	Max:               {"MAX", "Maximum"},
	CountValues:       {"COUNT_ALL", "Number of Values (N)"},
	ConcatComma:       {"CONCAT_COMMA", "Concatenate strings separated by ,"},
	First:             {"FIRST", "First non-null value"},
	Last:              {"LAST", "Last non-null value"},
	FirstOrNull:       {"FIRST_INCL_NULL", "First value"},
	LastOrNull:        {"LAST_INCL_NULL", "Last value"},
	CumulativeSum:     {"CUM_SUM", "Cumulative sum (all rows option only!)"},
	CumulativeAverage: {"CUM_AVG", "Cumulative average (all rows option only!)"},
	Deviation:         {"STD_DEV", "Standard deviation (population)"},
	Concat:            {"CONCAT_STRING", "Concatenate strings separated by"},
	CountDistinct:     {"COUNT_DISTINCT", "Number of Distinct Values (N)"},
	CountRows:         {"COUNT_ANY", "Number of rows (without field argument)"},
	SampleDeviation:   {"STD_DEV_SAMPLE", "Standard deviation (sample)"},
	NearestRank:       {"PERCENTILE_NEAREST_RANK", "Percentile (nearest-rank method)"},
}

// UnmarshalText reads a kind as Kettle's files spell it, or by the number that is injected into Memory group by.
func (k *Kind) UnmarshalText(text []byte) error {
	name := strings.TrimSpace(string(text))
	if n, err := strconv.ParseUint(name, 10, 8); err == nil && n <= uint64(CountRows-2) {
		if *k = Kind(n); *k >= CumulativeSum {
			*k += 2 // that step lacks the two cumulative kinds
		}
		return nil
	}
	var codes []string
	for kind, s := range spellings {
		if strings.EqualFold(name, s.code) || strings.EqualFold(name, s.title) {
			*k = Kind(kind)
			return nil
		}
		codes = append(codes, s.code)
	}
	return fmt.Errorf("%q is not an aggregate%s", name, suggest.Hint(name, codes))
}

// Counts reports whether the result is a number of values or rows.
func (k Kind) Counts() bool { return k == CountValues || k == CountDistinct || k == CountRows }

// Picks reports whether the result is one of the values.
func (k Kind) Picks() bool { return k == Min || k == Max || First <= k && k <= LastOrNull }

// Adds reports whether the result is a sum or an average.
func (k Kind) Adds() bool { return k == Sum || k == Average || k.Cumulates() }

// Cumulates reports whether each row has a result of its own.
func (k Kind) Cumulates() bool { return k == CumulativeSum || k == CumulativeAverage }

// Concatenates reports whether the result is the values as text, one after another.
func (k Kind) Concatenates() bool { return k == Concat || k == ConcatComma }
