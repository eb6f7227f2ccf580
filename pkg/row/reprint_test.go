package row_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gooseneck/gooseneck/pkg/row"
)

func TestWhatReprintsIsFormattedTheSame(t *testing.T) {
	random, rules, reprinted := rand.New(rand.NewPCG(1, 2)), &row.Rules{}, 0
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	format := func() row.Format {
		f := row.Format{Mask: pick("", "#", "0", "000", "0.00", "#.00", "#.##", "00.0#", "#,##0.00", "#,###", " #")}
		if random.IntN(4) == 0 {
			f.Decimal, f.Grouping = ",", pick(".", "")
		}
		return f
	}
	for range 3000 {
		f, read := row.NewField("n", []row.Type{row.Integer, row.Number}[random.IntN(2)]), format()
		if f.Lazy, f.ReadAs, f.Format = true, &read, read; random.IntN(2) == 0 {
			f.Format = format()
		}
		reprints := rules.Reprints(f)
		decode, _ := rules.Decoder(f)
		write, _ := rules.Formatter(f)
		for range 50 {
			text := pick("", "", "", "-") + pick("", "0", "1", "07", "007", "19", "999", "1000", "123456", "12345678", "1:") +
				pick("", "", ".", ".5", ".50", ".05", ",25", ".125", "/00")
			v := row.Texts(f.Type, "9,\xff\xff\xff\xff\xff\xff"+text, []row.Span{{Start: 8, End: uint32(8 + len(text))}}, nil)
			if text == "" || !reprints(v) {
				continue
			}
			reprinted++
			var bad row.Faults
			if got := string(write(nil, decode(v, &bad), 0)); got != text || len(bad) > 0 {
				t.Fatalf("the %s %q read as %+v is written %q as %+v, with faults %v", f.Type, text, read, got, f.Format, bad)
			}
		}
	}
	if reprinted < 5000 {
		t.Errorf("only %d texts were taken to reprint", reprinted)
	}
}
