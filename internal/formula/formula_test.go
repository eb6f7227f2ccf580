package formula_test

import (
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/formula"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

const sample steptest.Table = `n:Integer | x:Number | big:BigNumber | s | d:Date | yes:Boolean | none:Integer | ts:Timestamp | a) b
	7 | 2.5 | 1.50 | Zürich-Ost | 2024-02-29 13:45:10 | Y | null | 2024-03-01 01:02:03.000000004 | odd`

func scopeOf(fields row.Fields) formula.Scope {
	return formula.Scope{Rules: &row.Rules{}, Names: fields.Names(), Find: func(name string) trans.Column {
		if n := fields.Index(name); n >= 0 {
			return trans.Column{Field: fields[n], Index: n}
		}
		return trans.Column{}
	}}
}

// evaluate gives the value of a formula for the sample row, or its error.
func evaluate(source string, as row.Type) string {
	fields, batch := sample.Batch()
	result := row.NewField("r", as)
	kernel, err := formula.Compile(source, scopeOf(fields), &result)
	if err != nil {
		return "error: " + err.Error()
	}
	var bad row.Faults
	v := kernel(batch, &bad)
	switch {
	case len(bad) > 0:
		return "error: " + bad[0].Err.Error()
	case v.Type() != result.Type:
		return "a " + v.Type().String()
	case v.IsNull(0):
		return "null"
	case v.Type().IsTime():
		return v.Value(0).Time().Format("2006-01-02 15:04:05.999999999")
	}
	return string(row.AppendPlain(nil, v, 0))
}

// Each line is a formula and, after " -> ", its text or a part of its error.
const examples = `
1+2*3^2 -> 19.0
2^3^2 & -2^2 -> 64.04.0
0.1+0.2=0.3 -> TRUE
-[x] -> -2.5
1--1 -> 2
50% * [big] -> 0.750
[n]/2 & "|" & 100/1 -> 3.5|100
1/3 -> 0.3333333333333333333333333333333333333333
[n]/0 -> error: division by zero
9223372036854775807+[n] -> 9223372036854775814
"12"+1 & "$1,234.50"+0 & "5%"+0 & ""+1 -> 131234.500.051
[s]+1 -> error: "Zürich-Ost" is not a number
"1,5"+1 -> error: "1,5" is not a number
[none]+1/0 -> null
1/0+[none] -> error: division by zero
"a"<>"A" -> TRUE
("10"<"9") & ("10"<9) & ([s]>5) & ([n]>="7") & ([x]<=2.5) & ([yes]="true") -> TRUEFALSETRUETRUETRUETRUE
[d]>"2024-02-29" -> TRUE
["a) b"] & "\u00e9""" & [yes] -> oddé"true
IF([n]=7; "x"; 1/0) -> x
IF([n]=8; "x") -> FALSE
IF([yes]; [n]; "x")=7 -> TRUE
IF([none]=1; 1; 2) -> null
IF([yes];;1) & "x" -> x
AND([n]=8; 1/0) & OR([yes]; [none]) & XOR(1; [yes]; TRUE()) & NOT(FALSE()) -> FALSETRUETRUETRUE
AND([yes]; [none]) -> null
NOT([s]) -> error: is not TRUE or FALSE
IFNA([none]; 4) & IFNA([n]; 1/0) -> 47
CHOOSE([n]-5; 1/0; "b"; "c") -> b
CHOOSE([n]; 1; 2) -> error: there is no choice 7 among 2
IN([n]; 1; "7") & EQUALS([n]; 7.0) -> TRUETRUE
ISBLANK([none]) & ISNA(NA()) & ISNA(NULL()) & ISERR([none]) & ISERR([n]/0) & ISERROR([none]) -> TRUETRUETRUEFALSETRUETRUE
ISLOGICAL([yes]) & ISNUMBER("1") & ISTEXT([s]) & ISNONTEXT([none]) & ISREF([n]) & ISREF(1) -> TRUEFALSETRUETRUETRUEFALSE
COUNT([n]; [s]; [none]; {1;2}) & COUNTA([n]; [s]; {1;2}) & COUNTBLANK([n]) & HASCHANGED("n") -> 340FALSE
ERROR("no") -> error: reports the error "no"
LOOKUP("x") & LOOKUP(IF([yes]; "N"; "?")) -> 2.57
ABS(-[x]) & INT(-[x]) & MOD([n]; -4) & MOD(0; -4) & VALUE("1e2") & N([s]) -> 2.5-3-101000
INT([n]/21*300) -> 100
EVEN([x]) & ODD(-[x]) & ODD(0) & ISEVEN([x]) & ISODD(-[n]) -> 4-31TRUETRUE
SUM([n]; {1;"2"|3;4}) & SUMA([s]; [yes]) & AVERAGE([n]; 2) & AVERAGEA([s]; 2) -> 1514.51
MAX([n]; [x]) & MIN([n]; [x]) & MAXA([s]; -1) & MINA([s]; 1) & VAR(1; 2; 3) -> 72.5001
SQRT(16) & POWER(2; 10) & LOG10(1000) & LN(1) & EXP(0) & SIN(0) & COS(0) -> 4102430101
ASIN(0) & ACOS(1) & ATAN(0) & ACOSH(1) & (ATAN2(0; 1)*2=PI()) -> 0000TRUE
SQRT([n]) -> 2.64575131106459071617109657381661236286163330078125
1.05^30 & " " & 1.05^-30 -> 4.321942375150668 0.23137744865585788
SQRT(-1) -> error: an argument is out of range
UPPER([s]) & LOWER("A") & PROPER("o'neil mcLean") & TRIM("  a   b ") -> ZÜRICH-OSTaO'Neil McLeana b
LEFT([s]; 2) & RIGHT([s]) & MID([s]; 7; 99) & LEN([s]) & REPT("ab"; 2) & T([n]) & T("t") -> Züt-Ost10ababt
LEFT([s]; -1) -> error: must be at least 0
REPT([s]; 1e9) -> error: too long
REPLACE([s]; 2; 1; "ue") & SUBSTITUTE("a-b-c"; "-"; "+"; 2) & SUBSTITUTE("a-b"; "-"; ) -> Zuerich-Osta-b+cab
CONCATENATE([n]; {"a";"b"}) & STRINGCOUNT("aaa"; "a") & FIND("r"; [s]) & SEARCH("c?-o*T"; [s]; 2) -> 7ab335
FIND("q"; [s]) -> error: "q" is not found in "Zürich-Ost"
EXACT("a"; "A") & EXACT(1; "1.0") & EXACT(1; -1) -> FALSETRUEFALSE
BEGINSWITH([s]; "Z") & ENDSWITH([s]; "Z") & CONTAINS([s]; "-") & LIKE([s]; "r%O") -> TRUEFALSETRUETRUE
CODE("A") & UNICODE("€") & CHAR(65) & UNICHAR(8364) & ASC("Ａガ") -> 658364A€Aｶﾞ
CLEAN("a" & CHAR(9) & "é€"; "ISO-8859-1") -> aé
TEXT([x]) & TEXT([n]; "000") & TEXT([d]; "yyyyMM") & FIXED(1234.567; 1) & FIXED(1234; 0; TRUE()) -> 2.50072024021,234.61234
DOLLAR(-1234.5) & MESSAGE(" {0}''s '{'{1,number,0.00}"; 1000; [x]) & MESSAGE([s] & "{0}"; 1) -> -$1,234.50 1,000's {2.50Zürich-Ost1
URLENCODE("a b*~é") & URLENCODE("é"; "ISO-8859-1") & URLBUILDER("http://h/a/b"; "c"; "q=1") -> a+b*%7E%C3%A9%E9http://h/a/c?q=1
YEAR([d]) & MONTH([ts]) & DAY("2024-01-05") & HOUR([d]) & MINUTE([d]) & SECOND([d]) -> 202435134510
WEEKDAY([d]) & WEEKDAY([d]; 2) & WEEKDAY([d]; 3) & DAYS("2024-02-01"; [d]) -> 54328
DATE(2023; 13; 1) & "|" & MONTHEND("2/3/2024") -> Monday, January 1, 2024|Thursday, February 29, 2024
DATEVALUE([d]+1) & "|" & DATE(1900; 1; 3)+0 & INT([d]-DATE(2024; 2; 1)) -> Friday, March 1, 2024|228
TIME(13; 5; 0) & TIMEVALUE("06:00")+0 & HOUR(DATETIMEVALUE("2024-01-01 07:00:00")) -> 1:05:00 PM0.257
DATEDIF("2020-01-31"; [d]; "y") & DATEDIF("2020-01-15"; [d]; "m") & DATEDIF([d]; "2024-02-01"; "d") -> 449-28
DATEDIF("2020-01-15"; [d]; "ym") & DATEDIF("2020-01-15"; [d]; "md") & DATEDIF("2020-01-15"; [d]; "yd") -> 11445
DAY(PARSEDATE("3. Mai 2024"; "d. MMM yyyy"; "de_DE")) -> 3
YEAR("2023-02-29") -> error: "2023-02-29" is not a date
(YESTERDAY()<TODAY()) & (YESTERDAY()<NOW()) & IN(WEEKDAY(PREVWEEKDAY()); 1; 7) -> TRUETRUEFALSE
INDEX({1;2|3;[n]}; 2; 2) & INDEX(CSVARRAY("a,,b"); 2) & INDEX(CSVARRAY("a,""b,c"""; TRUE()); 2) -> 7bb,c
ARRAYLEFT({1;2;3}; 2) & ARRAYRIGHT({1;2;3}) & ARRAYMID(ARRAYCONCATENATE({1;2}; 3); 2; 5) -> 1, 232, 3
CSVTEXT({"a";"b"""}; TRUE(); ";") & SEQUENCEQUOTER(NORMALIZEARRAY({1|2})) -> "a";"b""""1","2"
ARRAYCONTAINS({1;7}; [n]) & ARRAYCONTAINS(CSVARRAY("a,b"); "a"; "c") -> TRUEFALSE
`

func TestExamples(t *testing.T) {
	for line := range strings.SplitSeq(strings.TrimSpace(examples), "\n") {
		source, want, _ := strings.Cut(line, " -> ")
		got := evaluate(`(`+source+`) & ""`, row.String)
		if cause, fails := strings.CutPrefix(want, "error: "); got != want && (!fails || !strings.Contains(got, cause)) {
			t.Errorf("%s gives %s, want %s", source, got, want)
		}
	}
	for _, name := range formula.Names() {
		if !strings.Contains(examples, name) {
			t.Errorf("%s has no example", name)
		}
	}
}

func TestResults(t *testing.T) {
	for _, c := range []struct {
		source string
		as     row.Type
		want   string
	}{
		{"[x]*-1.1", row.Integer, "-2"},
		{"[n]/3*3", row.BigNumber, "7"},
		{"[n]/3", row.Number, "2.3333333333333335"},
		{"1e-20*[x]*1e-20", row.Number, "2.5E-40"},
		{"1e19*[n]", row.Integer, "error: 70000000000000000000 does not fit an Integer"},
		{"[x]*2", row.String, "5.0"},
		{`"12"`, row.Integer, "12"},
		{"[d]+1", row.Date, "2024-03-01 13:45:10"},
		{"[n]+[d]-INT([x])+0.5", row.Date, "2024-03-06 01:45:10"},
		{`([d]+[n])-DATETIMEVALUE("2024-02-28 01:45:10")`, row.Number, "8.5"},
		{"[d]+1>[ts]", row.Boolean, "true"},
		{`DATE(LEFT("2024x"; 4); "02"; "9.5")`, row.Date, "2024-02-09 00:00:00"},
		{"[ts]", row.Timestamp, "2024-03-01 01:02:03.000000004"},
		{"IF([yes]; NA(); [d])", row.Date, "null"},
		{"[n] -- the count\n+ 1", row.None, "8"},
		{"[n]>1", row.String, "error: the formula gives a Boolean, and the field's type is String"},
	} {
		if got := evaluate(c.source, c.as); got != c.want {
			t.Errorf("%s as %s gives %s, want %s", c.source, c.as, got, c.want)
		}
	}
}

func TestFaultsOfTheFormula(t *testing.T) {
	for source, want := range map[string]string{
		"1 +\n UPER([s])": "line 2, column 2 of the formula, at `UPER([s])`: there is no function UPER (did you mean \"UPPER\"?)",
		"MAX(1, 2)":       `column 6 of the formula, at ` + "`, 2)`" + `: arguments are separated by ";"`,
		"(1":              `at the end of the formula: ")" or an operator is missing`,
		"":                "a value is missing",
		"price*2":         "a field is written [price]",
		`"a`:              "no closing quote",
		"[a":              `no closing "]"`,
		"1 2":             "an operator is missing",
		"MID([s])":        "MID has too few arguments: it needs 3",
		"1e99999":         "too large",

		strings.Repeat("(", 10_000):                                     "nested more than 500 deep",
		strings.Repeat("1+", formula.MaxLength):                         "longer than",
		strings.Repeat("IFNA(", 60) + "[n]" + strings.Repeat(";1)", 60): "too many operations",
	} {
		if got := evaluate(source, row.String); !strings.Contains(got, want) {
			t.Errorf("%.40s gives %s, want %s", source, got, want)
		}
	}
}

func FuzzFormula(f *testing.F) {
	for line := range strings.SplitSeq(examples, "\n") {
		source, _, _ := strings.Cut(line, " -> ")
		f.Add(source, uint8(row.String))
	}
	f.Fuzz(func(t *testing.T, source string, as uint8) {
		typ := row.Type(as % uint8(row.Inet+1))
		if got := evaluate(source, typ); typ != row.None && got == "a "+row.None.String() {
			t.Errorf("%s gives no %s", source, typ)
		}
	})
}
