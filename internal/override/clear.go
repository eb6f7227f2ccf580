package override

import "strings"

// Every is the target that stands for all the steps that have filters of their own.
const Every = "*"

// clearFilters drops a step's own filters.
type clearFilters struct{ onlyReaders bool }

// ClearFilters gives the override that drops the filters of a step, or those of [Every] reader of text files.
func ClearFilters(step string) *Override {
	return &Override{Target: step, change: clearFilters{step == Every}}
}

func (c clearFilters) apply(p *part) error {
	if p.Name == "step" {
		d, err := declare(p)
		switch {
		case err != nil:
		case d.has("filters/filter/filter_string"):
			p.Remove("filters", "filter")
			return nil
		case strings.EqualFold(p.Value("type"), "FilterRows") && !c.onlyReaders:
			p.Set("", "compare")
			p.Set("TRUE", "compare", "condition", "function")
			return nil
		}
	}
	if c.onlyReaders {
		return nil
	}
	return misfitf("has no filters of its own")
}
