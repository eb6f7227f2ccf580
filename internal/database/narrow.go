package database

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Narrowed is a query that spares the network some columns and rows of another, which the server still runs whole, by
// the same plan. So the order of the rows, side effects and errors are the same.
type Narrowed struct {
	*Statement
	// Numbered says that rows may be missing. An Integer before the columns then gives the number that each row has in
	// the whole result, whose last row is never missing.
	Numbered bool
}

// genuinePostgres tells it from the distributed servers that speak its protocol, and makes sure of the settings under
// which every value but a decimal can be read.
const genuinePostgres = `SELECT count(*) WHERE version() ~ '^PostgreSQL [0-9]{2}[.][0-9]+( [(](Debian|Ubuntu|Homebrew)[^)]*[)])?( on |, )'
AND current_setting('server_encoding') = 'UTF8' AND current_setting('bytea_output') = 'hex' AND current_setting('DateStyle') LIKE 'ISO%'`

// Narrow gives a query, for one with no parameters, that has nulls in the unused fields, and may leave out rows that
// fail a comparison. It gives nil where that would not pay, or might not be the same.
func (s *Statement) Narrow(ctx context.Context, fields row.Fields, unused []bool, tests []row.Comparison) (*Narrowed, error) {
	c := s.conn
	spared := 0
	for _, is := range unused {
		if is {
			spared++
		}
	}
	// Numbering rows costs the server about as much as to send them, and only an equality is likely to drop most.
	if 2*spared < len(fields) && !slices.ContainsFunc(tests, func(t row.Comparison) bool { return t.Operator == "=" }) {
		return nil, nil
	}
	if verb := c.Dialect.Verb(s.text); !c.Dialect.CanNarrow || verb != "SELECT" && verb != "WITH" {
		return nil, nil
	}
	columns, err := s.columns(ctx)
	if err != nil || len(columns) != len(fields) || len(fields) == 0 {
		return nil, unlessRefusal(err)
	}
	for n := range columns {
		columns[n].Field = fields[n]
	}
	sql, numbered := narrowSQL(s.text, columns, unused, tests)
	if !numbered && 2*spared < len(fields) {
		return nil, nil
	}
	if genuine, err := c.Integer(ctx, genuinePostgres); err != nil || genuine.Int == 0 {
		return nil, unlessRefusal(err)
	}
	// The server refuses as a subquery one that changes data.
	narrowed := &Narrowed{c.Prepare(sql, nil), numbered}
	if _, err := narrowed.Describe(ctx); err != nil {
		return nil, unlessRefusal(err)
	}
	return narrowed, nil
}

func narrowSQL(query string, columns []column, unused []bool, tests []row.Comparison) (sql string, numbered bool) {
	var names, selected, conditions, unreadable, mentions []string
	for n, c := range columns {
		name := "c" + strconv.Itoa(n)
		value, odd := name, ""
		if c.mayNotBeRead() {
			odd = "NOT abs(" + name + ") < 1e300" // NaN is above every number
			unreadable = append(unreadable, odd)
		}
		if unused != nil && unused[n] {
			value = "CASE WHEN " + cmp.Or(odd, "false") + " THEN " + name + " END"
		}
		names, selected = append(names, name), append(selected, value)
	}
	for _, test := range tests {
		if condition := columns[test.Column].condition(names[test.Column], test); condition != "" {
			conditions = append(conditions, condition)
		}
	}
	// To mention every column keeps the server from leaving some out, and so from choosing another index or missing
	// an error. An offset that is no constant keeps it from moving tests into the query, or spreading it over workers.
	const mostArguments = 100
	for some := range slices.Chunk(names, mostArguments) {
		mentions = append(mentions, "num_nulls("+strings.Join(some, ", ")+") >= 0")
	}
	whole := fmt.Sprintf("(SELECT * FROM (\n%s\n) u OFFSET (SELECT 0)) q(%s) WHERE %s", query, strings.Join(names, ", "), strings.Join(mentions, " AND "))
	if len(conditions) == 0 {
		return "SELECT " + strings.Join(selected, ", ") + " FROM " + whole, false
	}
	return fmt.Sprintf("SELECT n, %s FROM (SELECT *, row_number() OVER () n, lead(false, 1, true) OVER () is_last FROM %s) w WHERE %s",
		strings.Join(selected, ", "), whole, strings.Join(append(unreadable, "is_last", strings.Join(conditions, " AND ")), " OR ")), true
}

func (c *column) oid() int {
	number, _, _ := strings.Cut(c.declared, ",")
	oid, _ := strconv.Atoi(number) // PostgreSQL's columns all have one
	return oid
}

// mayNotBeRead reports whether the column may hold a NaN or an infinity, which its field cannot.
func (c *column) mayNotBeRead() bool {
	return c.Type != row.Number && slices.Contains([]int{oidNumeric, oidFloat4, oidFloat8}, c.oid())
}

// condition gives SQL that holds for every value that passes a comparison, or nothing.
func (c *column) condition(name string, test row.Comparison) string {
	var values []string
	for _, value := range test.Values {
		switch oid := c.oid(); {
		case c.Type == row.Integer && oid != oidOID:
			values = append(values, strconv.FormatInt(value.Int, 10))
		case (oid == oidText || oid == oidVarchar) && !strings.ContainsAny(value.Text, "\\\x00"):
			values = append(values, sqlString(value.Text))
		default:
			return ""
		}
	}
	if c.Type == row.String {
		name += ` COLLATE "C"`
	}
	if test.Operator == "=" {
		return name + " IN (" + strings.Join(values, ", ") + ")"
	}
	return name + " " + test.Operator + " " + values[0]
}
