package group_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/group"
)

const null = "null"

// sample is a row. Its value stands in three fields: as the Integer n, a tenth of it as the Number x, and as the text s.
type sample struct {
	key   string
	value *int
}

func (s sample) cells() []string {
	if s.value == nil {
		return []string{s.key, null, null, null}
	}
	return []string{s.key, fmt.Sprint(*s.value), fmt.Sprint(float64(*s.value) / 10), fmt.Sprint("v", *s.value)}
}

func drawSamples(t *rapid.T) (keyField string, samples []sample) {
	keyField = rapid.SampledFrom([]string{"k:Integer", "k:String"}).Draw(t, "key")
	keys := rapid.SampledFrom([]string{null, "0", "1", "2", "3", "4", "5", "6", "7"})
	for _, key := range rapid.SliceOfN(keys, 0, 20).Draw(t, "keys") {
		for _, value := range rapid.SliceOfN(rapid.Ptr(rapid.IntRange(-5, 5), true), 1, 4).Draw(t, "values") {
			samples = append(samples, sample{key, value})
		}
	}
	return keyField, samples
}

func sampleHeader(keyField string) string { return keyField + " | n:Integer | x:Number | s" }

func table(header string, rows [][]string) steptest.Table {
	for _, cells := range rows {
		header += "\n" + strings.Join(cells, " | ")
	}
	return steptest.Table(header)
}

func sampleTable(keyField string, samples []sample) steptest.Table {
	var rows [][]string
	for _, s := range samples {
		rows = append(rows, s.cells())
	}
	return table(sampleHeader(keyField), rows)
}

// runs cuts the samples at each change of key.
func runs(samples []sample) (groups [][]sample) {
	for i, s := range samples {
		if i == 0 || s.key != samples[i-1].key {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], s)
	}
	return groups
}

// byKey groups the samples in the order of first sight.
func byKey(samples []sample) (groups [][]sample) {
	for _, s := range samples {
		n := slices.IndexFunc(groups, func(group []sample) bool { return group[0].key == s.key })
		if n < 0 {
			n, groups = len(groups), append(groups, nil)
		}
		groups[n] = append(groups[n], s)
	}
	return groups
}

func aggregates(fields ...string) string {
	xml := "<fields>"
	for _, f := range fields {
		parts := append(strings.Split(f, " "), "")
		xml += fmt.Sprintf("<field><aggregate>%s</aggregate><type>%s</type><subject>%s</subject><valuefield>%s</valuefield></field>",
			parts[0], parts[1], parts[2], parts[3])
	}
	return xml + "</fields>"
}

const byK = "<group><field><name>k</name></field></group>"

var modelled = []string{
	"rows COUNT_ANY n", "first FIRST_INCL_NULL s", "last LAST_INCL_NULL n", "values COUNT_ALL s", "distinct COUNT_DISTINCT s",
	"joined CONCAT_STRING n /", "median MEDIAN n", "sum SUM n", "mean AVERAGE n", "total SUM x", "least MIN x", "most MAX n",
	"low MIN s", "high MAX s", "earliest FIRST n", "latest LAST s", "rank PERCENTILE_NEAREST_RANK n 30",
}

const modelledHeader = " | rows:Integer | first | last:Integer | values:Integer | distinct:Integer | joined | median:Number" +
	" | sum:Integer | mean:Integer | total:Number | least:Number | most:Integer | low | high | earliest:Integer | latest | rank:Number"

// model gives the modelled aggregates of a group.
func model(group []sample, distinctOfNone string) []string {
	var values []int
	var digits []string
	sum, total := 0, 0.0
	for _, s := range group {
		if s.value != nil {
			values, digits = append(values, *s.value), append(digits, fmt.Sprint(*s.value))
			sum, total = sum+*s.value, total+float64(*s.value)/10
		}
	}
	n := len(values)
	cells := []string{fmt.Sprint(len(group)), group[0].cells()[3], group[len(group)-1].cells()[1], fmt.Sprint(n)}
	if n == 0 {
		return slices.Concat(cells, []string{distinctOfNone, `""`, "NaN"}, slices.Repeat([]string{null}, 10))
	}
	sorted := slices.Sorted(slices.Values(values))
	for _, cell := range []any{
		len(slices.Compact(slices.Clone(sorted))), strings.Join(digits, "/"), float64(sorted[(n-1)/2]+sorted[n/2]) / 2,
		sum, sum / n, total, float64(sorted[0]) / 10, sorted[n-1], "v" + slices.Min(digits), "v" + slices.Max(digits),
		values[0], "v" + digits[n-1], sorted[int(math.Ceil(0.3*float64(n)))-1],
	} {
		cells = append(cells, fmt.Sprint(cell))
	}
	return cells
}

