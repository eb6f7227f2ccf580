package arith_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/arith"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func integer(n int64) *row.Vector { return row.Ints(row.Integer, []int64{n}, nil) }

func decimal(t *testing.T, text string) *row.Vector {
	d, _, err := apd.NewFromString(text)
	if err != nil {
		t.Fatal(err)
	}
	return row.Repeat(row.BigNumber, row.Decimal(d), 1)
}

func TestIntegersAreExactOrFaults(t *testing.T) {
	numbers := rapid.OneOf(rapid.Int64(), rapid.SampledFrom([]int64{math.MinInt64, math.MaxInt64, -1, 0, 1 << 32, -1 << 31}))
	rapid.Check(t, func(t *rapid.T) {
		x, y := numbers.Draw(t, "x"), numbers.Draw(t, "y")
		for name, c := range map[string]struct {
			kernel arith.Binary
			model  func(z, x, y *big.Int) *big.Int
		}{
			"+": {arith.Add, (*big.Int).Add}, "-": {arith.Subtract, (*big.Int).Sub}, "*": {arith.Multiply, (*big.Int).Mul},
			"/": {arith.Division{}.Divide, (*big.Int).Quo}, "%": {arith.Remainder, (*big.Int).Rem},
		} {
			var bad row.Faults
			got, want := c.kernel(integer(x), integer(y), &bad).Value(0), row.Value{}
			if y != 0 || name != "/" && name != "%" {
				if exact := c.model(new(big.Int), big.NewInt(x), big.NewInt(y)); exact.IsInt64() {
					want = row.Int(exact.Int64())
				}
			}
			if got != want || (len(bad) == 0) != want.Valid {
				t.Fatalf("%s: got %v with faults %v, want %v", name, got, bad, want)
			}
		}
	})
}

func TestNumbersRoundAsTheirDecimals(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := float64(rapid.Int64Range(-1e15, 1e15).Draw(t, "digits")) / math.Pow10(rapid.IntRange(0, 8).Draw(t, "scale"))
		x = rapid.SampledFrom([]float64{x, math.Nextafter(x, 1e300), math.Nextafter(x, -1e300)}).Draw(t, "x")
		d, _ := row.FloatToDecimal(x)
		for places := int64(-2); places < 9; places++ {
			for way := arith.HalfCeiling; way < arith.Unnecessary; way++ {
				var bad row.Faults
				got := arith.Round(row.Floats([]float64{x}, nil), integer(places), integer(int64(way)), &bad).Floats()[0]
				exact := arith.Round(row.Repeat(row.BigNumber, row.Decimal(d), 1), integer(places), integer(int64(way)), &bad)
				if want, _ := exact.Decimals()[0].Float64(); math.Float64bits(got) != math.Float64bits(want) || len(bad) > 0 {
					t.Fatalf("%d places, way %d: got %v, want %v; faults %v", places, way, got, want, bad)
				}
			}
		}
	})
}

func TestWaysToRound(t *testing.T) {
	for text, want := range map[string][8]string{ // from HalfCeiling to HalfEven
		"2.5":    {"3", "3", "2", "3", "2", "3", "2", "2"},
		"-3.5":   {"-3", "-4", "-3", "-3", "-4", "-4", "-3", "-4"},
		"-0.001": {"0", "-1", "0", "0", "-1", "0", "0", "0"},
	} {
		for n, want := range want {
			if got := arith.Round(decimal(t, text), integer(0), integer(int64(n-1)), nil).Decimals()[0].String(); got != want {
				t.Errorf("%s in way %d: got %s, want %s", text, n-1, got, want)
			}
		}
	}
}

func TestBigNumbers(t *testing.T) {
	divide := arith.Division{}.Divide
	for _, c := range []struct {
		kernel     arith.Binary
		x, y, want string
	}{
		{arith.Add, "0.10", "-0.1", "0.00"},
		{arith.Multiply, "1.50", "4", "6"},
		{arith.Multiply, "1.50", "3", "4.50"},
		{arith.Multiply, "1e9000", "1e9000", "fault"},
		{divide, "1.50", "3", "0.50"},
		{divide, "100", "0.5", "200"},
		{divide, "2", "3", "0.6666666666666666666666666666666667"},
		{divide, "1234567890123456789012345678901234567891", "8", "154320986265432098626543209862654320986.375"},
		{divide, "1", "0", "fault"},
		{arith.Division{Digits: 3, Rounding: apd.RoundDown}.Divide, "2", "3", "0.666"},
		{arith.Remainder, "-7.5", "2", "-1.5"},
	} {
		var bad row.Faults
		got := c.kernel(decimal(t, c.x), decimal(t, c.y), &bad).Decimals()[0].Text('f')
		if len(bad) > 0 {
			got = "fault"
		}
		if got != c.want {
			t.Errorf("%s and %s: got %s, want %s", c.x, c.y, got, c.want)
		}
	}
}
