package java_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/java"
	"github.com/gooseneck/gooseneck/internal/javalib"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func fields() row.Fields {
	return row.Fields{
		row.NewField("n", row.Integer), row.NewField("x", row.Number), row.NewField("s", row.String), row.NewField("b", row.Boolean),
	}
}

type testFields struct{ unknown bool }

func (f testFields) Find(name string) (int, row.Type, bool) {
	if n := fields().Index(name); n >= 0 && !f.unknown {
		return n, fields()[n].Type, true
	}
	return 0, row.None, false
}

func (f testFields) Missing(name string) error {
	if f.unknown {
		return nil
	}
	return errors.New("no field " + name)
}

// drawExpression fills a form, in which N, X, S and B stand for an Integer, a Number, a String and a Boolean.
func drawExpression(t *rapid.T, kind rune, depth int) string {
	forms := map[rune][]string{
		'N': {"n", "3", "0L", "2147483647", "(N + N)", "(N - N)", "(N * N)", "(N / N)", "(N % N)", "(N >>> N)", "(N & N)", "(-N)",
			"(~N)", "((int) (double) X)", "((long) (double) X)", "n.intValue()", "Math.round(X)", "S.length()", "(B ? N : N)", "Long.valueOf(N)", "(B ? null : Long.valueOf(N))",
			"S.indexOf(S)", "S.lastIndexOf(S)", "S.indexOf('a')", "(n != null ? n : N)"},
		'X': {"x", "0.5", "0.0", "(-1e300)", "(X + N)", "(X - X)", "(N * X)", "(X / X)", "(X % X)", "(-X)", "Math.floor(X)",
			"Math.abs(X)", "n.doubleValue()", "(B ? X : N)"},
		'S': {"s", `"a"`, `""`, `" É "`, "(S + S)", "(S + N)", "(X + S)", "(S + B)", "S.trim()", "S.toUpperCase()", "(B ? S : S)", "(B ? S : null)",
			"S.substring((int) (long) N)", "S.substring(1, S.length())", `S.replace("a", "bb")`, "S.replace(' ', '_')", "S.replace(S, S)", `S.replace("a", true ? null : "c")`, "(s == null ? S : S)"},
		'B': {"b", "true", "(n == null)", "(s != null)", "(N < N)", "(X >= N)", "(N == 3)", "(B && B)", "(B || B)", "(!B)", "(B != true)",
			"S.equals(S)", "S.equals(N)", "S.contains(S)", "(B ? B : B)", "S.isEmpty()", "S.equalsIgnoreCase(S)", "(s == null || B)", "(B & B)"},
	}[kind]
	if depth == 0 {
		forms = forms[:4]
	}
	var text strings.Builder
	for _, r := range rapid.SampledFrom(forms).Draw(t, "form") {
		if strings.ContainsRune("NXSB", r) {
			text.WriteString(drawExpression(t, r, depth-1))
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}

func TestColumnsAgreeWithRows(t *testing.T) {
	rows := row.NewBatchBuilder(fields())
	for i, n := range []int64{0, 1, -7, 3, math.MinInt64, math.MaxInt64, 1 << 31, 64} {
		cells := []row.Value{
			row.Int(n), row.Float([]float64{0, -2.5, 1e19, math.NaN()}[i%4]), row.Text([]string{"a", " ß ", ""}[i%3]), row.Bool(i%2 == 0),
		}
		rows.Append(cells...)
		cells[i%4] = row.Value{}
		rows.Append(cells...)
	}
	b := rows.Batch()
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 3).Draw(t, "type")
		source := drawExpression(t, rune("NXSB"[n]), 3)
		var results [2][]string
		// A cast to Object has no form for whole columns.
		for way, text := range []string{source, "(Object) " + source} {
			expression, err := java.CompileExpression(text, testFields{})
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			var bad row.Faults
			column := expression.Column(&javalib.Env{}, b, fields()[n].Type, &bad)
			for i := range b.Len {
				results[way] = append(results[way], javalib.FromVector(column, i).String())
			}
			results[way] = append(results[way], fmt.Sprint(bad))
		}
		if !slices.Equal(results[0], results[1]) {
			t.Fatalf("%s:\n%q\n%q", source, results[0], results[1])
		}
	})
}

func TestUnknownFieldsStillShowWhatIsUnsupported(t *testing.T) {
	for source, want := range map[string]string{
		`a.trim().length() > b ? Long.valueOf(c) : -d[0]`: "<nil>",
		`new java.text.SimpleDateFormat(a).parse(b)`:      "<nil>",
		`a + com.acme.Tool.run(b)`:                        "com.acme.Tool is not supported",
		`a.frobnicate()`:                                  "frobnicate is not supported",
		`Math.frobnicate(a)`:                              "Math.frobnicate is not supported",
	} {
		if _, err := java.CompileExpression(source, testFields{unknown: true}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}
