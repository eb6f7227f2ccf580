package database

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func TestChanges(t *testing.T) {
	for sql, want := range map[string]bool{
		"/* a */ delete from t returning *":                        true,
		"SELECT 1; UPDATE t SET a = 1":                             true,
		"WITH gone AS (DELETE FROM t RETURNING *) TABLE gone":      true,
		"WITH a AS (SELECT 1) INSERT INTO t (a) TABLE a":           true,
		"SELECT 'delete', (replace(a, 'b', '')) FROM t FOR UPDATE": false,
		"WITH a AS (SELECT (replace (b, '(drop x', ''))) TABLE a":  false,
	} {
		if postgres().Changes(sql) != want {
			t.Errorf("%s: want %t", sql, want)
		}
	}
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		dialect *Dialect
		script  string
		want    []string
	}{
		{postgres(), `a '\'; b E'\';'; -- c;` + "\n d $x$;$$;$x$;;/* ; */", []string{`a '\'`, `b E'\';'`, "d $x$;$$;$x$"}},
		{mysqlDialect(), "a '\\';' `;`; # b;\n/*!1 c */; d 1--1; e", []string{"a '\\';' `;`", "/*!1 c */", "d 1--1", "e"}},
		{sqlServer(), "a [;]];]; b #t", []string{"a [;]];]", "b #t"}},
		{oracle(), "a q'[';]'; b", []string{"a q'[';]'", "b"}},
	} {
		if got := c.dialect.Split(c.script); !slices.Equal(got, c.want) {
			t.Errorf("%s splits %q into %q", c.dialect.Name, c.script, got)
		}
	}
	if got := postgres().numbered(postgres().cut("a ?? b AND ?::int", '?')); got != "a ? b AND $1::int" {
		t.Errorf("the marks became %q", got)
	}
}

// Whatever a name holds, nothing that follows it may be swallowed, and nothing in it may end a statement.
func FuzzQuote(f *testing.F) {
	for _, seed := range []string{"a", `"a"."b"`, `"a"; b "`, `a"`, "`a\\`", "[a]]", `"a" `, "a--", "$a$", "\xff", `"a".`, "a.b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		for _, dialect := range []*Dialect{postgres(), mysqlDialect(), sqlite(), sqlServer(), oracle()} {
			quoted := (&Definition{Dialect: dialect}).Quote(name)
			if got := dialect.Split("x " + quoted + " y;z"); len(got) != 2 || got[1] != "z" {
				t.Errorf("%s quotes %q as %s", dialect.Name, name, quoted)
			}
			dialect.Verb(dialect.bare(name))
		}
	})
}

func newDecoder(t row.Type) *decoder {
	return &decoder{column: plainColumn(t), Builder: row.NewBuilder(t, 1), zone: calendar.In(nil)}
}

func FuzzDecoder(f *testing.F) {
	for _, seed := range []string{"2024-02-29 10:00:00.5+05:30", "0044-03-15 BC", "-1.50", ".", "-", "1e999", "25:00", "10:00+1:1:1:1:1:1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, kind := range []row.Type{row.Integer, row.BigNumber, row.Timestamp, row.Boolean} {
			if d := newDecoder(kind); d.text([]byte(text)) == nil != (d.Len() == 1) {
				t.Errorf("%q gives %d values of type %s", text, d.Len(), kind)
			}
		}
		if x, ok := shortNumber(text); ok {
			if want, err := strconv.ParseFloat(text, 64); err != nil || x != want {
				t.Errorf("%q is read as %v", text, x)
			}
		}
	})
}

func TestTextsOfValuesReadBack(t *testing.T) {
	zone, _ := calendar.Zone("Europe/Amsterdam")
	rapid.Check(t, func(t *rapid.T) {
		moment := row.Value{Int: rapid.Int64Range(-1e14, 1e15).Draw(t, "millis"), Nanos: rapid.Int32Range(0, 999999).Draw(t, "nanos"), Valid: true}
		amount := float64(rapid.Int64().Draw(t, "cents")) / 100
		for kind, value := range map[row.Type]row.Value{row.Timestamp: moment, row.Number: row.Float(amount)} {
			p, d := param{sent: kind, places: -1, zone: calendar.In(zone)}, newDecoder(kind)
			text := p.appendText(nil, row.Repeat(kind, value, 1), 0, true)
			if err := d.text(text); err != nil || d.Vector().Value(0) != value {
				t.Fatalf("%+v is sent as %s, %v", value, text, err)
			}
		}
	})
}

func TestCopyTextIsEscapedWhereverItNeedsIt(t *testing.T) {
	escapes := strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)
	for at := range 20 {
		for c := range 256 {
			text := strings.Repeat("é", 10)[:at] + string([]byte{byte(c)}) + "0123456789"
			if got := string(appendCopyText(nil, text)); got != escapes.Replace(text) {
				t.Fatalf("%q gives %q", text, got)
			}
		}
	}
}
