package password

import "github.com/gooseneck/gooseneck/pkg/run"

// Reveal is [Decode] for the password of a step or entry. It keeps that out of the log, encrypted or not.
func Reveal(call *run.Call, text string) (string, error) {
	plain, err := Decode(text, call.Vars, call.Log.Secrets())
	call.Log.Secrets().Add(plain)
	return plain, err
}
