package mask_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/mask"
)

type fataler interface{ Fatal(args ...any) }

func number(t fataler, pattern string, o mask.NumberOptions) *mask.Number {
	n, err := mask.CompileNumber(pattern, o)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func symbols(decimal, grouping string) mask.NumberOptions {
	return mask.NumberOptions{Symbols: mask.Symbols{Decimal: decimal, Grouping: grouping, Currency: "€"}}
}

// outcome is a value's text, or else the error's.
func outcome[T any](v T, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(v)
}

func TestAppendFloat(t *testing.T) {
	for _, c := range []struct {
		pattern string
		v       float64
		want    string
	}{
		{"0.00", 2.675, "2.67"}, {"0.00", 0.125, "0.12"}, {"0.00", 0.375, "0.38"}, {"0.00", 0.005, "0.01"},
		{"0.00", -0.001, "-0.00"}, {"0.00", 99.999, "100.00"}, {"0.00", 1e21, "1000000000000000000000.00"},
		{"#.##", 0.5, "0.5"}, {"#.00", 0.5, ".50"}, {"#", 0, "0"}, {"#", 2.5, "2"}, {"0.", 3, "3."},
		{"", 1234567.8915, "1,234,567.891"}, {"", 0.0005, "0.001"}, {"0.000", 0.0005, "0.000"},
		{"#,##,##0", 1234567, "1,234,567"}, {"0,000", 5, "0,005"},
		{"#.####################", 0.30000000000000004, "0.30000000000000004"},
		{"#", 1.2345678901234568e17, "123456789012345680"},
		{"0.0;(#)", -1.25, "(1.2)"}, {" 000;-000", 5, " 005"}, {"0.0%", 0.1234, "12.3%"}, {"0‰", 0.5, "500‰"},
		{"'#'0' o''clock'", 5, "#5 o'clock"}, {"¤¤ 0", -5, "-USD 5"},
		{"0.00E0", 12345, "1.23E4"}, {"0.00E0", 2405, "2.41E3"}, {"0.00E00", 0, "0.00E00"},
		{"##0.##E0", 0.00012345, "123.45E-6"}, {"00.#E0", 99999, "10E4"},
		{"0", math.Inf(-1), "-∞"}, {"0", math.NaN(), "\uFFFD"},
	} {
		got := number(t, c.pattern, mask.NumberOptions{}).AppendFloat([]byte("="), c.v)
		if string(got) != "="+c.want {
			t.Errorf("%v under %s is %s, want %s", c.v, c.pattern, got[1:], c.want)
		}
	}
}

func TestAppendExact(t *testing.T) {
	for _, c := range []struct {
		pattern    string
		options    mask.NumberOptions
		text, want string
	}{
		{"#", symbols("", ""), "-9223372036854775808", "-9223372036854775808"},
		{"0%", symbols("", ""), "9223372036854775807", "922337203685477580700%"},
		{"000000000000", symbols("", ""), "42", "000000000042"},
		{"#,##0.00", symbols(",", "\u00a0"), "-1234567", "-1\u00a0234\u00a0567,00"},
		{"#,##0.00 ¤", symbols(",", "."), "1234567.891", "1.234.567,89 €"},
		{"0.00", symbols("", ""), "2.675", "2.68"},
		{"0.00", symbols("", ""), "2.665", "2.66"},
		{"0.0", symbols("", ""), "-0", "0.0"},
		{"0.00", symbols("", ""), "20000000000000000000.05", "20000000000000000000.05"},
		{"0.00", symbols("", ""), "340282366920938463463374607431768211455", "340282366920938463463374607431768211455.00"},
		{"0.00", symbols("", ""), "1234567890123456789012345678901234567890.125", "1234567890123456789012345678901234567890.12"},
		{"0.0", symbols("", ""), "99999999999999999999999.95", "100000000000000000000000.0"},
		{"0.0", mask.NumberOptions{MaxFraction: 50}, "1.23456", "1.23456"},
	} {
		n := number(t, c.pattern, c.options)
		v, _, err := apd.NewFromString(c.text)
		if err != nil {
			t.Fatal(err)
		}
		if got := n.AppendDecimal(nil, v); string(got) != c.want {
			t.Errorf("BigNumber %s under %s is %s, want %s", c.text, c.pattern, got, c.want)
		}
		if i, err := v.Int64(); err == nil && string(n.AppendInt(nil, i)) != c.want {
			t.Errorf("Integer %d under %s is %s, want %s", i, c.pattern, n.AppendInt(nil, i), c.want)
		}
	}
}

func TestParseNumber(t *testing.T) {
	const tooLarge = "it lies outside the range"
	plain, lenient := mask.NumberOptions{}, mask.NumberOptions{Lenient: true}
	for _, c := range []struct {
		pattern                 string
		options                 mask.NumberOptions
		text                    string
		integer, float, decimal string // how each outcome starts, where it is an error
	}{
		{"#", plain, "-5.70", "-5", "-5.7", "-5.70"},
		{"#", plain, "-0", "0", "-0", "0"},
		{"", plain, "1,2,34.", "1234", "1234", "1234"},
		{"#", plain, "1.5E3", "1500", "1500", "1.5E+3"},
		{"#", plain, "１２", "12", "12", "12"},
		{"#", plain, "-9223372036854775808", "-9223372036854775808", "-9.223372036854776e+18", "-9223372036854775808"},
		{"#", plain, "9223372036854775808", tooLarge, "9.223372036854776e+18", "9223372036854775808"},
		{"#", plain, "1E999999999999", tooLarge, "it is too large", "a BigNumber has at most"},
		{"#", plain, "1E-999999999", "0", "0", "a BigNumber has at most"},
		{"#", plain, "∞", "it is not finite", "+Inf", "it is not finite"},
		{"0%", plain, "150%", "1", "1.5", "1.5"},
		{"0%", plain, "150", `it does not end with "%"`, `it does not end with "%"`, "150"},
		{"0;(0)", plain, "(5)", "-5", "-5", "-5"},
		{"¤ #,##0.00", symbols(",", "."), "€ 1.234,50", "1234", "1234.5", "1234.50"},
		{"#", lenient, "12.5 kg", "12", "12.5", "12.5"},
		{"#", plain, "+1.5e+3", `unexpected "+"`, `unexpected "+"`, "1.5E+3"},
	} {
		n := number(t, c.pattern, c.options)
		var decimal apd.Decimal
		got := []string{
			outcome(n.ParseInt(c.text)), outcome(n.ParseFloat(c.text)), outcome(&decimal, n.ParseDecimal(c.text, &decimal)),
		}
		for i, want := range []string{c.integer, c.float, c.decimal} {
			if got[i] != want && (!strings.Contains(want, " ") || !strings.HasPrefix(got[i], want)) {
				t.Errorf("%q under %s gives %s, want %s", c.text, c.pattern, got[i], want)
			}
		}
	}
}

func TestNumberErrorsNameTheCause(t *testing.T) {
	n := number(t, "#.##", mask.NumberOptions{})
	for text, want := range map[string]string{
		"12,50": `is the decimal symbol ","?`,
		"1,000": `is "," the decimal symbol, or does the mask need grouping, as in #,##0.###?`,
		"12x":   `unexpected "x" at character 3`,
		"1.2.3": `unexpected "." at character 4`,
		"\t1":   `it has blanks around it; set the trim type to "both"`,
		"1E+3":  "an exponent is written as in 1E3 or 1E-3",
		"-":     "it has no digits",
		"":      "it has no digits",
	} {
		if got := outcome(n.ParseFloat(text)); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestMalformedNumberMasks(t *testing.T) {
	for _, pattern := range []string{"0#", "0.#0", "#.#.#", "#,", "0,##", "0E", "'0", "0%%", ";0", "0;0;0"} {
		if _, err := mask.CompileNumber(pattern, mask.NumberOptions{}); err == nil {
			t.Errorf("%s is accepted", pattern)
		}
	}
}

func TestReprintsUsualText(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		integer       bool
	}{
		{"#", "0", true}, {"#", "-123", true}, {"000", "007", true}, {"0.00", "-0.50", false},
		{"#.##", "12.5", false}, {"#.##", "12", false}, {"#.##", "0.25", false},
	} {
		if !number(t, c.pattern, mask.NumberOptions{}).Reprints(c.text, c.integer) {
			t.Errorf("%s does not reprint %s", c.pattern, c.text)
		}
	}
}

func TestAppendJavaDouble(t *testing.T) {
	for v, want := range map[float64]string{
		0: "0.0", 100: "100.0", -1.5: "-1.5", 0.001: "0.001", 0.0001: "1.0E-4", 9999999.125: "9999999.125",
		1e7: "1.0E7", 1.2345e100: "1.2345E100", math.Inf(-1): "-Infinity", math.NaN(): "NaN",
	} {
		if got := mask.AppendJavaDouble(nil, v); string(got) != want {
			t.Errorf("%v is %s, want %s", v, got, want)
		}
	}
}
