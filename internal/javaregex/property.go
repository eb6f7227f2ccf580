package javaregex

import (
	"strings"
	"unicode"
)

const horizontalSpace = "\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000"

// shorthand returns the set of \d, \s, \w, \h or \v.
func shorthand(letter rune, flags Flags) (charSet, bool) {
	switch letter {
	case 'd':
		return property("Digit", flags)
	case 's':
		return property("Space", flags)
	case 'w':
		if flags&UnicodeClasses != 0 {
			return unicodeProperty("WORD")
		}
		return spans("azAZ09__"), true
	case 'h':
		return spans(horizontalSpace), true
	case 'v':
		return spans("\n\r\u0085\u0085\u2028\u2029"), true
	}
	return nil, false
}

// property returns the set of \p{name}.
func property(name string, flags Flags) (charSet, bool) {
	if key, value, ok := strings.Cut(name, "="); ok {
		switch strings.ToLower(key) {
		case "sc", "script":
			return script(value)
		case "blk", "block":
			return block(value)
		case "gc", "general_category":
			return category(value)
		}
		return nil, false
	}
	if rest, ok := strings.CutPrefix(name, "In"); ok {
		return block(rest)
	}
	if rest, ok := strings.CutPrefix(name, "java"); ok {
		return javaProperty(rest)
	}
	name, prefixed := strings.CutPrefix(name, "Is")
	if prefixed || flags&UnicodeClasses != 0 {
		if set, ok := unicodeProperty(strings.ToUpper(strings.ReplaceAll(name, "_", ""))); ok {
			return set, true
		}
	}
	if ends := posixClass(name); ends != "" {
		return spans(ends), true
	}
	if set, ok := category(name); ok || !prefixed {
		return set, ok
	}
	return script(name)
}

func posixClass(name string) string {
	return map[string]string{
		"Lower": "az", "Upper": "AZ", "Alpha": "azAZ", "Digit": "09", "Alnum": "azAZ09", "XDigit": "09afAF",
		"Punct": "!/:@[`{~", "Graph": "!~", "Print": " ~", "Blank": "\t\t  ", "Space": "\t\r  ",
		"Cntrl": "\x00\x1f\x7f\x7f", "ASCII": "\x00\x7f", "L1": "\x00\u00ff", "all": "\x00\U0010ffff",
	}[name]
}

func category(name string) (charSet, bool) {
	if name == "LD" {
		return tableSet(unicode.L, unicode.Nd), true
	}
	if table := unicode.Categories[name]; table != nil {
		return tableSet(table), true
	}
	return nil, false
}

func script(name string) (charSet, bool) {
	for known, table := range unicode.Scripts {
		if strings.EqualFold(known, name) {
			return tableSet(table), true
		}
	}
	return nil, false
}

// block knows the Unicode blocks that are used to clean text. Go has no table of them all.
func block(name string) (charSet, bool) {
	ends, ok := map[string]string{
		"BASICLATIN": "\x00\x7f", "LATIN1SUPPLEMENT": "\u0080\u00ff", "LATINEXTENDEDA": "\u0100\u017f",
		"LATINEXTENDEDB": "\u0180\u024f", "COMBININGDIACRITICALMARKS": "\u0300\u036f", "GREEK": "\u0370\u03ff",
		"CYRILLIC": "\u0400\u04ff", "HEBREW": "\u0590\u05ff", "ARABIC": "\u0600\u06ff", "DEVANAGARI": "\u0900\u097f",
		"THAI": "\u0e00\u0e7f", "LATINEXTENDEDADDITIONAL": "\u1e00\u1eff", "GENERALPUNCTUATION": "\u2000\u206f",
		"CURRENCYSYMBOLS": "\u20a0\u20cf", "CJKSYMBOLSANDPUNCTUATION": "\u3000\u303f", "HIRAGANA": "\u3040\u309f",
		"KATAKANA": "\u30a0\u30ff", "CJKUNIFIEDIDEOGRAPHS": "\u4e00\u9fff", "HANGULSYLLABLES": "\uac00\ud7af",
		"HALFWIDTHANDFULLWIDTHFORMS": "\uff00\uffef", "EMOTICONS": "\U0001f600\U0001f64f",
	}[strings.ToUpper(strings.NewReplacer(" ", "", "_", "", "-", "").Replace(name))]
	return spans(ends), ok
}

// javaProperty returns the set of a method of Java's Character, such as isLowerCase.
func javaProperty(name string) (charSet, bool) {
	switch name {
	case "LowerCase", "UpperCase", "TitleCase", "Letter", "Digit", "Alphabetic", "Ideographic":
		return unicodeProperty(strings.ToUpper(name))
	case "LetterOrDigit":
		return category("LD")
	case "SpaceChar":
		return category("Z")
	case "ISOControl":
		return category("Cc")
	case "Whitespace":
		return union(tableSet(unicode.Z), spans("\t\r\x1c\x1f")).without(spans("\u00a0\u00a0\u2007\u2007\u202f\u202f")), true
	}
	return nil, false
}

// unicodeProperty returns a binary property, or the Unicode form of a POSIX class.
func unicodeProperty(name string) (charSet, bool) {
	alphabetic := []*unicode.RangeTable{unicode.L, unicode.Nl, unicode.Other_Alphabetic}
	switch name {
	case "ALPHA", "ALPHABETIC":
		return tableSet(alphabetic...), true
	case "ALNUM":
		return tableSet(append(alphabetic, unicode.Nd)...), true
	case "WORD":
		return tableSet(append(alphabetic, unicode.Nd, unicode.M, unicode.Pc, unicode.Join_Control)...), true
	case "LOWER", "LOWERCASE":
		return tableSet(unicode.Ll, unicode.Other_Lowercase), true
	case "UPPER", "UPPERCASE":
		return tableSet(unicode.Lu, unicode.Other_Uppercase), true
	case "XDIGIT", "HEXDIGIT":
		return tableSet(unicode.Nd, unicode.Hex_Digit), true
	case "BLANK":
		return union(tableSet(unicode.Zs), spans("\t\t")), true
	case "GRAPH":
		return tableSet(unicode.Z, unicode.Cc, unicode.Cs, unicode.Cn).negated(), true
	case "PRINT":
		return tableSet(unicode.Zl, unicode.Zp, unicode.Cc, unicode.Cs, unicode.Cn).negated(), true
	case "ASSIGNED":
		return tableSet(unicode.Cn).negated(), true
	}
	table, ok := map[string]*unicode.RangeTable{
		"LETTER": unicode.L, "DIGIT": unicode.Nd, "TITLECASE": unicode.Lt, "IDEOGRAPHIC": unicode.Ideographic,
		"SPACE": unicode.White_Space, "WHITESPACE": unicode.White_Space, "PUNCT": unicode.P, "PUNCTUATION": unicode.P,
		"CNTRL": unicode.Cc, "CONTROL": unicode.Cc, "JOINCONTROL": unicode.Join_Control,
	}[name]
	if !ok {
		return nil, false
	}
	return tableSet(table), true
}
