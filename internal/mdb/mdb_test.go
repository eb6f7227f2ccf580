package mdb

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	_ "github.com/gooseneck/gooseneck/internal/fuzztest"
	"github.com/gooseneck/gooseneck/internal/mdb/mdbtest"
)

func countOrders(data []byte) (rows int, err error) {
	f, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return 0, err
	}
	table, err := f.Table("orders", []string{"id", "paid", "price", "due", "name", "note"})
	for err == nil {
		b, readErr := table.Read(2)
		rows, err = rows+b.Len, readErr
	}
	return rows, err
}

func TestAFileThatIsCutShortIsAnError(t *testing.T) {
	whole := mdbtest.Orders(0)
	if rows, err := countOrders(whole); rows != 3 || !errors.Is(err, io.EOF) {
		t.Fatalf("got %d rows and %v", rows, err)
	}
	for size := 0; size < len(whole); size += 1024 {
		if _, err := countOrders(whole[:size]); errors.Is(err, io.EOF) {
			t.Errorf("%d bytes passed for the whole file", size)
		}
	}
}

func TestAnEncryptedFileIsRefused(t *testing.T) {
	data := mdbtest.Orders(0)
	data[0x3e]++
	if _, err := countOrders(data); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestACalculatedColumnIsRefused(t *testing.T) {
	const flagsOfFirstOrderColumn = 4*4096 + 63 + 16
	data := mdbtest.Orders(0)
	data[flagsOfFirstOrderColumn] = 0xc0
	if _, err := countOrders(data); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestAccess97HasOffsetsOfOneByte(t *testing.T) {
	texts := []string{strings.Repeat("a", 200), strings.Repeat("b", 100), "c"}
	// The values start at 1, 201 and 301, and end at 302. The third is the first past 256.
	record := slices.Concat([]byte{3}, []byte(strings.Join(texts, "")), []byte{302 - 256, 301 - 256, 201, 1, 2, 3, 0b111})
	table := &Table{File: &File{layout: access97}}
	for n, want := range texts {
		if got := table.valueIn(record, column{kind: shortText, number: n, slot: n}); got.Text != want || table.err != nil {
			t.Errorf("column %d is %q, with %v", n, got.Text, table.err)
		}
	}
}

func FuzzDamagedFile(f *testing.F) {
	f.Add(uint16(0x14), []byte{0})
	f.Add(uint16(5*4096+14), []byte{0xff, 0x4f})
	f.Add(uint16(4*4096+4), []byte{4})
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		data := mdbtest.Orders(0)
		copy(data[int(at)%len(data):], patch)
		if rows, _ := countOrders(data); rows > len(data) {
			t.Errorf("%d rows from %d bytes", rows, len(data))
		}
	})
}
