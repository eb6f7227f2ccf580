package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestSequence(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name:     "starts again past the maximum",
		Type:     "Sequence",
		Settings: steptest.Tags(`valuename=n|use_counter=Y|start_at=${FROM}|increment_by=2|max_value=5`),
		Vars:     map[string]string{"FROM": "1"},
		Input: `s
			a
			b
			c
			d`,
		Want: `s | n:Integer
			a | 1
			b | 3
			c | 5
			d | 1`,
	}, steptest.Case{
		Name:     "downwards to a limit",
		Type:     "Sequence",
		Settings: steptest.Tags(`valuename=n|use_counter=Y|start_at=1|increment_by=-1|max_value=-1`),
		Input: `s
			a
			b
			c
			d`,
		Want: `s | n:Integer
			a | 1
			b | 0
			c | -1
			d | 1`,
	}, steptest.Case{
		Name:     "the greatest maximum",
		Type:     "Sequence",
		Settings: steptest.Tags(`valuename=n|use_counter=Y|start_at=9223372036854775806|max_value=9223372036854775807`),
		Input: `s
			a
			b
			c`,
		Want: `s | n:Integer
			a | 9223372036854775806
			b | 9223372036854775807
			c | 9223372036854775806`,
	}, steptest.Case{
		Name:     "overflow",
		Type:     "Sequence",
		Settings: steptest.Tags(`valuename=n|use_counter=Y|start_at=9223372036854775806|max_value=0`),
		Input: `s
			a
			b
			c
			d`,
		WantErr: `row 3, field "n": the sequence has left the range`,
	}, steptest.Case{
		Name:     "database",
		Type:     "Sequence",
		Settings: steptest.Tags(`valuename=n|use_database=Y`),
		Input: `s
			a
			b
			c
			d`,
		WantErr: `no connection is chosen`,
	})
}

func TestSequenceCopiesShareTheirCounter(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name:      "two copies",
		Type:      "Sequence",
		Settings:  steptest.Tags("copies=2|valuename=n|use_counter=Y"),
		Input:     "s\nx\nx\nx",
		Want:      "s | n:Integer\nx | 1\nx | 2\nx | 3",
		Unordered: true,
	})
}
