package row

import (
	"sync"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// collators holds idle collators by strength, since one cannot be shared.
var collators [3]sync.Pool

func appendCollationKey(dst []byte, s string, strength int) []byte {
	strength = min(max(strength, 0), 2)
	c, ok := collators[strength].Get().(*collate.Collator)
	if !ok {
		options := [3][]collate.Option{{collate.Loose}, {collate.IgnoreCase}, nil}
		c = collate.New(language.English, options[strength]...)
	}
	defer collators[strength].Put(c)
	var buffer collate.Buffer
	for _, b := range c.KeyFromString(&buffer, s) {
		if b < 2 {
			dst = append(dst, 1, b+1)
		} else {
			dst = append(dst, b)
		}
	}
	return append(dst, 0)
}
