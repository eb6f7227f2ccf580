// Package compress holds the ways in which Kettle's text steps compress files.
package compress

import (
	"fmt"
	"strings"
)

// Format is a way of compressing a file.
type Format uint8

// Kettle's formats.
const (
	None Format = iota
	GZip
	Zip
	Snappy // in its standard framing
	HadoopSnappy
)

var names = [...]string{"None", "GZip", "Zip", "Snappy", "Hadoop-snappy"}

// String gives the name that Kettle's files use.
func (f Format) String() string { return names[f] }

// UnmarshalText reads a format's name, in any case.
func (f *Format) UnmarshalText(text []byte) error {
	for n, name := range names {
		if strings.EqualFold(string(text), name) {
			*f = Format(n)
			return nil
		}
	}
	return fmt.Errorf("%q is not one of %s", text, strings.Join(names[:], ", "))
}
