package dbf_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/dbf"
	_ "github.com/gooseneck/gooseneck/internal/fuzztest"
	"github.com/gooseneck/gooseneck/internal/steptest"
)

// table has the fields C, N, D, L and M, each of the type that it is named after.
func table(records ...string) []byte {
	data := make([]byte, 32*6)
	data[0], data[4], data[8], data[10] = 3, byte(len(records)), 32*6+1, 27
	for n, size := range []byte{3, 4, 8, 1, 10} {
		field := data[32*(n+1):]
		field[0], field[11], field[16] = "CNDLM"[n], "CNDLM"[n], size
	}
	return append(data, "\r"+strings.Join(records, "")...)
}

func read(data []byte) (steptest.Table, error) {
	latin, _ := charset.Lookup("ISO-8859-1")
	r, err := dbf.NewReader(bytes.NewReader(data), latin)
	if err != nil {
		return "", err
	}
	r.Memo = dbf.Memos(strings.NewReader(strings.Repeat("\x00", 512)+"a long note\x1a"), false)
	b, err := r.Read(100)
	if err != nil {
		return "", err
	}
	return steptest.TableOf(r.Fields, b), nil
}

func TestRead(t *testing.T) {
	got, err := read(table(" \xe9   1.520240229T         1", "*old   120240229T          ", " b              F          "))
	want := steptest.TableOf(steptest.Table("C|N:Number|D:Date|L:Boolean|M\né|1.5|2024-02-29|Y|a long note\nb|null|null|N|null").Batch())
	if got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	for record, want := range map[string]string{
		" a    1x20240229T          ": `record 1, field "N": "1x" is not a number`,
		" a     120240230T          ": `"20240230" is not a date`,
		" a     120240229T         9": "memos is cut short",
		" a":                          "ends after 0 of its 1 records",
	} {
		if _, err := read(table(record)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAMemoPastItsLimit(t *testing.T) {
	const size = 64<<20 + 1
	for _, start := range []string{"text", "\xff\xff\x08\x00\x09\x00\x00\x04"} {
		memos := append(make([]byte, 512+size+8), 0x1A)
		copy(memos[512:], start)
		if _, err := dbf.Memos(bytes.NewReader(memos), false)(1); err == nil || !strings.Contains(err.Error(), "limit of 64 MiB") {
			t.Errorf("after %q: %v", start, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(table(" \xe9   1.520240229T         1"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, err := read(data); got == "" && err == nil || got != "" && errors.Is(err, io.EOF) {
			t.Error("there are neither rows nor an error")
		}
	})
}
