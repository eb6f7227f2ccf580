package variables

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/magiconair/properties"
	"golang.org/x/text/encoding/charmap"
)

// MaxPropertiesSize is the size in bytes of the largest properties file that is read.
const MaxPropertiesSize = 64 << 20

// Property is one key of a Java properties file.
type Property struct{ Key, Value string }

// ReadProperties reads a Java properties file in UTF-8 or ISO 8859-1. Keys come in the order in which they first
// appear, each with its last value. References to variables are left as they are.
func ReadProperties(r io.Reader) ([]Property, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxPropertiesSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxPropertiesSize {
		return nil, fmt.Errorf("the properties file is larger than the limit of %d MiB", MaxPropertiesSize>>20)
	}
	if !utf8.Valid(data) {
		if data, err = charmap.ISO8859_1.NewDecoder().Bytes(data); err != nil {
			return nil, err
		}
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("the properties file holds NUL bytes, as UTF-16 does: save it as UTF-8")
	}
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	loaded, err := loader.LoadBytes([]byte(normalise(string(data))))
	if err != nil {
		return nil, fmt.Errorf(`%w (a line needs a key, and a backslash is written \\)`, err)
	}
	list := make([]Property, loaded.Len())
	for i, key := range loaded.Keys() {
		value, _ := loaded.Get(key)
		list[i] = Property{key, value}
	}
	return list, nil
}

// The first choice passes over an escaped backslash, so that the "u" after it starts nothing.
var surrogatePair = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)
})

// normalise rewrites what the library reads differently from Java: a continued line that ends in CR LF,
// a last line with no end, and a character escaped as two surrogates.
func normalise(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n") + "\n"
	if !strings.Contains(text, `\ud`) && !strings.Contains(text, `\uD`) {
		return text
	}
	return surrogatePair().ReplaceAllStringFunc(text, func(escapes string) string {
		if escapes == `\\` {
			return escapes
		}
		both, _ := strconv.ParseUint(escapes[2:6]+escapes[8:], 16, 32) // the pattern has checked the digits
		return string(utf16.DecodeRune(rune(both>>16), rune(both&0xffff)))
	})
}
