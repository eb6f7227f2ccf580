package mail

import (
	"fmt"
	"net/mail"
	"strings"
	"unicode"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// addresses reads a list as a header has it, or with spaces, commas or semicolons between plain addresses.
func addresses(list string) ([]*mail.Address, error) {
	if all, err := mail.ParseAddressList(list); err == nil {
		return all, nil
	}
	var all []*mail.Address
	for _, word := range strings.FieldsFunc(list, func(c rune) bool { return c == ',' || c == ';' || unicode.IsSpace(c) }) {
		address, err := mail.ParseAddress(word)
		if err != nil {
			return nil, fmt.Errorf("%s is not a mail address", row.Quote(word))
		}
		all = append(all, address)
	}
	return all, nil
}

// WellFormed reports whether s is one plain address, in ASCII, at a domain that could be on the internet.
func WellFormed(s string) bool {
	s = strings.Trim(s, " \t")
	at := strings.LastIndexByte(s, '@')
	if at < 0 {
		return false
	}
	local, domain := s[:at], s[at+1:]
	if strings.HasPrefix(local, `"`) || strings.HasPrefix(domain, "[") {
		_, err := mail.ParseAddress(s)
		return err == nil && !strings.HasSuffix(s, ">") && !hasLineBreak(s)
	}
	top := domain[strings.LastIndexByte(domain, '.')+1:]
	return dotted(local, "!#$%&'*+-/=?^_{|}\x60\x7e") && dotted(domain, "-_") &&
		len(top) >= 2 && len(top) < len(domain) && isLetter(top[0])
}

// dotted reports whether s is words with one dot between them, of letters, digits and the given signs.
func dotted(s, signs string) bool {
	previous := byte('.')
	for _, c := range []byte(s) {
		inWord := isLetter(c) || '0' <= c && c <= '9' || c != '.' && strings.IndexByte(signs, c) >= 0
		if !inWord && (c != '.' || previous == '.') {
			return false
		}
		previous = c
	}
	return previous != '.'
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
