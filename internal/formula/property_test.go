package formula_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/formula"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// drawFormula fills each ? of a shape with a smaller formula.
func drawFormula(t *rapid.T, depth int, shapes, leaves []string) string {
	if depth == 0 {
		return rapid.SampledFrom(leaves).Draw(t, "leaf")
	}
	source := ""
	for n, piece := range strings.Split(rapid.SampledFrom(shapes).Draw(t, "shape"), "?") {
		if n > 0 {
			source += drawFormula(t, rapid.IntRange(0, depth-1).Draw(t, "depth"), shapes, leaves)
		}
		source += piece
	}
	return source
}

func drawNumbers(t *rapid.T) (row.Fields, row.Batch) {
	fields, _ := steptest.Table("i:Integer | j:Integer | x:Number | b:BigNumber | d:Date").Batch()
	size := rapid.SampledFrom([]int64{6, 1000, 1e6, 1e10, math.MaxInt64}).Draw(t, "size")
	digits := func() int64 { return rapid.Int64Range(-size, size).Draw(t, "digits") }
	places := func() int { return rapid.SampledFrom([]int{0, 1, 2, 2, 4, 11}).Draw(t, "places") }
	builder := row.NewBatchBuilder(fields)
	for range rapid.IntRange(1, 6).Draw(t, "rows") {
		values := []row.Value{
			row.Int(digits()), row.Int(digits()), row.Float(float64(digits()) / math.Pow10(places())),
			row.Decimal(apd.New(digits(), int32(1-places()))), row.Int(digits() % 1000 * 21_600_000),
		}
		if rapid.IntRange(0, 3).Draw(t, "long") == 0 {
			values[2].Float /= 7
		}
		if n := rapid.IntRange(0, 20).Draw(t, "null"); n >= 16 {
			values[n-16] = row.Value{}
		}
		builder.Append(values...)
	}
	return fields, builder.Batch()
}

type compiler func(string, formula.Scope, *row.Field) (trans.Kernel, error)

func agreeOn(t *rapid.T, source string, as row.Type, fields row.Fields, batch row.Batch) {
	outcome := func(compile compiler) string {
		result := row.NewField("r", as)
		kernel, err := compile(source, scopeOf(fields), &result)
		if err != nil {
			return err.Error()
		}
		var bad row.Faults
		v := kernel(batch, &bad)
		if v.Type() != result.Type || v.Len() != batch.Len {
			t.Fatalf("%s gives %d of %s for %d of %s", source, v.Len(), v.Type(), batch.Len, result.Type)
		}
		return fmt.Sprint(steptest.TableOf(row.Fields{result}, row.Batch{Columns: []*row.Vector{v}, Len: v.Len()}), bad)
	}
	before := steptest.TableOf(fields, batch)
	slow := outcome(formula.CompileOnDecimals)
	for _, compile := range []compiler{formula.Compile, formula.CompileOnEstimates} {
		if quick := outcome(compile); quick != slow {
			t.Fatalf("%s of\n%s\ngives\n%s\nand on decimals\n%s", source, before, quick, slow)
		}
	}
	if after := steptest.TableOf(fields, batch); after != before {
		t.Fatalf("%s changes its input", source)
	}
}

func TestFastPathsAgreeWithDecimals(t *testing.T) {
	shapes := []string{
		"(?+?)", "(?-?)", "(?*?)", "(?/?)", "(-(?))", "((?)%)", "INT(?)", "ABS(?)", "MOD(?;?)", "MAX(?;?)", "MIN(?;?)",
		"AVERAGE(?;?;?)", "IF(?>?;?;?)", "IF(?=?;1;0)", "IFNA(?;?)", "EVEN(?)", "SQRT(?)",
	}
	leaves := []string{"[i]", "[j]", "[x]", "[b]", "[d]", "0", "3", "100", "0.25", "1.19"}
	rapid.Check(t, func(t *rapid.T) {
		fields, batch := drawNumbers(t)
		for range 10 {
			source := "0+" + drawFormula(t, 3, shapes, leaves)
			agreeOn(t, source, row.Number, fields, batch)
			agreeOn(t, source, row.Integer, fields, batch)
			agreeOn(t, source+`&""`, row.String, fields, batch)
		}
	})
}

func TestEveryFunctionTakesEveryKind(t *testing.T) {
	shapes := []string{"(?+?)", "(?&?)", "(?<?)", "{?;?}", "{?|?}", "IF(?;?;?)"}
	for _, name := range formula.Names() {
		if name[0] >= 'A' && name[0] <= 'Z' && name != "NOW" && name != "REPT" {
			shapes = append(shapes, name+"(?)", name+"(?;?)", name+"(?;?;?)", name+"(?;;?;?)")
		}
	}
	leaves := []string{"[n]", "[x]", "[big]", "[s]", "[d]", "[yes]", "[none]", "[ts]", "NA()", "{}", "1", `""`, "IF([yes];[n];[s])"}
	fields, batch := sample.Batch()
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			as := row.Type(rapid.IntRange(0, int(row.Timestamp)).Draw(t, "type"))
			agreeOn(t, drawFormula(t, 2, shapes, leaves), as, fields, batch)
		}
	})
}
