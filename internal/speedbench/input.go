//go:build unix

package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// input is a folder of seeded files.
type input struct {
	name      string
	columns   []column
	share     int // it has one row for so many of the bench's; 0 means 1
	fixedRows int // its rows at any size of the bench, in place of a share
	perFile   int // rows; 0 puts all in one file

	separator string // empty means a comma
	european  bool   // semicolons, CRLF, Latin-1 and decimal commas
	gzipped   bool
}

type column struct {
	name       string
	kind, mask string // Kettle's
	sqlType    string
	value      generator
}

// generator appends a value as it stands in the file.
type generator func(dst []byte, r *dice) []byte

// dice is what a generator draws on.
type dice struct {
	*rand.Rand
	row, scale int // the row's number from 1, and the rows of the bench
}

func (in *input) rows(scale int) int { return cmp.Or(in.fixedRows, scale/max(in.share, 1), 1) }

// dialect gives the separator, the line end and the character set.
func (in *input) dialect() (separator, lineEnd, encoding string) {
	if in.european {
		return ";", "\r\n", "ISO-8859-1"
	}
	return cmp.Or(in.separator, ","), "\n", "UTF-8"
}

func (in *input) file(n int) string {
	name := fmt.Sprintf("%s/%05d.csv", in.name, n)
	if in.gzipped {
		name += ".gz"
	}
	return name
}

// write makes the files, unless they are there.
func (in *input) write(folder string, scale int) error {
	if err := os.Mkdir(filepath.Join(folder, in.name), 0o750); errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	r := &dice{Rand: rand.New(rand.NewPCG(1, uint64(len(in.name)))), scale: scale} //nolint:gosec // the data must repeat
	rows, buffer := in.rows(scale), bufio.NewWriterSize(nil, 256<<10)
	for n := 0; r.row < rows; n++ {
		file, err := os.Create(filepath.Join(folder, in.file(n)))
		if err != nil {
			return err
		}
		var out io.WriteCloser = file
		if in.gzipped {
			out = gzip.NewWriter(file)
		}
		buffer.Reset(out)
		in.writeRows(buffer, r, min(cmp.Or(in.perFile, rows), rows-r.row))
		if err = errors.Join(buffer.Flush(), out.Close()); in.gzipped {
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writeRows leaves any error for Flush to report.
func (in *input) writeRows(out *bufio.Writer, r *dice, rows int) {
	separator, lineEnd, _ := in.dialect()
	_, _ = out.WriteString(strings.Join(in.names(), separator) + lineEnd)
	var line []byte
	for range rows {
		line, r.row = line[:0], r.row+1
		for n := range in.columns {
			line = append(in.columns[n].value(line, r), separator...)
		}
		line = append(line[:len(line)-len(separator)], lineEnd...)
		_, _ = out.Write(line)
	}
}

func (in *input) names() (names []string) {
	for _, c := range in.columns {
		names = append(names, c.name)
	}
	return names
}

// view declares the input to DuckDB, which is spared guessing its types.
func (in *input) view() string {
	var types []string
	for _, c := range in.columns {
		types = append(types, fmt.Sprintf("%q: '%s'", c.name, c.sqlType))
	}
	options := fmt.Sprintf("delim = '%s'", cmp.Or(in.separator, ","))
	if in.european {
		options = `delim = ';', new_line = '\r\n', encoding = 'latin-1', decimal_separator = ',', thousands = '.', dateformat = '%d.%m.%Y'`
	}
	return fmt.Sprintf(`CREATE VIEW %s AS FROM read_csv('%[1]s/*', auto_detect = false, header = true, quote = '"', escape = '"', %s, columns = {%s});`,
		in.name, options, strings.Join(types, ", "))
}
