package reference

import (
	"strings"
	"unicode"
)

// escaped keeps Markdown from taking a <tag> for HTML.
func escaped(text string) string { return strings.ReplaceAll(text, "<", `\<`) }

// cell puts text on one line of a table.
func cell(text string) string {
	return strings.ReplaceAll(escaped(strings.Join(strings.Fields(text), " ")), "|", `\|`)
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + strings.NewReplacer("|", `\|`, "\n", `\n`, "\t", `\t`).Replace(text) + "`"
}

func codes(texts []string) string {
	quoted := make([]string, len(texts))
	for n, text := range texts {
		quoted[n] = code(text)
	}
	return strings.Join(quoted, ", ")
}

// anchor gives the fragment by which GitHub links to a heading.
func anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_':
			return unicode.ToLower(r)
		default:
			return -1
		}
	}, heading)
}

func capitalised(text string) string {
	first := min(len(text), 1)
	return strings.ToUpper(text[:first]) + text[first:]
}
