package javalib

import "github.com/gooseneck/gooseneck/internal/mask"

// NumberSymbols gives the symbols with which a locale, such as de or pt_BR, writes numbers.
func NumberSymbols(locale string) mask.Symbols { return symbolsOf(locale) }
