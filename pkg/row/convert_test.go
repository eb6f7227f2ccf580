package row_test

import (
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func TestConverter(t *testing.T) {
	for _, c := range []struct{ from, value, to, want, wantErr string }{
		{from: "String", value: "1,000", to: "Integer", want: "1000"},
		{from: "String(#)", value: "5.7", to: "Integer", want: "5"},
		{from: "String(#.##)", value: "12,50", to: "Number", wantErr: `"12,50" is not a Number under mask #.##`},
		{from: "String", value: `""`, to: "Date", want: "null"},
		{from: "String", value: "yes", to: "Boolean", want: "Y"},
		{from: "String", value: "2024-2-9 01:02:03.000004", to: "Timestamp", want: "2024-02-09 01:02:03.000004"},
		{from: "String", value: "2001:db8::1", to: "Internet Address", want: "2001:db8:0:0:0:0:0:1"},
		{from: "Internet Address", value: "0.0.1.2", to: "Integer", want: "258"},
		{from: "Number", value: "-2.5", to: "Integer", want: "-2"},
		{from: "Number", value: "1e19", to: "Integer", wantErr: "1.0E19 does not fit an Integer"},
		{from: "Number", value: "0.9", to: "Boolean", want: "N"},
		{from: "Number", value: "0.1", to: "BigNumber", want: "0.1"},
		{from: "Number", value: "3", to: "String", want: "3.0"},
		{from: "BigNumber", value: "-2.9", to: "Integer", want: "-2"},
		{from: "BigNumber", value: "1e19", to: "Integer", wantErr: "does not fit an Integer"},
		{from: "Date(dd/MM/yy)", value: "2024-02-29", to: "String", want: "29/02/24"},
		{from: "Date", value: "2024-02-29", to: "Boolean", wantErr: "a Date cannot be converted to a Boolean"},
		{from: "Date", value: "null", to: "Boolean", want: "null"},
	} {
		fields, b := steptest.Table("f:" + c.from + "\n" + c.value).Batch()
		wantFields, want := steptest.Table("f:" + c.to + "\nnull").Batch()
		convert, err := (&row.Rules{}).Converter(fields[0], wantFields[0].Type)
		if err != nil {
			t.Fatal(err)
		}
		var bad row.Faults
		b.Columns[0] = convert(b.Columns[0], &bad)
		if c.wantErr == "" {
			_, want = steptest.Table("f:" + c.to + "\n" + c.want).Batch()
		}
		if got := steptest.TableOf(wantFields, b); got != steptest.TableOf(wantFields, want) {
			t.Errorf("%v gives %s", c, got)
		}
		if (len(bad) > 0) != (c.wantErr != "") || len(bad) > 0 && !strings.Contains(bad[0].Err.Error(), c.wantErr) {
			t.Errorf("%v gives the faults %v", c, bad)
		}
	}
}

func TestALengthMakesAMask(t *testing.T) {
	for _, c := range []struct {
		typ               row.Type
		length, precision int
		want              string
	}{
		{row.Integer, 3, 0, " 000;-000"},
		{row.Number, 7, 2, " 00000.00;-00000.00"},
		{row.Number, 5, -1, " 00000.00;-00000.00"},
		{row.BigNumber, 5, 0, " 00000.;-00000."},
	} {
		if got := (&row.Rules{}).Mask(row.Field{Type: c.typ, Length: c.length, Precision: c.precision}); got != c.want {
			t.Errorf("%v gives %q", c, got)
		}
	}
}

func TestABadLazyValueNamesItsLine(t *testing.T) {
	field := row.Field{Name: "n", Type: row.Integer, Lazy: true, ReadAs: &row.Format{Mask: "#"}}
	decode, err := (&row.Rules{}).Decoder(field)
	if err != nil {
		t.Fatal(err)
	}
	read := row.Texts(row.Integer, "1\n2\nx\n", []row.Span{{Start: 0, End: 1}, {Start: 2, End: 3}, {Start: 4, End: 5}}, nil)
	var bad row.Faults
	decoded := decode(read.At(&row.Place{File: "a.csv", Line: 10}).Take([]int32{1, 2}), &bad)
	if decoded.Ints()[0] != 2 || len(bad) != 1 || bad[0].Place.String() != "a.csv line 12" {
		t.Errorf("got %v and %v", decoded.Ints(), bad)
	}
}
