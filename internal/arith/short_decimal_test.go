package arith

import (
	"testing"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
)

func TestShortDecimalsAgreeWithTheLibrary(t *testing.T) {
	decimal := rapid.Custom(func(t *rapid.T) *apd.Decimal {
		return apd.New(rapid.Int64().Draw(t, "digits"), rapid.Int32Range(-20, 1).Draw(t, "exponent"))
	})
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			x, y := decimal.Draw(t, "x"), decimal.Draw(t, "y")
			var got, want apd.Decimal
			compare := func(done bool, operator string) {
				if want.Negative = want.Negative && !want.IsZero(); done && got.CmpTotal(&want) != 0 {
					t.Fatalf("%v %s %v is %v, want %v", x, operator, y, &got, &want)
				}
			}
			_, _ = apd.BaseContext.Add(&want, x, y)
			compare(addShort(shortOf(x), shortOf(y)).store(&got), "+")
			_, _ = apd.BaseContext.Sub(&want, x, y)
			compare(subtractShort(shortOf(x), shortOf(y)).store(&got), "-")
			_, _ = apd.BaseContext.Mul(&want, x, y)
			dropZeroFraction(&want)
			compare(multiplyShort(shortOf(x), shortOf(y)).withoutZeroFraction().store(&got), "*")
			exponent, mode := rapid.Int32Range(-19, 1).Draw(t, "rounded to"), rapid.SampledFrom([]Rounding{Up, Floor, HalfUp, HalfEven}).Draw(t, "mode")
			if Rescale(got.Set(x), exponent, mode) != rescaleLong(want.Set(x), exponent, mode) || got.CmpTotal(&want) != 0 {
				t.Fatalf("%v rounds to %v, want %v", x, &got, &want)
			}
			if !y.IsZero() {
				_ = Division{}.divideLong(&want, x, y)
				compare(divideShort(&got, x, y), "/")
				long := new(apd.Decimal).Set(&want)
				if Rescale(got.Set(long), exponent, mode) != rescaleLong(want.Set(long), exponent, mode) || got.CmpTotal(&want) != 0 {
					t.Fatalf("%v rounds to %v, want %v", long, &got, &want)
				}
				_ = Division{Digits: 100, Rounding: apd.Round05Up}.divideLong(&want, x, y)
				rescaleLong(&want, exponent, mode)
				compare(DivideShort(&got, x, y, exponent, mode), "/, rounded,")
			}
		}
	})
}
