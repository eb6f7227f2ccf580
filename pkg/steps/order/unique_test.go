package order_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestUniqueAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, keys, count := drawRows(t), drawKeys(t), rapid.Bool().Draw(t, "count")
		fields := ""
		for _, c := range keys {
			fields += "<field><name>" + nameOf(c) + "</name></field>"
		}
		want, counts := []modelRow{}, []int{}
		for _, run := range runsOf(rows, keys) {
			want, counts = append(want, run[0]), append(counts, len(run))
		}
		if !count {
			counts = nil
		}
		steptest.Case{
			Type: "Unique", Input: tableOf(rows, nil), Want: tableOf(want, counts),
			Settings: fmt.Sprintf("<count_rows>%t</count_rows><count_field>n</count_field><fields>%s</fields>", count, fields),
		}.Check(t)
	})
}

func TestUnique(t *testing.T) {
	const input = "s | i:Integer\na | 1\nA | 1\nA | 1\nb | 1\na | 2"
	steptest.Run(t, steptest.Case{
		Name: "whole rows", Type: "Unique", Input: input, Want: "s | i:Integer\na | 1\nA | 1\nb | 1\na | 2",
	}, steptest.Case{
		Name: "case counts", Type: "Unique", Input: input, Want: "s | i:Integer\na | 1\nA | 1\nb | 1\na | 2",
		Settings: "<fields><field><name>s</name><case_insensitive>N</case_insensitive></field></fields>",
	}, steptest.Case{
		Name: "duplicates are rejected", Type: "Unique", Input: input,
		Settings: `<reject_duplicate_row>Y</reject_duplicate_row><count_rows>Y</count_rows><count_field>n</count_field>
			<fields><field><name>s</name></field><field><name>i</name></field></fields>`,
		Want:     "s | i:Integer | n:Integer\na | 1 | 3\nb | 1 | 1\na | 2 | 1",
		Rejected: "s | i:Integer | field | code\nA | 1 | s,i | UNR001\nA | 1 | s,i | UNR001",
	})
}
