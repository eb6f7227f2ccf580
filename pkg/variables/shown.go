package variables

import "github.com/gooseneck/gooseneck/pkg/runlog"

// Shown gives a variable's value as a message may show it: masked if its name says that it is a secret.
func Shown(name, value string) string {
	if value != "" && IsSecret(name) {
		return runlog.Masked
	}
	return value
}
