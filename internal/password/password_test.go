package password_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/password"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func TestDecode(t *testing.T) {
	for text, want := range map[string]string{"Encrypted 2be98afc86aa7f2e4bb18bd63c99dbdde": "password", "Encrypted ": "", "plain": "plain"} {
		var secrets runlog.Secrets
		got, err := password.Decode(text, variables.New(), &secrets)
		if err != nil || got != want || want == "password" && secrets.Mask(got) == got {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
	if _, err := password.Decode("Encrypted xyz", variables.New(), nil); err == nil {
		t.Error("a malformed password was accepted")
	}
}
