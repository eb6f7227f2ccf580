package database

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/internal/password"
	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// element reads the XML of a connection, and notes the first value that cannot be had.
type element struct {
	*settings.Node
	call *run.Call
	err  error
}

func (e *element) expand(text string) string {
	if name, found := e.call.Vars.Unresolved(text); found && e.err == nil {
		e.err = fmt.Errorf("the variable %s is not set", name)
	}
	text, err := e.call.Vars.Expand(text)
	e.err = cmp.Or(e.err, err)
	return text
}

func (e *element) raw(code string) string {
	if list := e.Child("attributes"); list != nil {
		for _, attribute := range list.Children {
			if attribute.Value("code") == code {
				return attribute.Value("attribute")
			}
		}
	}
	return ""
}

func (e *element) flag(code string) bool { return strings.EqualFold(e.raw(code), "Y") }

// secret reads a password, which may be encrypted both before and after its variables are replaced.
func (e *element) secret(text string) string {
	text, err := password.Decode(text, e.call.Vars, e.call.Log.Secrets())
	e.err = cmp.Or(e.err, err)
	// A password may hold %% or $[ by chance, and a message must not show a part of it.
	if name, found := e.call.Vars.Unresolved(text); found && text == "${"+name+"}" {
		e.expand(text)
	}
	text, err = e.call.Vars.Expand(text)
	e.err = cmp.Or(e.err, err)
	text, err = password.Decode(text, e.call.Vars, e.call.Log.Secrets())
	e.err = cmp.Or(e.err, err)
	e.call.Log.Secrets().Add(text)
	return text
}
