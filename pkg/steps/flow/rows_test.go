package flow_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/javarand"
	"github.com/gooseneck/gooseneck/internal/steptest"
)

func numbered(numbers ...int) steptest.Table {
	var table strings.Builder
	table.WriteString("n:Integer")
	for _, n := range numbers {
		fmt.Fprint(&table, "\n", n)
	}
	return steptest.Table(table.String())
}

func upTo(last int) []int {
	numbers := make([]int, last)
	for i := range numbers {
		numbers[i] = i + 1
	}
	return numbers
}

func TestBlockingStep(t *testing.T) {
	steptest.Run(t,
		steptest.Case{Name: "last", Type: "BlockingStep", Input: numbered(upTo(5)...), Want: numbered(5)},
		steptest.Case{Name: "none", Type: "BlockingStep", Input: numbered(), Want: numbered()},
		steptest.Case{
			Name: "all", Type: "BlockingStep", Settings: "<pass_all_rows>Y</pass_all_rows>",
			Input: numbered(upTo(50)...), Want: numbered(upTo(50)...),
		})
}

func TestDetection(t *testing.T) {
	const flag = "<resultfieldname>last</resultfieldname>"
	steptest.Run(t,
		steptest.Case{Type: "DetectEmptyStream", Input: numbered(), Want: "n:Integer\nnull"},
		steptest.Case{Type: "DetectEmptyStream", Input: numbered(1), Want: numbered()},
		steptest.Case{Type: "DetectLastRow", Settings: flag, Input: numbered(), Want: "n:Integer | last:Boolean"},
		steptest.Case{Type: "DetectLastRow", Input: numbered(), WantErr: "not named"},
		steptest.Case{
			Type: "DetectLastRow", Settings: flag, Input: numbered(upTo(4)...),
			Want: "n:Integer | last:Boolean\n1 | N\n2 | N\n3 | N\n4 | Y",
		})
}

func TestCloneRow(t *testing.T) {
	const fromField = `<nrcloneinfield>Y</nrcloneinfield><nrclonefield>n</nrclonefield><addcloneflag>Y</addcloneflag>
		<cloneflagfield>copy</cloneflagfield><addclonenum>Y</addclonenum><clonenumfield>nr</clonenumfield>`
	steptest.Run(t,
		steptest.Case{Name: "fixed", Type: "CloneRow", Settings: "<nrclones>1</nrclones>", Input: numbered(1, 2), Want: numbered(1, 1, 2, 2)},
		steptest.Case{Name: "null", Type: "CloneRow", Settings: fromField, Input: "n:Integer\n1\nnull", WantErr: `row 2, field "n"`},
		steptest.Case{
			Name: "from a field", Type: "CloneRow", Settings: fromField, Input: numbered(-1, 2, 0),
			Want: "n:Integer | copy:Boolean | nr:Integer\n-1 | N | 0\n2 | N | 0\n2 | Y | 1\n2 | Y | 2\n0 | N | 0",
		})
}

func TestDelayWaitsForEachRow(t *testing.T) {
	began := time.Now()
	steptest.Run(t, steptest.Case{
		Type: "Delay", Settings: "<timeout>2</timeout><scaletime>milliseconds</scaletime>", Input: numbered(1, 2, 3), Want: numbered(1, 2, 3),
	})
	if least := time.Duration(len(steptest.Modes())) * 6 * time.Millisecond; time.Since(began) < least {
		t.Errorf("it took less than %v", least)
	}
}

func TestSampleRows(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "overlapping and out of order", Type: "SampleRows", Settings: "<linesrange>9..99, 2..5,0,3..4,5..6</linesrange>",
		Input: numbered(upTo(10)...), Want: numbered(2, 3, 4, 5, 6, 9, 10),
	}, steptest.Case{
		Name: "numbered", Type: "SampleRows", Settings: "<linesrange>2</linesrange><linenumfield>at</linenumfield>",
		Input: numbered(7, 8, 9), Want: "n:Integer | at:Integer\n8 | 2",
	}, steptest.Case{
		Name: "bad range", Type: "SampleRows", Settings: "<linesrange>1-5</linesrange>", Input: numbered(), WantErr: `"1-5" is neither`,
	})
}

func TestReservoirSamplingAgreesWithAPlainReservoir(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size, seed := rapid.IntRange(-1, 8).Draw(t, "size"), rapid.Int64Range(-5, 5).Draw(t, "seed")
		input := upTo(rapid.IntRange(0, 25).Draw(t, "rows"))
		random := javarand.New(seed)
		for range 100 {
			random.Float64()
		}
		var want []int
		for seen, n := range input {
			if seen < size || size == 0 {
				want = append(want, n)
			} else if random.Float64() < float64(size)/float64(seen) {
				want[int(float64(size)*random.Float64())] = n
			}
		}
		steptest.Case{
			Type:     "ReservoirSampling",
			Settings: fmt.Sprintf("<reservoir_sampling><sample_size>%d</sample_size><seed>%d</seed></reservoir_sampling>", size, seed),
			Input:    numbered(input...), Want: numbered(want...),
		}.Check(t)
	})
}
