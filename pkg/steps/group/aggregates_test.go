package group_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func TestBothGroupSteps(t *testing.T) {
	cases := []steptest.Case{{
		Name:     "a deviation passes over nulls",
		Settings: byK + aggregates("all STD_DEV x", "sample STD_DEV_SAMPLE x", "quartile PERCENTILE x ${P}"),
		Vars:     map[string]string{"P": "25"},
		Input:    "k | x:Integer \n a | 1 \n a | null \n a | 3 \n b | 7 \n c | null",
		Want: `k | all:Number | sample:Number | quartile:Number
			a | 1    | 1.4142135623730951 | 1
			b | 0    | NaN  | 7
			c | null | null | NaN`,
	}, {
		Name:     "BigNumbers, dates and text",
		Settings: aggregates("sum SUM g", "mean AVERAGE g", "top MAX g", "since MIN d", "read SUM s", "list CONCAT_COMMA d"),
		Input: `g:BigNumber | d:Date(dd.MM.) | s
			100000000000000000000.5 | 2024-03-01 | 1.5
			null | 1960-01-02 | null
			0.25 | null | 2`,
		Want: `sum:BigNumber | mean:BigNumber | top:BigNumber | since:Date | read:Number | list
			100000000000000000000.75 | 50000000000000000000.375 | 100000000000000000000.5 | 1960-01-02 | 3.5 | 01.03., 02.01.`,
	}, {
		Name:     "the switches for nulls",
		Settings: byK + aggregates("low MIN n", "sum SUM n", "word MIN s"),
		Vars:     map[string]string{"KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO": "Y", "KETTLE_AGGREGATION_MIN_NULL_IS_VALUED": "Y"},
		Input:    "k | n:Integer | s \n a | 4 | x \n a | null | null \n b | null | y",
		Want:     "k | low:Integer | sum:Integer | word \n a | 0 | 4 | \"\" \n b | 0 | 0 | y",
	}, {
		Name:     "no input keeps the type of a sum",
		Settings: byK + aggregates("sum SUM n", "rows COUNT_ANY none"),
		Input:    "k | n:Integer",
		Want:     "k | sum:Integer | rows:Integer \n null | null | 0",
	}, {
		Name:     "overflow names the row",
		Settings: byK + aggregates("rows COUNT_ANY n", "sum SUM n"),
		Input:    "k | n:Integer \n a | 1 \n b | 1 \n c | 1 \n d | 9223372036854775807 \n d | 0 \n d | 1",
		WantErr:  `row 6, field "n": the sum overflows an Integer`,
	}, {
		Name:     "text that is no number",
		Settings: aggregates("sum SUM s"),
		Input:    "s \n 1 \n 2 \n 3 \n four",
		WantErr:  `row 4, field "s"`,
	}, {
		Name: "unknown aggregate", Settings: aggregates("sum SUMM n"), Input: "n", WantErr: `"SUMM" is not an aggregate (did you mean "SUM"?)`,
	}, {
		Name: "no aggregate", Settings: aggregates("sum - n"), Input: "n", WantErr: "no type of aggregate is chosen",
	}, {
		Name: "bad percentile", Settings: aggregates("p PERCENTILE n 101"), Input: "n", WantErr: "above 0 and up to 100",
	}}
	for _, step := range []string{"GroupBy", "MemoryGroupBy"} {
		for _, c := range cases {
			c.Type, c.Name = step, step+": "+c.Name
			steptest.Run(t, c)
		}
	}
}

