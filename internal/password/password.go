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

// Prefix stands before the number.
const Prefix = "Encrypted "

func seedOf(vars *variables.Scope) (*big.Int, error) {
	chosen, _ := vars.Get("KETTLE_TWO_WAY_PASSWORD_ENCODER_SEED")
	seed, ok := new(big.Int).SetString(cmp.Or(chosen, usualSeed), 10)
	if !ok {
		return nil, errors.New("KETTLE_TWO_WAY_PASSWORD_ENCODER_SEED is not a number")
	}
	return seed, nil
}

// Encode gives the number that stands for a password, without the [Prefix].
func Encode(plain string, vars *variables.Scope) (string, error) {
	seed, err := seedOf(vars)
	if err != nil || plain == "" {
		return "", err
	}
	n := new(big.Int).SetBytes([]byte(plain))
	if plain[0] >= 0x80 { // Java reads the bytes as a signed number
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(plain))))
	}
	return n.Xor(n, seed).Text(16), nil
}

// Decode gives the password that text stands for, or text itself if that is not encrypted. Both forms of an encrypted
// one are added to secrets.
func Decode(text string, vars *variables.Scope, secrets *runlog.Secrets) (string, error) {
	digits, encrypted := strings.CutPrefix(text, Prefix)
	if digits = strings.TrimSpace(digits); !encrypted && text != "Encrypted" {
		return text, nil
	}
	if !encrypted || digits == "" {
		return "", nil
	}
	secrets.Add(digits)
	seed, err := seedOf(vars)
	if err != nil {
		return "", err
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
