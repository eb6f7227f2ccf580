package row

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Text is collated as by Java's Collator for English, which is not the Unicode algorithm of x/text: spaces and hyphens
// count only as accents do, and a letter that it does not know, such as ø or я, comes after z by its code.

// weight is what one letter or mark counts for at each strength. A mark has no letter.
type weight struct{ letter, accent, form byte }

const (
	lettersInOrder = "_¯,;:!¡?¿/.´`^¨~·¸'\"«»()[]{}§¶©®@¤฿¢₡₢$₫€₣₤₥₦₧£₨₪₩¥*\\&#%+±÷×<=>¬|¦°µ0123456789¼½¾" +
		"abcdðefghijklmnopqrstuvwxyz"
	// Marks go in this order: spaces, these accents, the other accents by their codes, the hyphen, dashes.
	spacesInOrder  = " \u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u3000\ufeff\r\t\n\f\v"
	accentsInOrder = "\u0301\u0300\u0306\u0302\u030c\u030a\u030d\u0308\u030b\u0303\u0307\u0304\u0337\u0327\u0328\u0323\u0332"
	dashesInOrder  = "\u00ad\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
	unknownLetter  = 0xff
)

var weights = sync.OnceValue(func() map[rune][]weight {
	table := map[rune][]weight{}
	for n, r := range []rune(lettersInOrder) {
		if table[r] = []weight{{letter: byte(n + 1)}}; r != 'µ' && unicode.IsLower(r) {
			table[unicode.ToUpper(r)] = []weight{{letter: byte(n + 1), form: 1}}
		}
	}
	for r, pair := range map[rune]string{'æ': "aE", 'œ': "oE", 'ß': "sS", 'þ': "tH"} {
		first, second := table[rune(pair[0])][0].letter, table[rune(pair[1])][0]
		table[unicode.ToUpper(r)] = []weight{{letter: first, form: 3}, second}
		table[r] = []weight{{letter: first, form: 2}, second}
	}
	accent := byte(0)
	addMark := func(r rune) {
		if _, known := table[r]; !known && norm.NFD.IsNormalString(string(r)) {
			accent++
			table[r] = []weight{{accent: accent}}
		}
	}
	for _, r := range spacesInOrder + accentsInOrder {
		addMark(r)
	}
	eachIn([][2]rune{{0x300, 0x345}, {0x360, 0x361}, {0x483, 0x486}, {0x20d0, 0x20e1}}, addMark)
	table['-'] = []weight{{accent: accent, form: 1}}
	for _, r := range dashesInOrder {
		addMark(r)
	}
	eachIn([][2]rune{{0, 8}, {0xe, 0x1f}, {0x7f, 0x9f}, {0x200b, 0x200f}}, func(r rune) { table[r] = nil })
	eachIn([][2]rune{{0xc0, 0x3ff}, {0x1e00, 0x22ff}}, func(r rune) {
		var parts []weight
		for _, part := range norm.NFD.String(string(r)) {
			if _, known := table[part]; !known {
				return
			}
			parts = append(parts, table[part]...)
		}
		table[r] = parts
	})
	return table
})

func eachIn(ranges [][2]rune, visit func(rune)) {
	for _, bounds := range ranges {
		for r := bounds[0]; r <= bounds[1]; r++ {
			visit(r)
		}
	}
}

// asciiWeights spares the commonest characters the map. Those that count for nothing have the zero weight.
var asciiWeights = sync.OnceValue(func() *[utf8.RuneSelf]weight {
	var table [utf8.RuneSelf]weight
	for r := range table {
		if parts := weights()[rune(r)]; parts != nil {
			table[r] = parts[0]
		}
	}
	return &table
})

// appendCollationKey writes the letters, then as the strength asks the accents, the forms and the text itself.
func appendCollationKey(dst []byte, s string, strength int) []byte {
	ascii := asciiWeights()
	accents, forms := make([]byte, 0, 128), make([]byte, 0, 128)
	for i, r := range s {
		if r < utf8.RuneSelf && ascii[r].letter != 0 {
			dst, accents, forms = append(dst, ascii[r].letter), append(accents, 1), append(forms, ascii[r].form)
			continue
		}
		if r == ' ' {
			accents, forms = append(accents, ascii[r].accent+1), append(forms, 0)
			continue
		}
		parts, known := weights()[r]
		if !known {
			dst, accents, forms = appendUnknownLetter(dst, s[i:]), append(accents, 1), append(forms, 0)
		}
		for _, w := range parts {
			if accents, forms = append(accents, w.accent+1), append(forms, w.form); w.letter != 0 {
				dst = append(dst, w.letter)
			}
		}
	}
	dst = append(dst, 0)
	if strength >= 1 {
		dst = append(append(dst, accents...), 0)
	}
	if strength >= 2 {
		dst = append(dst, forms...)
	}
	if strength >= 3 {
		dst = append(appendTextKey(dst, s), 0)
	}
	return dst
}

// appendUnknownLetter writes the first character of s, or its first byte if that is not UTF-8.
func appendUnknownLetter(dst []byte, s string) []byte {
	_, size := utf8.DecodeRuneInString(s)
	var code [utf8.UTFMax]byte
	copy(code[:], s[:size])
	return append(dst, unknownLetter, utf16Rank(code[0]), code[1], code[2], code[3])
}
