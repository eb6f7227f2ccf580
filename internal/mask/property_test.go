package mask_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/mask"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
)

func drawNumberMask(t *rapid.T) *mask.Number {
	pattern := rapid.OneOf(
		rapid.StringMatching(`(#,##)?[#0](\.(0|00|#|##)#{0,5})?`),
		rapid.StringMatching(`\$?(#,#|#{0,2})(0{1,3}|#)(\.0{0,4}#{0,18})?[%‰]?(;\(0\))?`),
	).Draw(t, "pattern")
	pair := rapid.SampledFrom([][2]string{{".", ","}, {",", "."}, {",", ","}, {",", "\u00a0"}}).Draw(t, "symbols")
	return number(t, pattern, symbols(pair[0], pair[1]))
}

func same(t fataler, what, fast, general string) {
	if fast != general {
		t.Fatal(fmt.Sprintf("%s gives %s, but %s on the general path", what, fast, general))
	}
}

func checkFormatting(t fataler, n *mask.Number, coefficient int64, places uint8) {
	general, decimal := n.General(), apd.New(coefficient, -int32(places))
	float := float64(coefficient) / math.Pow10(int(places))
	same(t, "Integer", string(n.AppendInt(nil, coefficient)), string(general.AppendInt(nil, coefficient)))
	same(t, "Number", string(n.AppendFloat(nil, float)), string(general.AppendFloat(nil, float)))
	same(t, "BigNumber", string(n.AppendDecimal(nil, decimal)), string(general.AppendDecimal(nil, decimal)))
}

func checkParsing(t fataler, n *mask.Number, s string) {
	general := n.General()
	var a, b apd.Decimal
	same(t, s, outcome(n.ParseInt(s)), outcome(general.ParseInt(s)))
	same(t, s, outcome(n.ParseFloat(s)), outcome(general.ParseFloat(s)))
	same(t, s, outcome(&a, n.ParseDecimal(s, &a)), outcome(&b, general.ParseDecimal(s, &b)))
	if v, err := n.ParseInt(s); n.Reprints(s, true) {
		same(t, "reprinting an Integer", s, outcome(string(n.AppendInt(nil, v)), err))
	}
	if v, err := n.ParseFloat(s); n.Reprints(s, false) {
		same(t, "reprinting a Number", s, outcome(string(n.AppendFloat(nil, v)), err))
	}
}

func TestNumberFastPathsAgreeWithGeneral(t *testing.T) {
	texts := rapid.StringMatching(`-?[0-9]{0,3}([.,][0159]{0,4}){0,2}|-?[0-9]{1,20}([.,][0-9]{1,9})?|[-0-9.,E:/]{0,9}`)
	rapid.Check(t, func(t *rapid.T) {
		n := drawNumberMask(t)
		for range 50 {
			coefficient, places := rapid.Int64().Draw(t, "coefficient"), rapid.Uint8Max(20).Draw(t, "places")
			checkFormatting(t, n, coefficient, places)
			checkFormatting(t, n, coefficient/10*10+5, places)
			checkFormatting(t, n, coefficient%1e8, places%4)
			checkParsing(t, n, texts.Draw(t, "text"))
			checkParsing(t, n, string(n.AppendFloat(nil, float64(coefficient)/7)))
		}
	})
}

func checkDate(t fataler, d *mask.Date, millis int64, text string) {
	general := d.General()
	nanos := int32(uint64(millis) % 999983)
	same(t, "a date", string(d.Append(nil, millis, nanos)), string(general.Append(nil, millis, nanos)))
	same(t, text, fmt.Sprint(d.Parse(text)), fmt.Sprint(general.Parse(text)))
}

func TestDateFastPathAgreesWithGeneral(t *testing.T) {
	letters := []string{"yyyy", "MM", "dd", "HH", "mm", "ss", "SSS", "SSSSSS", "d", "M", "H", "yy", "MMM", "MMMM", "hh", "h", "a", "XXX", "X", "Z", "S"}
	rapid.Check(t, func(t *rapid.T) {
		pattern := ""
		initial := func(s string) byte { return s[0] }
		for _, field := range rapid.SliceOfNDistinct(rapid.SampledFrom(letters), 1, 7, initial).Draw(t, "fields") {
			pattern += field + rapid.SampledFrom([]string{"", "-", "/", " ", "'T'", "年"}).Draw(t, "separator")
		}
		zone := rapid.SampledFrom([]string{"UTC", "Europe/Berlin", "America/Sao_Paulo"}).Draw(t, "zone")
		d := date(t, pattern, zone, mask.DateOptions{
			Lenient: rapid.Bool().Draw(t, "lenient"), Timestamp: rapid.Bool().Draw(t, "timestamp"),
		})
		for range 50 {
			millis := rapid.Int64Range(-800_000, 3_000_000).Draw(t, "day")*calendar.Day +
				rapid.Int64Range(0, calendar.Day).Draw(t, "time")
			text := d.Append(nil, millis, 123456)
			checkDate(t, d, millis, string(text))
			text[rapid.IntRange(0, len(text)-1).Draw(t, "place")] = rapid.ByteRange(' ', ':').Draw(t, "character")
			checkDate(t, d, millis, string(text))
		}
	})
}

func TestValuesCostNoAllocation(t *testing.T) {
	n, d := number(t, "#,##0.0##%", mask.NumberOptions{}), date(t, "EEE d MMM yy h:mm a z", "PST", mask.DateOptions{})
	buf, decimal := make([]byte, 0, 100), apd.New(12345678, -6)
	allocations := testing.AllocsPerRun(10, func() {
		d.Append(n.AppendDecimal(n.AppendFloat(n.AppendInt(buf, 12345), 1.0/3), decimal), 1e12, 0)
		_, errInt := n.ParseInt("1,234.5%")
		_, errFloat := n.ParseFloat("1,234.5%")
		_, _, errDate := d.Parse("Sat 8 Sep 01 6:46 PM PDT")
		if errInt != nil || errFloat != nil || errDate != nil {
			t.Fatal(errInt, errFloat, errDate)
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzNumber(f *testing.F) {
	f.Add("#,##0.00;(#)", ",", "(1.234,5)", int64(-12345), uint8(3))
	f.Add("#.##", "", "12.50", int64(5), uint8(4))
	f.Add("##0.0E0%", "", "1E-3%", int64(1), uint8(0))
	f.Fuzz(func(t *testing.T, pattern, decimal, text string, coefficient int64, places uint8) {
		if n, err := mask.CompileNumber(pattern, symbols(decimal, ".")); err == nil {
			checkFormatting(t, n, coefficient, places)
			checkParsing(t, n, text)
		}
	})
}

func FuzzDate(f *testing.F) {
	f.Add("yyyy-MM-dd HH:mm:ss.SSS", "2024-02-29 13:05:09.123", int64(1e12), false)
	f.Add("EEE d/M/yy h a z G w W F D", "Thu 29/2/24 1 PM GMT+1:00 AD 9 5 5 60", int64(-1e14), true)
	f.Add("d/M/yyyy H:mm", "1/2/2024 3:04", int64(0), true)
	zone, _ := calendar.Zone("America/Sao_Paulo")
	f.Fuzz(func(t *testing.T, pattern, text string, millis int64, lenient bool) {
		options := mask.DateOptions{Zone: zone, Lenient: lenient, Timestamp: millis&1 == 1}
		if d, err := mask.CompileDate(pattern, options); err == nil {
			checkDate(t, d, millis, text)
		}
	})
}
