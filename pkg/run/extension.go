package run

import (
	"strings"

	"github.com/gooseneck/gooseneck/pkg/files"
)

// Extension tells jobs from transformations.
type Extension string

// The extensions of Kettle's files.
const (
	JobFile            Extension = ".kjb"
	TransformationFile Extension = ".ktr"
)

// ExtensionOf tells what a file holds by its name. One that has neither extension counts as a transformation.
func ExtensionOf(path files.Path) (e Extension, known bool) {
	if e = Extension("." + strings.ToLower(path.Ext())); e == JobFile || e == TransformationFile {
		return e, true
	}
	return TransformationFile, false
}

// Noun gives "job" or "transformation".
func (e Extension) Noun() string {
	if e == JobFile {
		return "job"
	}
	return "transformation"
}

// cut takes the extension, in any case, off a name.
func (e Extension) cut(name string) (bare string, found bool) {
	if end := len(name) - len(e); end >= 0 && strings.EqualFold(name[end:], string(e)) {
		return name[:end], true
	}
	return name, false
}