func TestGroupingAgreesWithAModel(t *testing.T) {
	for _, step := range []struct {
		name           string
		groups         func([]sample) [][]sample
		distinctOfNone string
	}{{"GroupBy", runs, null}, {"MemoryGroupBy", byKey, "0"}} {
		t.Run(step.name, rapid.MakeCheck(func(t *rapid.T) {
			key, samples := drawSamples(t)
			var want [][]string
			for _, group := range step.groups(samples) {
				want = append(want, append([]string{group[0].key}, model(group, step.distinctOfNone)...))
			}
			steptest.Case{
				Type: step.name, Settings: byK + "<give_back_row>N</give_back_row>" + aggregates(modelled...),
				Input: sampleTable(key, samples), Want: table(key+modelledHeader, want),
			}.Check(t)
		}))
	}
}

func TestAllRowsAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key, samples := drawSamples(t)
		var want [][]string
		for _, group := range runs(samples) {
			for i, s := range group {
				soFar := model(group[:i+1], null)[7]
				want = append(want, slices.Concat(s.cells(), []string{soFar}, model(group, null), []string{fmt.Sprint(i + 1)}))
			}
		}
		steptest.Case{
			Type: "GroupBy",
			Settings: byK + "<all_rows>Y</all_rows><add_linenr>Y</add_linenr><linenr_fieldname>line</linenr_fieldname>" +
				aggregates(append([]string{"running CUM_SUM n"}, modelled...)...),
			Input: sampleTable(key, samples),
			Want:  table(sampleHeader(key)+" | running:Integer"+modelledHeader+" | line:Integer", want),
		}.Check(t)
	})
}

func TestUniqueAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key, samples := drawSamples(t)
		wholeRows, rejects := rapid.Bool().Draw(t, "whole rows"), rapid.Bool().Draw(t, "rejects")
		c := steptest.Case{Type: "UniqueRowsByHashSet", Input: sampleTable(key, samples)}
		width, field := 4, null
		if !wholeRows {
			c.Settings, width, field = "<fields><field><name>k</name></field></fields>", 1, "k"
		}
		var firsts, duplicates [][]string
		for _, s := range samples {
			if slices.ContainsFunc(firsts, func(cells []string) bool { return slices.Equal(cells[:width], s.cells()[:width]) }) {
				duplicates = append(duplicates, append(s.cells(), field, "UNRH001"))
			} else {
				firsts = append(firsts, s.cells())
			}
		}
		if c.Want = table(sampleHeader(key), firsts); rejects {
			c.Settings += "<reject_duplicate_row>Y</reject_duplicate_row>"
			c.Rejected = table(sampleHeader(key)+" | field | code", duplicates)
		}
		c.Check(t)
	})
}

func TestAnalyticQueryAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key, samples := drawSamples(t)
		lag, lead := rapid.IntRange(0, 5).Draw(t, "lag"), rapid.IntRange(0, 5).Draw(t, "lead")
		var want [][]string
		for _, group := range runs(samples) {
			for i, s := range group {
				var before, after string
				if i >= lag {
					before = group[i-lag].cells()[1]
				}
				if i+lead < len(group) {
					after = group[i+lead].cells()[3]
				}
				want = append(want, append(s.cells(), cmp.Or(before, null), cmp.Or(after, null)))
			}
		}
		steptest.Case{
			Type: "AnalyticQuery", Settings: byK + aggregates(fmt.Sprint("before LAG n ", lag), fmt.Sprint("after LEAD s ", lead)),
			Input: sampleTable(key, samples), Want: table(sampleHeader(key)+" | before:Integer | after", want),
		}.Check(t)
	})
}
