package variables

import (
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// IsSecret reports whether a variable's name says that it holds a password, a token or a key.
func IsSecret(name string) bool {
	var buffer [64]byte // this runs on every Set, so it keeps off the heap
	lower := buffer[:0]
	for i := range len(name) {
		if c := name[i] | 0x20; 'a' <= c && c <= 'z' {
			lower = append(lower, c)
		}
	}
	letters := string(lower)
	// PASSWORD_FILE and TOKEN_URL say where a secret is, not what it is.
	for _, end := range [...]string{"file", "dir", "path", "url", "plugin", "count", "length", "field", "column"} {
		if strings.HasSuffix(letters, end) {
			return false
		}
	}
	for _, part := range [...]string{
		"passw", "passphrase", "pwd", "secret", "token", "credential", "apikey", "accesskey", "privatekey",
		"accountkey", "authkey", "encryptionkey", "authorization", "senha", "contrase", "motdepasse", "kennwort",
	} {
		if strings.Contains(letters, part) {
			return true
		}
	}
	if strings.HasSuffix(letters, "pass") {
		return !strings.HasSuffix(letters, "bypass")
	}
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if strings.EqualFold(word, "pass") || strings.EqualFold(word, "pw") {
			return true
		}
	}
	return false
}

// Shown gives a variable's value as a message may show it: masked if its name says that it is a secret.
func Shown(name, value string) string {
	if value != "" && IsSecret(name) {
		return runlog.Masked
	}
	return value
}

// secretWatch hands the values of secret-named variables to Options.OnSecret.
type secretWatch struct {
	report func(value string)
	// parts maps a name that a secret refers to, to that secret. After DB_PASSWORD=${P}, setting P changes it.
	parts    sync.Map
	hasParts atomic.Bool
}

func (w *secretWatch) tell(value string) {
	if _, open := FindReference(value); open || value == "" {
		return
	}
	for _, word := range [...]string{"y", "n", "yes", "no", "true", "false"} {
		if strings.EqualFold(value, word) { // a switch such as USE_TOKEN
			return
		}
	}
	w.report(expandHex(value))
}

// noticeSecrets reports what has become secret now that name has this value.
func (s *Scope) noticeSecrets(name, value string) {
	w := &s.run.secrets
	if w.report == nil {
		return
	}
	if w.hasParts.Load() {
		if secret, isPart := w.parts.Load(name); isPart {
			secretValue, _ := s.Get(secret.(string))
			s.reportSecret(secret.(string), secretValue)
		}
	}
	if IsSecret(name) {
		s.reportSecret(name, value)
	}
}

func (s *Scope) reportSecret(name, value string) {
	w := &s.run.secrets
	resolved, _ := s.ExpandNames(value) // a cycle is reported where the variable is used
	w.tell(resolved)
	for _, text := range [...]string{value, resolved} {
		if part, found := FindReference(text); found {
			w.parts.Store(part, name)
			w.hasParts.Store(true)
		}
	}
}
