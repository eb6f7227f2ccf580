package row_test

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"testing"
	"unicode/utf16"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/row"
)

var texts = rapid.StringOfN(rapid.SampledFrom([]rune("aAbB_ \x00\x01éÉ\uffee😀")), 0, 4, -1)

func valueOf(t *rapid.T, typ row.Type) row.Value {
	small := rapid.OneOf(rapid.Int64Range(-3, 3), rapid.Int64())
	switch {
	case rapid.IntRange(0, 5).Draw(t, "null") == 0:
		return row.Value{}
	case typ == row.Integer:
		return row.Int(small.Draw(t, "n"))
	case typ == row.Boolean:
		return row.Bool(rapid.Bool().Draw(t, "b"))
	case typ.IsTime():
		return row.Value{Int: rapid.Int64Range(-2, 2).Draw(t, "ms"), Nanos: rapid.Int32Range(0, 2).Draw(t, "ns"), Valid: true}
	case typ == row.Number:
		return row.Float(rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, math.NaN(), math.Inf(-1)})).Draw(t, "x"))
	case typ == row.BigNumber:
		return row.Decimal(apd.New(rapid.Int64Range(-120, 120).Draw(t, "digits"), rapid.Int32Range(-2, 2).Draw(t, "exponent")))
	default:
		return row.Text(texts.Draw(t, "s"))
	}
}

func randomBatch(t *rapid.T, fields row.Fields) row.Batch {
	b := row.NewBatchBuilder(fields)
	for range rapid.IntRange(1, 6).Draw(t, "rows") {
		var values []row.Value
		for _, f := range fields {
			values = append(values, valueOf(t, f.Type))
		}
		b.Append(values...)
	}
	return b.Batch()
}

func randomFields(t *rapid.T) row.Fields {
	types := []row.Type{row.Integer, row.Number, row.BigNumber, row.String, row.Date, row.Timestamp, row.Boolean, row.Binary}
	var fields row.Fields
	for range rapid.IntRange(1, 3).Draw(t, "fields") {
		f := row.NewField("f", rapid.SampledFrom(types).Draw(t, "type"))
		f.Descending, f.IgnoreCase = rapid.Bool().Draw(t, "descending"), rapid.Bool().Draw(t, "ignore case")
		fields = fields.With(f)
	}
	return fields
}

func TestKeysSortAsComparersDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := &row.Rules{EmptyIsValue: rapid.Bool().Draw(t, "empty is a value")}
		fields := randomFields(t)
		b := randomBatch(t, fields)
		keys := rules.Keys(fields).Encode(b)
		for i := range b.Len {
			for j := range b.Len {
				want := 0
				for c, f := range fields {
					want = cmp.Or(want, rules.Comparer(f)(b.Columns[c], i, b.Columns[c], j))
				}
				if got := cmp.Compare(keys.Text(i), keys.Text(j)); got != want {
					t.Fatalf("the keys of rows %d and %d give %d, want %d in\n%s", i, j, got, want, steptest.TableOf(fields, b))
				}
			}
		}
	})
}

func TestKeysOfABatchAreThoseOfItsRows(t *testing.T) {
	long := rapid.OneOf(texts, rapid.StringMatching(` ?[@AZ\[az{é]{0,40} ?`), rapid.StringMatching(`[@AZ\[az{]{0,40}`))
	rapid.Check(t, func(t *rapid.T) {
		text := row.NewField("text", row.String)
		text.Trim, text.Order = row.Trim(rapid.IntRange(0, 3).Draw(t, "trim")), randomFields(t)[0].Order
		fields := append(row.Fields{text}, randomFields(t)...)
		rows := row.NewBatchBuilder(fields)
		for range 20 {
			values := []row.Value{row.Text(long.Draw(t, "text"))}
			for _, f := range fields[1:] {
				values = append(values, valueOf(t, f.Type))
			}
			rows.Append(values...)
		}
		b, keys := rows.Batch(), (&row.Rules{EmptyIsValue: rapid.Bool().Draw(t, "empty is a value")}).Keys(fields)
		encoded := keys.Encode(b)
		for i := range b.Len {
			if want := string(keys.Append(nil, b, i)); encoded.Text(i) != want {
				t.Fatalf("row %d has the key %q, want %q", i, encoded.Text(i), want)
			}
		}
	})
}

func TestRepeaterFillsAsALoopDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fields, repeater := randomFields(t)[:1], row.Repeater{On: true, OverEmpty: rapid.Bool().Draw(t, "over empty")}
		var last row.Value
		for range 4 {
			b, want := randomBatch(t, fields), row.NewBatchBuilder(fields)
			for i := range b.Len {
				value := b.Columns[0].Value(i)
				if empty := repeater.OverEmpty && fields[0].Type == row.String && value.Text == ""; value.Valid && !empty || !last.Valid {
					last = value
				}
				want.Append(last)
			}
			got := steptest.TableOf(fields, row.Batch{Len: b.Len}.With(repeater.Fill(b.Columns[0])))
			if want := steptest.TableOf(fields, want.Batch()); got != want {
				t.Fatalf("got\n%s\nwant\n%s", got, want)
			}
		}
	})
}

func TestTextIsMeasuredAndOrderedAsUTF16(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := texts.Draw(t, "a"), texts.Draw(t, "b")
		unitsA, unitsB := utf16.Encode([]rune(a)), utf16.Encode([]rune(b))
		if got, want := row.CompareText(a, b), slices.Compare(unitsA, unitsB); got != want {
			t.Fatalf("CompareText gives %d, want %d", got, want)
		}
		if row.Length(a) != len(unitsA) || row.Offset(a+b, len(unitsA)) != len(a) {
			t.Fatalf("Length is %d and Offset %d", row.Length(a), row.Offset(a+b, len(unitsA)))
		}
	})
}

func TestRowsSurviveSlicingGatheringAndEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fields := randomFields(t)
		a, b := randomBatch(t, fields), randomBatch(t, fields)
		want := steptest.TableOf(fields, a, b)
		cut := rapid.IntRange(0, a.Len).Draw(t, "cut")
		both := row.Concat([]row.Batch{a.Slice(0, cut), a.Slice(cut, a.Len), b})
		read, err := row.ReadBatch(both.Compact().AppendBinary(nil))
		if err != nil {
			t.Fatal(err)
		}
		if got := steptest.TableOf(fields, read); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
		got := steptest.TableOf(fields, read.Take([]int32{int32(a.Len), -1}))
		if want := steptest.TableOf(fields, b.Slice(0, 1), row.NullRows(fields, 1)); got != want {
			t.Fatalf("Take gives\n%s\nwant\n%s", got, want)
		}
	})
}

func FuzzReadBatch(f *testing.F) {
	_, b := steptest.Table("a:Integer | b | c:BigNumber\n1 | x | 1.50\nnull | null | null").Batch()
	f.Add(b.AppendBinary(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := row.ReadBatch(data)
		if err != nil {
			return
		}
		once := b.AppendBinary(nil)
		if again, err := row.ReadBatch(once); err != nil || !bytes.Equal(again.AppendBinary(nil), once) {
			t.Fatalf("a batch that was read does not survive another round: %v", err)
		}
	})
}