func TestEachGroupStep(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "cumulative averages", Type: "GroupBy",
		Settings: byK + "<all_rows>Y</all_rows>" + aggregates("an CUM_AVG n", "ag CUM_AVG g", "sg CUM_SUM g"),
		Input:    "k | n:Integer | g:BigNumber \n a | null | null \n a | 1 | 0.1 \n a | 2 | 0.2 \n b | 5 | 5",
		Want: `k | n:Integer | g:BigNumber | an:Number | ag:BigNumber | sg:BigNumber
			a | null | null | null | null | null
			a | 1 | 0.1 | 1   | 0.1  | 0.1
			a | 2 | 0.2 | 1.5 | 0.15 | 0.3
			b | 5 | 5   | 5   | 5    | 5`,
	}, steptest.Case{
		Name: "cumulative overflow", Type: "GroupBy",
		Settings: "<all_rows>Y</all_rows>" + aggregates("sum CUM_SUM n"),
		Input:    "n:Integer \n 0 \n 0 \n -9223372036854775807 \n -2",
		WantErr:  `row 4, field "n": the sum overflows`,
	}, steptest.Case{
		Name: "types by their numbers", Type: "MemoryGroupBy", Settings: aggregates("sum 1 n", "distinct 15 n"),
		Input: "n:Integer \n 2 \n 2", Want: "sum:Integer | distinct:Integer \n 4 | 1",
	}, steptest.Case{
		Name: "sums as Numbers", Type: "MemoryGroupBy",
		Settings: aggregates("mean AVERAGE n"),
		Vars:     map[string]string{"KETTLE_COMPATIBILITY_MEMORY_GROUP_BY_SUM_AVERAGE_RETURN_NUMBER_TYPE": "Y"},
		Input:    "n:Integer \n 1 \n 2",
		Want:     "mean:Number \n 1.5",
	}, steptest.Case{
		Name: "statistics of negative values", Type: "UnivariateStats",
		Settings: `<univariate_stats><source_field_name>n</source_field_name><percentile>0.5</percentile><interpolate>N</interpolate>
			<stdDev>N</stdDev></univariate_stats>`,
		Input: "n:Integer \n -1 \n null \n -2 \n -4 \n -9",
		Want: `n(N):Number | n(mean):Number | n(min):Number | n(max):Number | n(median):Number | n(50th percentile):Number
			4 | -4 | -9 | -1 | -3 | -3`,
	}, steptest.Case{
		Name: "statistics of no rows", Type: "UnivariateStats",
		Settings: `<univariate_stats><source_field_name>n</source_field_name></univariate_stats>`,
		Input:    "n:Number",
		Want: `n(N):Number | n(mean):Number | n(stdDev):Number | n(min):Number | n(max):Number | n(median):Number
			0 | NaN | NaN | null | null | null`,
	}, steptest.Case{
		Name: "keys with the same hash in Java", Type: "UniqueRowsByHashSet",
		Input: "s \n Aa \n BB \n Aa", Want: "s \n Aa \n BB",
	})
}

// through runs a step on rows whose fields a table cannot describe.
func through(t *testing.T, step string, fields row.Fields, b row.Batch) (out row.Fields, rows steptest.Table) {
	t.Helper()
	sink := steptest.Sink(func(fields row.Fields, batches []row.Batch) { out, rows = fields, steptest.TableOf(fields, batches...) })
	wiring := steptest.Wiring{
		Step: step, From: map[string]trans.Step{"Input": steptest.Source(fields, b)}, To: map[string]trans.Step{"Output": sink},
	}
	if _, err := wiring.Run(run.NewEnv(variables.New()).Call(runlog.Discard())); err != nil {
		t.Fatal(err)
	}
	return out, rows
}

func TestWhatTheSubjectCarriesDoesNotSpoilAResult(t *testing.T) {
	fields, b := steptest.Table("s \n jan \n mar").Batch()
	fields[0].Length, fields[0].Cuts, fields[0].Descending = 3, true, true
	for _, step := range []string{"GroupBy", "MemoryGroupBy"} {
		out, rows := through(t, fmt.Sprintf("<type>%s</type>%s", step, aggregates("all CONCAT_COMMA s", "least MIN s")), fields, b)
		if out[0].Cuts || !strings.HasSuffix(string(rows), `"jan, mar" | "jan"`) {
			t.Errorf("%s gives %s, and the concatenation is cut: %v", step, rows, out[0].Cuts)
		}
	}
}
