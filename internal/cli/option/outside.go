package option

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Outside is the options under "Settings from outside the file".
type Outside struct {
	// Variables are those of -varfile and -var. Each hides those before it.
	Variables  []variables.Given
	Properties string
	Modules    []string
	// Place is, in [Values.Own], where the configuration names the entry.
	Place string
}

func (v *Values) outsideGroup() Group {
	return Group{Title: "Settings from outside the file", Options: []Option{
		{Name: "config", Value: "FILE", Own: true, cluster: stays, Usage: "a run configuration in YAML, with options for the run and for job entries"},
		{Name: "var", Value: assignment, Own: true, PerEntry: true, otherKeys: []string{"variables", "vars"}, times: merged, role: variable, cluster: travels, into: v.addVariable, Usage: "set a variable; give it once for each"},
		{Name: "varfile", Value: "FILE", Own: true, PerEntry: true, times: merged, role: fileOfVariables, path: always, cluster: travels, into: v.addVariables, Usage: "set the variables of a properties, JSON or XML file"},
		{Name: "paramfile", Value: "FILE", Own: true, PerEntry: true, times: merged, role: fileOfVariables, path: always, cluster: travels, into: v.addParameters, Usage: "set the named parameters of such a file"},
		{Name: "properties", Value: "FILE", Own: true, role: fileOfVariables, path: always, lasting: true, cluster: stays, into: v.setProperties, Usage: "read this file in place of kettle.properties"},
		{Name: "modules", Value: "FILE;FILE", Own: true, times: merged, cluster: travels, into: v.addModules, Usage: "files of JavaScript whose functions every script may call"},
	}}
}

// Root gives the scope in which a run with these values starts.
func (v *Values) Root(getenv func(name string) string, onSecret func(value string)) (*variables.Scope, error) {
	return variables.Root(variables.Options{
		Getenv: getenv, OnSecret: onSecret, Properties: v.Outside.Properties, Given: v.Outside.Variables,
	})
}

func (v *Values) addVariable(text string) error {
	given, err := assigned("var", text, v.reading.origin("-var"))
	v.Outside.Variables = append(v.Outside.Variables, given)
	return err
}

func (v *Values) addVariables(file string) error {
	given, err := v.reading.readValues(file)
	v.Outside.Variables = append(v.Outside.Variables, given...)
	return err
}

func (v *Values) addParameters(file string) error {
	given, err := v.reading.readValues(file)
	v.Params = append(given, v.Params...)
	return err
}

func (v *Values) setProperties(file string) error {
	v.Outside.Properties = file
	info, err := os.Stat(file)
	if err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder", file)
	} else if kind := strings.ToLower(filepath.Ext(file)); kind == ".json" || kind == ".xml" {
		return fmt.Errorf("%s is no properties file: give JSON and XML to -varfile", file)
	}
	return err
}

func (v *Values) addModules(list string) error {
	for name := range strings.SplitSeq(list, ";") {
		if name = strings.TrimSpace(name); name != "" {
			v.Outside.Modules = append(v.Outside.Modules, v.reading.Path(name))
		}
	}
	return nil
}
