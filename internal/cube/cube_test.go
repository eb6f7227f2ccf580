package cube

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	_ "github.com/gooseneck/gooseneck/internal/fuzztest"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func (e encoder) description(name, decimal string) encoder {
	return e.text(name).int(-1).int(-1).int(-1).int(-1).int(-1).text(decimal).text(" ").int(-1).int(0).bool(false).text("en").
		bool(true).int(0).bool(false).bool(false).bool(false).int(-1).int(-1).bool(false)
}

// kettleFile has a row with a Number that was read lazily, and a String stored as an index, which only Kettle writes.
func kettleFile() encoder {
	return encoder(nil).int(2).
		int(int(row.Number)).int(storedAsText).bool(true).int(int(row.String)).int(storedPlain).description("x", ",").description("x", ",").
		int(int(row.String)).int(storedAsIndex).int(2).text("no").text("yes").description("s", ".").
		bool(false).text("1,5").bool(false).int(1)
}

func read(plain []byte) (row.Batch, error) {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression)
	_, _ = w.Write(plain)
	w.Close()
	r, err := NewReader(&packed, &row.Rules{})
	if err != nil {
		return row.Batch{}, err
	}
	return r.Read(10)
}

func TestKettlesStorage(t *testing.T) {
	data := kettleFile()
	b, err := read(data)
	if err != nil || b.Len != 1 || b.Columns[0].Floats()[0] != 1.5 || b.Columns[1].Text(0) != "yes" {
		t.Fatal(b, err)
	}
	if _, err := read(data[:len(data)-1]); err == nil || !strings.Contains(err.Error(), `row 1, field "s": `+io.ErrUnexpectedEOF.Error()) {
		t.Error(err)
	}
	if _, err := read(encoder(nil).int(1).int(int(row.String)).int(storedAsIndex).int(1).int(mostValue + 1)); err == nil || !strings.Contains(err.Error(), "256 MiB") {
		t.Error(err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(kettleFile()))
	f.Fuzz(func(t *testing.T, plain []byte) {
		b, err := read(plain)
		for _, v := range b.Columns {
			if err == nil && v.Len() != b.Len {
				t.Errorf("a column has %d of %d rows", v.Len(), b.Len)
			}
		}
	})
}
