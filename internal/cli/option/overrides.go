package option

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/override"
	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/internal/yamlfile"
)

// Overrides is the options under "Changing sources and targets".
type Overrides struct {
	given    []*override.Override
	datasets map[string][]*override.Override
	chosen   string
	// The ranks of -datasets and of -dataset.
	fileRank, choiceRank int
}

// typedRank is the rank of the overrides on a command line. Those of a configuration have 0.
const typedRank = math.MaxInt32

func (v *Values) overridesGroup() Group {
	add := func(parse func(text string) (*override.Override, error)) setter {
		return func(text string) error {
			o, err := parse(text)
			if err == nil {
				o.Place, o.Rank = v.reading.place, v.reading.rank()
				v.Overrides.given = append(v.Overrides.given, o)
			}
			return err
		}
	}
	set := func(text string) (*override.Override, error) { return override.ParseSet(text, v.reading) }
	filter := func(text string) (*override.Override, error) { return override.ParseFilter(text, v.reading) }
	clearFilters := func(step string) (*override.Override, error) {
		return override.ClearFilters(step), required(&step)(step)
	}
	return Group{Title: "Changing sources and targets", conflict: (*Values).datasetConflict, Options: []Option{
		{Name: "set", Value: "NAME.SETTING=VALUE", Own: true, PerEntry: true, otherKeys: []string{"overrides"}, times: merged, role: expandedByRun, cluster: travels, into: add(set),
			Usage: "change a step's file, table, schema, query, connection or other setting, or a connection's host, port, database, user or password"},
		{Name: "datasets", Value: "FILE", Own: true, path: always, cluster: travels, into: v.readDatasets, Usage: "named sets of such changes, in YAML or JSON"},
		{Name: "dataset", Value: "NAME", Own: true, cluster: travels, into: v.chooseDataset, Usage: "the set to use, unless the file has only one"},
		{Name: "filter", Value: "STEP=EXPR", Own: true, PerEntry: true, times: merged, role: expandedByRun, cluster: travels, into: add(filter),
			Usage: "keep the rows that meet a condition, or that of @FILE, after a source or before a target"},
		{Name: "clearfilters", Value: "STEP", Bare: override.Every, Own: true, PerEntry: true, times: merged, cluster: travels, into: add(clearFilters),
			Usage: "drop the own filters of a step, or of every Text file input"},
		{Name: "sample", Value: "STEP=ROWS", Own: true, PerEntry: true, times: merged, cluster: travels, into: add(override.ParseSample),
			Usage: "keep the first N rows, a range FIRST..LAST, or every:N"},
	}}
}

// All gives the overrides of the chosen dataset, and then the others.
func (o *Overrides) All() []*override.Override {
	for name, set := range o.datasets {
		if name == o.chosen || o.chosen == "" {
			for _, change := range set {
				change.Rank = max(o.fileRank, o.choiceRank)
			}
			return slices.Concat(set, o.given)
		}
	}
	return o.given
}

func (v *Values) chooseDataset(name string) error {
	v.Overrides.choiceRank = v.reading.rank()
	return required(&v.Overrides.chosen)(name)
}

func (v *Values) readDatasets(name string) error {
	data, err := v.reading.readFile(name)
	if err != nil {
		return err
	}
	source := &layer{parser: v.reading.parser}
	if source.folder, err = filepath.Abs(filepath.Dir(name)); err != nil {
		return err
	}
	sets, err := parseYAML(name, data)
	if err != nil {
		return err
	} else if len(sets) == 0 {
		return fmt.Errorf("%s holds no set", name)
	}
	v.Overrides.datasets, v.Overrides.fileRank = map[string][]*override.Override{}, v.reading.rank()
	for _, set := range sets {
		var changes []*override.Override
		if set.Value.Kind != yamlfile.Null {
			err = cmp.Or(err, eachText(set.Value, "", func(text string, at *yamlfile.Value) error {
				o, err := override.ParseSet(text, source)
				if err != nil {
					return at.Errorf("in the set %q: %w", set.Key.Text, err)
				}
				o.Place, changes = at.Place(), append(changes, o)
				return nil
			}))
		}
		v.Overrides.datasets[set.Key.Text] = changes
	}
	return err
}

func (v *Values) datasetConflict() error {
	o := &v.Overrides
	names := slices.Sorted(maps.Keys(o.datasets))
	switch {
	case o.chosen != "" && names == nil:
		return errors.New("-dataset belongs to -datasets=FILE")
	case o.chosen == "" && len(names) > 1:
		return fmt.Errorf("-datasets: choose one of %s with -dataset=NAME", strings.Join(names, ", "))
	case o.chosen != "" && !slices.Contains(names, o.chosen):
		return fmt.Errorf("-dataset: there is no set %q%s; the sets are %s", o.chosen, suggest.Hint(o.chosen, names), strings.Join(names, ", "))
	}
	return nil
}

func (l *layer) rank() int {
	if l.file == "" {
		return typedRank
	}
	return 0
}

// Text implements [override.Files].
func (l *layer) Text(name string) (string, error) { return l.readText(l.Path(name)) }
