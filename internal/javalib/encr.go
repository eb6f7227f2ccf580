package javalib

import (
	"strings"

	"github.com/gooseneck/gooseneck/internal/password"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// encrMembers are those of Kettle's Encr, which disguises passwords.
func encrMembers() []Member {
	encode := func(a Args) Value {
		digits, err := password.Encode(a.TextOr(0, ""), a.Run.Vars)
		throwAs("IllegalArgumentException", err)
		return Text(digits)
	}
	decode := func(a Args, text string) Value {
		plain, err := password.Decode(text, a.Run.Vars, a.Run.Log.Secrets())
		throwAs("IllegalArgumentException", err)
		return Text(plain)
	}
	return []Member{
		{"static String PASSWORD_ENCRYPTED_PREFIX", Constant(Text(password.Prefix))},
		{"static String encryptPassword(String)", encode},
		{"static String encryptPasswordIfNotUsingVariables(String)", func(a Args) Value {
			if _, found := variables.FindReference(a.TextOr(0, "")); found {
				return a.Values[0]
			}
			return Text(password.Prefix + encode(a).Text())
		}},
		{"static String decryptPassword(String)", func(a Args) Value {
			return decode(a, password.Prefix+strings.TrimPrefix(a.TextOr(0, ""), password.Prefix))
		}},
		{"static String decryptPasswordOptionallyEncrypted(String)", nullFor(func(a Args) Value { return decode(a, a.Text(0)) })},
	}
}
