package filelist

import (
	"fmt"

	"github.com/gooseneck/gooseneck/internal/javaregex"
)

// Filter chooses files by regular expressions that match a whole name. The zero value takes all.
type Filter struct{ include, exclude *javaregex.Regexp }

// NewFilter compiles the wildcards of the names to take and to leave out. An empty one does not apply.
func NewFilter(include, exclude string) (f Filter, err error) {
	if f.include, err = compileMask(include); err == nil {
		f.exclude, err = compileMask(exclude)
	}
	return f, err
}

// Takes reports whether a file is chosen. A wildcard applies if it matches any of the file's spellings.
func (f Filter) Takes(spellings ...string) (bool, error) {
	if f.include != nil {
		if found, err := matchesAny(f.include, spellings); !found || err != nil {
			return false, err
		}
	}
	if f.exclude == nil {
		return true, nil
	}
	found, err := matchesAny(f.exclude, spellings)
	return !found, err
}

func matchesAny(re *javaregex.Regexp, texts []string) (bool, error) {
	for _, text := range texts {
		if found, err := re.Matches(text); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// compileMask compiles a wildcard for the names of files, and gives nil for an empty one.
func compileMask(mask string) (*javaregex.Regexp, error) {
	if mask == "" {
		return nil, nil //nolint:nilnil // no mask
	}
	re, err := javaregex.Compile(mask, 0)
	if err != nil {
		return nil, fmt.Errorf(`the wildcard %s is not a regular expression, such as .*\.csv: %w`, mask, err)
	}
	return re, nil
}
