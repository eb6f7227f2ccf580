package javascript

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// missingNames are the globals of Kettle and Rhino that are not supported, and what to call them.
var missingNames = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"fireToDB": "the function fireToDB", "sendMail": "the function sendMail", "JavaAdapter": "JavaAdapter",
		"JavaImporter": "JavaImporter", "importPackage": "importPackage", "importClass": "importClass",
		"XML": "XML (E4X)", "XMLList": "XMLList (E4X)", "Namespace": "Namespace (E4X)", "QName": "QName (E4X)",
	}
})

var predefined = sync.OnceValue(func() names {
	all := names{}
	for _, name := range slices.Concat(goja.New().GlobalObject().GetOwnPropertyNames(), packageRoots(), stepGlobals(),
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
			if _, err := m.RunProgram(s.program); err != nil {
				panic(err) // goja passes it on as it was thrown
			}
		}
		return goja.Undefined()
	}
}

func (m *Machine) defineRhino() {
	global, text, number := m.GlobalObject(), m.prototypeOf("String"), m.prototypeOf("Number")
	m.defineFunction(global, valuesOf, m.values)
	m.defineFunction(global, unwrap, func(call goja.FunctionCall) goja.Value { return m.unwrapped(call.Argument(0)) })
	m.defineFunction(global, equalTo, m.comparing(goja.Value.Equals))
	m.defineFunction(global, sameAs, m.comparing(goja.Value.StrictEquals))
	m.defineFunction(global, digitsOf, func(call goja.FunctionCall) goja.Value {
		if digits, ok := m.digitsOf(call.Argument(0)); ok {
			return m.ToValue(digits.String())
		}
		return call.Argument(0)
	})
	for name, ignoreCase := range map[string]bool{"equals": false, "equalsIgnoreCase": true} {
		m.defineFunction(text, name, func(call goja.FunctionCall) goja.Value {
			return m.ToValue(m.kettle.Equals(m.simple(call.This), m.simple(call.Argument(0)), ignoreCase))
		})
	}
	// The numbers that Java gives are JavaScript's here, and keep the methods that scripts unbox them with.
	for _, name := range []string{"intValue", "longValue", "doubleValue", "floatValue"} {
		whole := name == "intValue" || name == "longValue"
		m.defineFunction(number, name, func(call goja.FunctionCall) goja.Value {
			if _, long := m.digitsOf(call.This); long {
				return call.This
			} else if whole {
				return m.ToValue(call.This.ToInteger())
			}
			return call.This.ToNumber()
		})
	}
	m.writeDatesAsRhino()
}

// values gives what "for each" runs over.
func (m *Machine) values(call goja.FunctionCall) goja.Value {
	source := call.Argument(0)
	if goja.IsNull(source) || goja.IsUndefined(source) {
		return m.NewArray()
	}
	object := source.ToObject(m.Runtime)
	if java, ok := javaOf(object); ok {
		array, err := m.java.Call(java, "toArray")
		m.throw(err)
		return m.fromJava(array)
	}
	var items []any
	for _, key := range object.Keys() {
		items = append(items, object.Get(key))
	}
	return m.NewArray(items...)
}

func (m *Machine) comparing(equal func(a, b goja.Value) bool) native {
	return func(call goja.FunctionCall) goja.Value {
		a, b := call.Argument(0), call.Argument(1)
		x, aIsLong := m.digitsOf(a)
		if y, bIsLong := m.digitsOf(b); aIsLong && bIsLong {
			return m.ToValue(decimalOf(x).Cmp(decimalOf(y)) == 0)
		}
		return m.ToValue(equal(m.unwrapped(a), m.unwrapped(b)))
	}
}

// writeDatesAsRhino gives UTC the sign that Rhino writes.
func (m *Machine) writeDatesAsRhino() {
	date := m.prototypeOf("Date")
	for _, name := range []string{"toString", "toTimeString"} {
		standard, _ := goja.AssertFunction(date.Get(name))
		m.defineFunction(date, name, func(call goja.FunctionCall) goja.Value {
			text, err := standard(call.This)
			if err != nil {
				panic(err)
			}
			return m.ToValue(strings.Replace(text.String(), "GMT+0000", "GMT-0000", 1))
		})
	}
	year := func(call goja.FunctionCall) goja.Value {
		return m.ToValue(m.kettle.Calendar.Split(call.This.ToInteger()).Year - 1900)
	}
	m.defineFunction(date, "getYear", year)
}

const preludeName = "prelude"

// groupsPrelude keeps the last match in RegExp. That slows every match, so only a script that reads it gets it.
var groupsPrelude = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile(preludeName, `(function (RegExp, exec) {
		var last = Object.assign([""], {index: 0, input: ""});
		RegExp.prototype.exec = function (text) {
			var match = exec.call(this, text);
			if (match) last = match;
			return match;
		};
		function define(name, get) { Object.defineProperty(RegExp, name, {get: get}); }
		[1, 2, 3, 4, 5, 6, 7, 8, 9].forEach(function (n) { define("$" + n, function () { return last[n] || ""; }); });
		define("lastMatch", function () { return last[0]; });
		define("lastParen", function () { return last.length > 1 && last[last.length - 1] || ""; });
		define("leftContext", function () { return last.input.slice(0, last.index); });
		define("rightContext", function () { return last.input.slice(last.index + last[0].length); });
	})(/x/.constructor, /x/.exec)`, false)
})

func (m *Machine) prepareFor(s *Script) {
	if s.uses.readsGroups && !m.hasGroups {
		m.hasGroups = true
		_, _ = m.RunProgram(groupsPrelude()) // it fails only when stopped, which the script then meets too
	}
}
