package steptest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Table is rows as text: a line of fields, then a line for each row.
//
//	id:Integer | name | price:Number(0.00) | due:Date
//	1          | Ann  | 1.5                | 2024-02-29
//	2          | ""   | null               | 2024-02-29 13:05:09.5
//
// A field with no type is a String, and a mask in brackets is its mask, which does not affect the cells. A cell may be
// quoted as in Go. Dates are in the local zone, and Booleans are Y and N.
type Table string

var (
	cellPattern  = regexp.MustCompile(`\s*("(?:[^"\\]|\\.)*"|[^|]*?)\s*(?:\||$)`)
	fieldPattern = regexp.MustCompile(`^(.*?)(?::([A-Za-z ]+)(?:\((.*)\))?)?$`)
)

const timeLayout = "2006-01-02 15:04:05.999999999"

// Batch reads the table. It panics if that is malformed.
func (t Table) Batch() (row.Fields, row.Batch) {
	lines := strings.Split(strings.TrimSpace(string(t)), "\n")
	var fields row.Fields
	for _, cell := range cells(lines[0]) {
		parts := fieldPattern.FindStringSubmatch(cell)
		f := row.NewField(parts[1], row.String)
		if parts[2] != "" {
			must(0, f.Type.UnmarshalText([]byte(parts[2])))
		}
		f.Mask = parts[3]
		fields = append(fields, f)
	}
	b := row.NewBatchBuilder(fields)
	for _, line := range lines[1:] {
		var values []row.Value
		for c, cell := range cells(line) {
			values = append(values, parseCell(fields[c].Type, cell))
		}
		if len(values) != len(fields) {
			panic(fmt.Sprintf("the line %q does not have %d cells", line, len(fields)))
		}
		b.Append(values...)
	}
	return fields, b.Batch()
}

func cells(line string) []string {
	var all []string
	for _, match := range cellPattern.FindAllStringSubmatch(line, -1) {
		all = append(all, match[1])
	}
	return all
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parseCell(t row.Type, cell string) row.Value {
	switch {
	case cell == "null":
		return row.Value{}
	case t == row.Integer:
		return row.Int(must(strconv.ParseInt(cell, 10, 64)))
	case t == row.Number:
		return row.Float(must(strconv.ParseFloat(cell, 64)))
	case t == row.BigNumber:
		d, _, err := apd.NewFromString(cell)
		return row.Decimal(must(d, err))
	case t == row.Boolean:
		return row.Bool(row.IsTrue(cell))
	case t.IsTime() && len(cell) == len(time.DateOnly):
		return row.Time(must(time.ParseInLocation(time.DateOnly, cell, time.Local)))
	case t.IsTime():
		return row.Time(must(time.ParseInLocation(timeLayout, cell, time.Local)))
	case strings.HasPrefix(cell, `"`):
		return row.Text(must(strconv.Unquote(cell)))
	default:
		return row.Text(cell)
	}
}

// TableOf writes decoded rows as a table, in one spelling for each value, and without masks.
func TableOf(fields row.Fields, batches ...row.Batch) Table {
	line := make([]string, len(fields))
	for c, f := range fields {
		line[c] = f.Name + ":" + f.Type.String()
	}
	lines := []string{strings.Join(line, " | ")}
	for _, b := range batches {
		for i := range b.Len {
			for c, v := range b.Columns {
				if v.Type() != fields[c].Type || v.Len() != b.Len {
					panic(fmt.Sprintf("%s is declared a %s, and has %d %s values for %d rows", fields[c].Name, fields[c].Type, v.Len(), v.Type(), b.Len))
				}
				line[c] = formatCell(v.Type(), v.Value(i))
			}
			lines = append(lines, strings.Join(line, " | "))
		}
	}
	return Table(strings.Join(lines, "\n"))
}

func formatCell(t row.Type, v row.Value) string {
	switch {
	case !v.Valid:
		return "null"
	case t == row.Integer:
		return strconv.FormatInt(v.Int, 10)
	case t == row.Number:
		return strconv.FormatFloat(v.Float, 'g', -1, 64)
	case t == row.BigNumber:
		var reduced apd.Decimal
		reduced.Reduce(v.Decimal)
		return reduced.Text('f')
	case t == row.Boolean:
		return [2]string{"N", "Y"}[v.Int]
	case t.IsTime():
		return v.Time().Format(timeLayout)
	default:
		return strconv.Quote(v.Text)
	}
}

// lazily gives rows as CSV input reads them with lazy conversion. Numbers are left as they are, since the way in which
// they were read changes how they are written.
func lazily(fields row.Fields, b row.Batch) (row.Fields, row.Batch) {
	fields, b.Columns = append(row.Fields(nil), fields...), append([]*row.Vector(nil), b.Columns...)
	for c, f := range fields {
		if f.Type != row.Integer && f.Type != row.BigNumber && f.Type != row.Date && f.Type != row.Boolean {
			continue
		}
		plain := row.NewField(f.Name, f.Type)
		texts := must((&row.Rules{}).Formatter(plain)).Format(b.Columns[c])
		if f.Type == row.BigNumber {
			texts = row.Formatter(row.AppendPlain).Format(b.Columns[c])
		}
		text, spans := texts.Spans()
		fields[c].Lazy, fields[c].ReadAs, b.Columns[c] = true, &plain.Format, row.Texts(f.Type, text, spans, nil)
	}
	return fields, b
}
