package script

import (
	"errors"
	"fmt"
	"sync"

	"github.com/dop251/goja"

	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// javaPrelude gives the two classes with which job scripts work out dates, and the methods of Java's String that they
// call on the value of a variable.
var javaPrelude = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("java", `(function (global, dateFormat) {
		global.java = {text: {SimpleDateFormat: function (mask) { return dateFormat(mask); }}, util: {Date: Date}};
		global.Packages = {java: global.java};
		Object.defineProperties(String.prototype, {
			equals: {value: function (s) { return s !== null && String(this) === String(s); }},
			equalsIgnoreCase: {value: function (s) { return s !== null && this.toLowerCase() === String(s).toLowerCase(); }},
			isEmpty: {value: function () { return this.length === 0; }},
			contains: {value: String.prototype.includes},
		});
	})`, false)
})

func bindJava(vm *goja.Runtime) error {
	prelude, err := vm.RunProgram(javaPrelude())
	if err != nil {
		return err
	}
	install, _ := goja.AssertFunction(prelude)
	_, err = install(goja.Undefined(), vm.GlobalObject(), vm.ToValue(func(pattern string) (*dateFormat, error) {
		layout, err := mask.CompileDate(pattern, mask.DateOptions{Lenient: true})
		return &dateFormat{vm, layout}, err
	}))
	return err
}

// dateFormat is java.text.SimpleDateFormat.
type dateFormat struct {
	vm     *goja.Runtime
	layout *mask.Date
}

func (f *dateFormat) Format(date goja.Value) (string, error) {
	if date == nil || goja.IsNull(date) || goja.IsNaN(date.ToNumber()) {
		return "", errors.New("the value to format is not a date")
	}
	return string(f.layout.Append(nil, date.ToInteger(), 0)), nil
}

func (f *dateFormat) Parse(text string) (goja.Value, error) {
	millis, _, err := f.layout.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s is not a date: %w", row.Quote(text), err)
	}
	return newDate(f.vm, millis)
}

func newDate(vm *goja.Runtime, millis int64) (goja.Value, error) {
	return vm.New(vm.Get("Date"), vm.ToValue(millis))
}

// list is as much of java.util.List as scripts use.
type list[T any] struct {
	items   []T
	changed bool
}

func (l *list[T]) Size() int     { return len(l.items) }
func (l *list[T]) IsEmpty() bool { return len(l.items) == 0 }
func (l *list[T]) ToArray() []T  { return l.items }
func (l *list[T]) Clear()        { l.items, l.changed = nil, true }

func (l *list[T]) Get(n int) (item T, err error) {
	if n < 0 || n >= len(l.items) {
		return item, fmt.Errorf("there is no item %d in a list of %d", n, len(l.items))
	}
	return l.items[n], nil
}
