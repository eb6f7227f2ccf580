package option

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/internal/yamlfile"
)

// ConfigFolderVariable is the variable that every run configuration sets to its own folder.
const ConfigFolderVariable = "Internal.Config.Directory"

// config is a run configuration. The zero value gives nothing.
type config struct {
	run       *layer
	entries   []entryConfig
	arguments []string
}

type entryConfig struct {
	name, place string
	layer       *layer
}

// configReader turns the keys of a configuration into settings.
type configReader struct {
	*parser
	name, folder string
}

func (p *parser) parseConfig(name string, data []byte) (c config, err error) {
	r := configReader{parser: p, name: name}
	if r.folder, err = filepath.Abs(filepath.Dir(name)); err != nil {
		return c, err
	}
	pairs, err := parseYAML(name, data)
	if err != nil {
		return c, err
	}
	c.run = r.newLayer()
	c.run.settings = []setting{{option: r.option("var"), text: ConfigFolderVariable + "=" + r.folder}}
	for _, item := range pairs {
		switch strings.ToLower(item.Key.Text) {
		case "entries":
			c.entries, err = r.entries(item)
		case "arguments":
			err = eachText(item.Value, "", func(text string, _ *yamlfile.Value) error {
				c.arguments = append(c.arguments, text)
				return nil
			})
		default:
			err = r.add(c.run, item, false)
		}
		if err != nil {
			return c, err
		}
	}
	return c, nil
}

func (r *configReader) newLayer() *layer {
	return &layer{parser: r.parser, file: r.name, folder: r.folder}
}

func (r *configReader) entries(all yamlfile.Pair) ([]entryConfig, error) {
	if r.program != Kitchen {
		return nil, all.Key.Errorf("entries belong to a job, which kitchen runs")
	}
	named, err := all.Value.Pairs()
	if err != nil {
		return nil, err
	}
	entries := make([]entryConfig, len(named))
	for n, entry := range named {
		entries[n] = entryConfig{entry.Key.Text, entry.Key.Place(), r.newLayer()}
		options, err := entry.Value.Pairs()
		for _, item := range options {
			err = cmp.Or(err, r.add(entries[n].layer, item, true))
		}
		if err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// option gives the program's option that a key stands for, or nil.
func (r *configReader) option(key string) *Option {
	for _, o := range r.own {
		if (word{name: key}).names(o) || slices.Contains(o.otherKeys, strings.ToLower(key)) {
			return o
		}
	}
	return nil
}

// add puts the settings of one key into a layer.
func (r *configReader) add(l *layer, item yamlfile.Pair, forEntry bool) error {
	key, value := item.Key.Text, item.Value
	o := r.option(key)
	switch {
	case o == nil:
		return r.unknown(item.Key)
	case o.Refused:
		return item.Key.Errorf("%s is not supported: %s", key, o.Usage)
	case o.Name == "config":
		return item.Key.Errorf("a configuration cannot name another")
	case forEntry && !o.PerEntry:
		return item.Key.Errorf("%s is for the whole run, and cannot be given to one entry", key)
	case !value.IsSingle() && o.times == once:
		return item.Key.Errorf("%s takes one value", key)
	case value.Kind == yamlfile.Null && (o.times != once || o.role == expandedByRun):
		return nil
	case value.Kind == yamlfile.Null:
		return item.Key.Errorf("%s has no value", key)
	}
	return eachText(value, "", func(text string, at *yamlfile.Value) error {
		if o.Bare != "" && at.Kind == yamlfile.Flag {
			if yes, _ := settings.YesOrNo(text); !yes {
				return nil
			}
			text = o.Bare
		}
		l.settings = append(l.settings, setting{option: o, text: text, place: at.Place() + ": " + key})
		return nil
	})
}

func (r *configReader) unknown(key *yamlfile.Value) error {
	if n := slices.IndexFunc(r.foreign, word{name: key.Text}.names); n >= 0 {
		return key.Errorf("%s is an option of %s, not of %s", key.Text, r.foreign[n].Only[0], r.program)
	}
	names := []string{"entries", "arguments", "parameters", "variables"}
	for _, o := range r.own {
		names = append(names, o.Name)
	}
	return key.Errorf("there is no option %q%s", key.Text, suggest.Hint(key.Text, names))
}

// maxYAMLValues is the most values of a configuration or a file of datasets.
const maxYAMLValues = 200_000

// parseYAML gives the keys at the top of a file.
func parseYAML(name string, data []byte) ([]yamlfile.Pair, error) {
	top, err := yamlfile.Parse(name, data, maxYAMLValues)
	if err != nil {
		return nil, err
	}
	return top.Pairs()
}

// eachText calls use for a value, for every item of a list, and for every key of a mapping as KEY=VALUE. The keys of
// mappings within mappings are joined with dots.
func eachText(v *yamlfile.Value, key string, use func(text string, at *yamlfile.Value) error) (err error) {
	switch {
	case v.IsSingle() && key == "":
		return use(v.Text, v)
	case v.IsSingle():
		return use(key+"="+v.Text, v)
	case v.Kind == yamlfile.List:
		for n := 0; n < len(v.Items) && err == nil; n++ {
			err = eachText(v.Items[n], key, use)
		}
		return err
	case key != "":
		key += "."
	}
	pairs, err := v.Pairs()
	for n := 0; n < len(pairs) && err == nil; n++ {
		err = eachText(pairs[n].Value, key+pairs[n].Key.Text, use)
	}
	return err
}
