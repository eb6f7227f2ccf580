package run

import (
	"fmt"
	"strings"
)

// FileType says what a result file is for.
type FileType uint8

// The types of result files.
const (
	GeneralFile FileType = iota
	LogFile
	ErrorLineFile
	ErrorFile
	WarningFile
)

var fileTypeNames = [...]string{"General", "Log", "Error line", "Error", "Warning"}

// String gives the type as Kettle shows it.
func (t FileType) String() string { return fileTypeNames[t] }

// UnmarshalText reads a type as Kettle shows or saves it, such as "Error line" or ERRORLINE.
func (t *FileType) UnmarshalText(text []byte) error {
	for *t = range FileType(len(fileTypeNames)) {
		if name := t.String(); strings.EqualFold(string(text), name) || strings.EqualFold(string(text), strings.ReplaceAll(name, " ", "")) {
			return nil
		}
	}
	*t = GeneralFile
	return fmt.Errorf("%q is not one of %s", text, strings.Join(fileTypeNames[:], ", "))
}
