// Package seeded makes property tests repeatable. A test package that uses rapid imports it for that effect.
// RAPID_SEED or -rapid.seed gives another seed, and 0 a random one.
package seeded

import (
	"flag"
	"os"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	if _, chosen := os.LookupEnv("RAPID_SEED"); !chosen {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			panic(err)
		}
	}
}
