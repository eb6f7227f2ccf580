// Package fuzztest keeps fuzzing quick where seeds are whole files. A test package imports it for that effect.
//
// By default the fuzzer spends up to a minute on shrinking each input that reaches new code, and tries nothing else
// meanwhile. -fuzzminimizetime still gives it longer.
package fuzztest

import (
	"flag"
	"testing"
)

func init() {
	testing.Init()
	if err := flag.Set("test.fuzzminimizetime", "10x"); err != nil {
		panic(err)
	}
}
