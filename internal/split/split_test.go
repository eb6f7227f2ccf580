package split_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/split"
)

var csv = split.Dialect{Separator: ",", Enclosure: `"`}

func newReader(text string, d split.Dialect) *split.Reader {
	return split.NewReader(split.Source{Reader: strings.NewReader(text), Name: "in", Size: int64(len(text))}, &d)
}

// readAll gives each record as its line and its first three values, and then any error.
func readAll(r *split.Reader) []string {
	var records []string
	for {
		c, err := r.Next()
		if errors.Is(err, io.EOF) {
			return records
		} else if err != nil {
			return append(records, err.Error())
		}
		columns := c.Columns(3)
		for i, line := range c.Lines() {
			var values []string
			for _, column := range columns {
				value := c.Text()[column.Spans[i].Start:column.Spans[i].End]
				if (value == "") != (column.Nulls != nil && column.Nulls[i]) {
					value = "wrong null"
				}
				values = append(values, value)
			}
			records = append(records, fmt.Sprintf("%d:%s", line, strings.Join(values, "|")))
		}
	}
}

func TestRecords(t *testing.T) {
	for _, c := range []struct {
		name, text string
		dialect    split.Dialect
		want       []string
	}{
		{"line ends", "a\r\nb\rc\n\r\n\nd", csv, []string{"1:a||", "2:b||", "3:c||", "6:d||"}},
		{"blank kept", "a\r\n\r\nb\n", split.Dialect{KeepBlank: true}, []string{"1:a||", "2:||", "3:b||"}},
		{"surplus", "a,b,c,\"d\ne\"\nf", csv, []string{"1:a|b|c", "3:f||"}},
		{"enclosed", "\"a,\"\"b\r\n\",\"\",\"\"\"\"\nc", csv, []string{"1:a,\"b\r\n||\"", "3:c||"}},
		{"plain breaks", "\"a\r\nb\rc\"\nd", split.Dialect{Enclosure: `"`, PlainBreaks: true}, []string{"1:a\nb\nc||", "4:d||"}},
		{"stray", "5\" disk,x\"\"\ny\"", csv, []string{`1:5" disk|x""|`, `2:y"||`}},
		{"stray inside", `"5" disk","say "hi" there, Al",x`, csv, []string{`1:5" disk|say "hi" there, Al|x`}},
		{"not enclosed after all", `"Big" Joe,"a"  ,b`, csv, []string{`1:"Big" Joe|a|b`}},
		{"long tokens", "a||''b||''''c''||d|e", split.Dialect{Separator: "||", Enclosure: "''"}, []string{"1:a|b||''c|d|e"}},
		{"escape", `a\,b\\,"c\"""d",\e`, split.Dialect{Separator: ",", Enclosure: `"`, Escape: `\`}, []string{`1:a,b\|c"""d|\e`}},
		{"one line", "\"a\nb,c", split.Dialect{Separator: ",", Enclosure: `"`, OneLine: true}, []string{`1:"a||`, "2:b|c|"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := readAll(newReader(c.text, c.dialect)); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"a\n\"x\ny\",\"b\nc\n":                "in line 3: the enclosure that opens at \"\\\"b\" never closes",
		"a\n\"b,c\nd,\"e\",f\n":               "in line 2: the enclosure that opens",
		"a\n" + strings.Repeat("b", 200):      "in line 2: the line is longer than the limit",
		"a\n\"" + strings.Repeat("b,\n", 200): "in line 2: the enclosure that opens here does not close within the limit",
	} {
		if got := readAll(newReader(text, csv).Tune(16, 100, false)); len(got) != 2 || !strings.HasPrefix(got[1], want) {
			t.Errorf("%q gave %q, want a record and %q", text, got, want)
		}
	}
}

// checkPathsAgree holds the masks to the grammar, and both to themselves at any size of chunk and of read.
func checkPathsAgree(t interface{ Fatalf(string, ...any) }, text string, d split.Dialect, chunkSize int) {
	want := readAll(newReader(text, d).Tune(len(text)+2, split.MaxRecord, true))
	pipe := split.Source{Reader: iotest.OneByteReader(strings.NewReader(text)), Name: "in", Size: -1}
	for name, r := range map[string]*split.Reader{
		"masks":            newReader(text, d),
		"masks in parts":   newReader(text, d).Tune(chunkSize, split.MaxRecord, false),
		"grammar in parts": newReader(text, d).Tune(chunkSize, split.MaxRecord, true),
		"pipe":             split.NewReader(pipe, &d).Tune(64, split.MaxRecord, false),
	} {
		if got := readAll(r); !slices.Equal(got, want) {
			t.Fatalf("%q by %s gave %q, want %q", text, name, got, want)
		}
	}
}

func dialects() []split.Dialect {
	return []split.Dialect{
		csv, {}, {Separator: ","}, {Enclosure: `"`}, {Separator: ",", Enclosure: `"`, KeepBlank: true, PlainBreaks: true},
		{Separator: ",a", Enclosure: `""`}, {Separator: ",", Enclosure: `"`, Escape: `\`}, {Separator: " ", Enclosure: `"`},
		{Separator: ",a", Enclosure: `"`}, {Separator: ",,", Enclosure: `"`}, {Separator: "bbb"}, {Separator: `,"`, Enclosure: `"`},
		{Separator: strings.Repeat("b", 87), Enclosure: `"`},
	}
}

func TestPathsAgree(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"a", ",", ",", `"`, `,"a",`, `,"a""b"` + "\n", `,"` + "\r\n" + `",`, "\n", "\r", "\r\n", " ", `\`, strings.Repeat("b", 29),
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 60).Draw(t, "text"), "")
		for _, d := range dialects() {
			checkPathsAgree(t, text, d, rapid.IntRange(2, 200).Draw(t, "chunk"))
		}
	})
}

func TestWrittenValuesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		var want []string
		for range rapid.IntRange(1, 20).Draw(t, "records") {
			values := rapid.SliceOfN(rapid.StringMatching(`[a,"\né ]{0,12}`), 3, 3).Draw(t, "values")
			want = append(want, fmt.Sprintf("%d:%s", strings.Count(text.String(), "\n")+1, strings.Join(values, "|")))
			for n, value := range values {
				if strings.ContainsAny(value, ",\n") || strings.HasPrefix(value, `"`) {
					values[n] = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
				}
			}
			text.WriteString(strings.Join(values, ",") + "\n")
		}
		if got := readAll(newReader(text.String(), csv).Tune(100, split.MaxRecord, false)); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func FuzzPathsAgree(f *testing.F) {
	f.Add("a,\"b\"\"\r\n\",5\" c\r\n\n\"d\" e,\\,"+strings.Repeat(`"x",y`+"\n", 12), uint8(0), uint8(7))
	f.Fuzz(func(t *testing.T, text string, dialect, chunkSize uint8) {
		all := dialects()
		checkPathsAgree(t, text, all[int(dialect)%len(all)], int(chunkSize)+2)
	})
}

func BenchmarkColumns(b *testing.B) {
	const rows = 100_000
	var text strings.Builder
	for i := range rows {
		note := [...]string{"repeat order", "leave at the front desk", `"ring, then wait"`, "", `"say ""hi"""`, "café"}[i*i/7%6]
		fmt.Fprintf(&text, "%d,%d,SKU-%05d,%d,%d.67,4.40,2024-12-01,cancelled,London,%s\n", i, i*7919%200_000, i%50_000, i%20, i%999, note)
	}
	for name, byGrammar := range map[string]bool{"masks": false, "grammar": true} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				r := newReader(text.String(), csv).Tune(256<<10, split.MaxRecord, byGrammar)
				for c, err := r.Next(); err == nil; c, err = r.Next() {
					c.IsUTF8()
					c.Columns(10)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
		})
	}
}
