package javascript

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/dop251/goja"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/internal/javascript/e4x"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// missingNames are the globals of Kettle and Rhino that are not supported, and what to call them.
var missingNames = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"fireToDB": "the function fireToDB outside a step's own tabs", "JavaAdapter": "JavaAdapter",
		"JavaImporter": "JavaImporter", "importPackage": "importPackage", "importClass": "importClass",
	}
})

var predefined = sync.OnceValue(func() names {
	all := names{}
	for _, name := range slices.Concat(goja.New().GlobalObject().GetOwnPropertyNames(), packageRoots(), stepGlobals(), e4x.Globals(),
		slices.Collect(maps.Keys(builtin.Functions())), []string{"str2RegExp", "LoadScriptFile", "LoadScriptFromTab"}) {
		all[name] = true
	}
	return all
})

// isPredefined reports whether a name has a value before a step's script has run.
func isPredefined(name string) bool { return predefined()[name] || isConstant(name) }

func (m *Machine) defineFunctions() {
	global := m.GlobalObject()
	for name, function := range builtin.Functions() {
		m.defineFunction(global, name, func(call goja.FunctionCall) goja.Value {
			return m.callBuiltIn(name, function, call.Arguments)
		})
	}
	m.defineFunction(global, "str2RegExp", func(call goja.FunctionCall) goja.Value {
		groups, err := m.kettle.Groups(m.simple(call.Argument(0)), m.simple(call.Argument(1)))
		if m.throw(err); groups == nil {
			return goja.Null()
		}
		items := make([]any, len(groups))
		for n, group := range groups {
			items[n] = m.fromSimple(group)
		}
		return m.NewArray(items...)
	})
	m.defineFunction(global, "LoadScriptFile", m.loading(m.readScript))
	m.defineFunction(global, "LoadScriptFromTab", m.loading(func(name string) (string, error) {
		if source := m.Get(name); source != nil {
			return source.String(), nil
		}
		return "", fmt.Errorf("no tab is named %q", name)
	}))
}

func (m *Machine) callBuiltIn(name string, function *builtin.Function, given []goja.Value) goja.Value {
	args := make([]builtin.Value, len(given))
	for n, arg := range given {
		args[n] = m.simpleOrDate(arg, function.TakesDates)
		args[n].Aux = int32(n)
	}
	result, err := function.Call(m.kettle, args)
	if err != nil {
		m.throw(fmt.Errorf("%s: %w", name, err))
	}
	if result.Kind == builtin.Object {
		return given[result.Aux]
	}
	return m.fromSimple(result)
}

func (m *Machine) readScript(name string) (string, error) {
	path, err := m.kettle.Env.Files.Resolve(name)
	if err != nil {
		return "", err
	}
	return readSource(path)
}

func readSource(path files.Path) (string, error) {
	data, err := path.ReadAll(maxSize)
	if err != nil {
		return "", err
	}
	return charset.Charset{}.Decode(data)
}

type loaded struct {
	once   sync.Once
	script *Script
	err    error
}

// Cached is [Compile], once for each run and source.
func Cached(env *run.Env, name, source string, host Host) (*Script, error) {
	l := run.Shared[loaded](env, name+"\x00"+source)
	l.once.Do(func() { l.script, l.err = Compile(name, source, host) })
	return l.script, l.err
}

// loading gives a function that runs the scripts that its arguments name.
func (m *Machine) loading(read func(name string) (string, error)) native {
	return func(call goja.FunctionCall) goja.Value {
		for _, name := range call.Arguments {
			source, err := read(name.String())
			m.throw(err)
			s, err := Cached(m.kettle.Env, name.String(), source, nil)
			m.throw(err)
			m.prepareFor(s)
			passOn(m.RunProgram(s.program))
		}
		return goja.Undefined()
	}
}
