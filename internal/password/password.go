// Package password reads the passwords that Kettle saves as "Encrypted" and a number, which only disguises them.
package password

import (
	"cmp"
	"errors"
	"math/big"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

const usualSeed = "0933910847463829827159347601486730416058"

// Decode gives the password that text stands for, or text itself if that is not encrypted. Both forms of an encrypted
// one are added to secrets.
func Decode(text string, vars *variables.Scope, secrets *runlog.Secrets) (string, error) {
	digits, encrypted := strings.CutPrefix(text, "Encrypted ")
	if digits = strings.TrimSpace(digits); !encrypted && text != "Encrypted" {
		return text, nil
	}
	if !encrypted || digits == "" {
		return "", nil
	}
	secrets.Add(digits)
	chosen, _ := vars.Get("KETTLE_TWO_WAY_PASSWORD_ENCODER_SEED")
	seed, seedOK := new(big.Int).SetString(cmp.Or(chosen, usualSeed), 10)
	if !seedOK {
		return "", errors.New("KETTLE_TWO_WAY_PASSWORD_ENCODER_SEED is not a number")
	}
	n, ok := new(big.Int).SetString(digits, 16)
	if !ok {
		return "", errors.New(`the password starts with "Encrypted", and no hexadecimal number follows`)
	}
	// Java reads the bytes as a signed number, so a password that starts with an accent is negative.
	if n.Xor(n, seed); n.Sign() < 0 {
		size := new(big.Int).Not(n).BitLen()/8 + 1
		n.Add(n, new(big.Int).Lsh(big.NewInt(1), uint(8*size)))
	}
	plain := string(n.Bytes())
	secrets.Add(plain)
	return plain, nil
}
