package row

import (
	"bytes"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/mask"
)

var mixedText = rapid.StringOfN(rapid.SampledFrom([]rune("aaaaaaaaaaZ  \x00\x01éЖ中\u2003\u3000\ue000😀")), 0, 40, -1)

func TestEncodeAgreesWithAppend(t *testing.T) {
	keys := (&Rules{}).Keys(Fields{NewField("a", String), NewField("b", Integer), NewField("c", String)})
	rapid.Check(t, func(t *rapid.T) {
		rows := NewBatchBuilder(Fields{NewField("a", String), NewField("b", Integer), NewField("c", String)})
		for range 20 {
			rows.Append(Text(rapid.StringMatching(`[a-cé]{0,35}`).Draw(t, "a")), Int(rapid.Int64().Draw(t, "b")), Text(mixedText.Draw(t, "c")))
		}
		b := rows.Batch()
		encoded := keys.Encode(b)
		for i := range b.Len {
			if want := keys.Append(nil, b, i); !bytes.Equal([]byte(encoded.Text(i)), want) {
				t.Fatalf("row %d has the key %q, want %q", i, encoded.Text(i), want)
			}
		}
	})
}

func TestTextIsMeasuredAndTrimmedByCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := mixedText.Draw(t, "s")
		units := 0
		for at, r := range s {
			if got := Offset(s, units); got != at {
				t.Fatalf("unit %d is at %d, want %d", units, got, at)
			}
			units += utf16.RuneLen(r)
		}
		if Length(s) != units || TrimBoth.Apply(s) != strings.TrimFunc(s, IsSpace) {
			t.Fatalf("the length is %d, and trimmed it is %q", Length(s), TrimBoth.Apply(s))
		}
	})
}

func TestAmountsConvertAsTheirDigitsDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		amount := apd.New(rapid.Int64().Draw(t, "digits"), rapid.Int32Range(-24, 0).Draw(t, "exponent"))
		x, _ := strconv.ParseFloat(amount.String(), 64)
		if got, _ := fromDecimals("", Number).One(BigNumber, Decimal(amount)); got.Float != x {
			t.Fatalf("%v is the Number %v, want %v", amount, got.Float, x)
		}
		digits, _, _ := strings.Cut(amount.Text('f'), ".")
		whole, _ := strconv.ParseInt(digits, 10, 64)
		if got, _ := fromDecimals("", Integer).One(BigNumber, Decimal(amount)); got.Int != whole {
			t.Fatalf("%v is the Integer %v, want %v", amount, got.Int, whole)
		}
		want, _, _ := apd.NewFromString(string(mask.AppendJavaDouble(nil, x)))
		if got, _ := FloatToDecimal(x); got.CmpTotal(want) != 0 {
			t.Fatalf("%v is the BigNumber %v, want %v", x, got, want)
		}
		var unpacked apd.Decimal
		if unpackDecimal(&unpacked, string(packDecimal(nil, amount))); unpacked.CmpTotal(amount) != 0 {
			t.Fatalf("%v is unpacked as %v", amount, &unpacked)
		}
	})
}
