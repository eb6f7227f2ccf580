package javascript_test

import (
	"fmt"
	"html"
	"maps"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/javascript"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// probe is a step that gives the variables a, b and c as text, and logs how it runs.
type probe struct {
	Start      string `kettle:"start"`
	Script     string `kettle:"script"`
	Compatible bool   `kettle:"compatible"`
	Interpret  bool   `kettle:"interpret"`
}

func init() { trans.Register[probe]("Probe", "Probe") }

func (s *probe) Plan(p *trans.Planner) (engine.Operator, error) {
	t := javascript.Transform{Start: s.Start, Row: s.Script, Compatible: s.Compatible, Interpret: s.Interpret, Output: p.Input().Fields()}
	for _, name := range []string{"a", "b", "c"} {
		t.Results = append(t.Results, javascript.Result{Variable: name, Column: len(t.Output)})
		t.Output = t.Output.With(row.NewField(name, row.String))
	}
	plan, err := t.Plan(p)
	if err != nil {
		return nil, err
	}
	p.Log.Basicf("stateless: %t, not plain: %v", plan.Stateless, plan.NotPlain)
	return plan.Run, nil
}

func (s probe) outcome(input steptest.Table, batchSize int) steptest.Outcome {
	settings := fmt.Sprintf("<start>%s</start><script>%s</script><compatible>%t</compatible><interpret>%t</interpret>",
		html.EscapeString(s.Start), html.EscapeString(s.Script), s.Compatible, s.Interpret)
	c := steptest.Case{Type: "Probe", Settings: settings, Input: input, Want: "any", Rejected: "any", Vars: map[string]string{"V": "v"}}
	return c.Outcome(steptest.Mode{BatchSize: batchSize})
}

// writer makes up scripts. In a template, a capital after % stands for any expression (E), a text (T), a number (N), a
// date (D), a regular expression (R), JSON or nearly that (J, or j within it), a variable (V) or a statement (S).
type writer struct {
	*rand.Rand
	compatible bool
}

func (w writer) pick(choices string) string {
	list := strings.Split(choices, " ¦ ")
	return list[w.IntN(len(list))]
}

func (w writer) leaf(sort byte) string {
	fields := map[byte]string{'T': "s ¦ t", 'N': "i ¦ x ¦ big ¦ flag", 'D': "day"}
	if w.compatible {
		fields = map[byte]string{
			'T': "s.getString() ¦ t.getString() ¦ x.getString() ¦ day.getString() ¦ flag.getString()",
			'N': "i.getInteger() ¦ x.getNumber() ¦ x.getInteger() ¦ big.getNumber() ¦ flag.getBoolean() ¦ s.isNull() ¦ t.getNumber()",
			'D': "day.getDate()",
		}
	}
	switch {
	case sort == 'D' || w.IntN(2) == 0:
		return w.pick(fields[sort])
	case sort == 'T':
		return w.pick(`"" ¦ "a" ¦ "ab" ¦ " " ¦ "," ¦ "12" ¦ "-3.5" ¦ "é" ¦ "$1" ¦ "$&" ¦ "0x1f" ¦ "1e3" ¦ "null" ¦ %V`)
	default:
		return w.pick("0 ¦ 1 ¦ 2 ¦ 3 ¦ (-1) ¦ (-2) ¦ 10 ¦ 0.5 ¦ (-0.5) ¦ 2.5 ¦ 1e21 ¦ 1e-7 ¦ 4294967296 ¦ NaN ¦ null ¦ undefined ¦ true ¦ %V")
	}
}

func (w writer) template(sort byte, depth int) string {
	if sort == 'E' || strings.IndexByte("TN", sort) >= 0 && w.IntN(12) == 0 {
		sort = "TTTNNND"[w.IntN(7)]
	}
	switch {
	case sort == 'V':
		return w.pick("a ¦ b ¦ c")
	case sort == 'J':
		return "'" + w.write(w.pick(`%j ¦ {"a": [%j, %j], "b":%j} ¦ [%j,{"a":%j,"c":{},"a":%j}] ¦ {"2":%j} ¦  [ %j ] ¦ [%j,] ¦ {a:1} ¦ %j %j`), 0) + "'"
	case sort == 'j':
		return w.pick(`1 ¦ -0 ¦ 0.5 ¦ 1e2 ¦ 1E400 ¦ 01 ¦ -01 ¦ 1. ¦ - ¦ NaN ¦ true ¦ false ¦ null ¦ nul ¦ [] ¦ "" ¦ "é😀" ¦ "x" ¦ "y z" ¦ 12.25 ¦ ` +
			`"\\n\\/\\"\\u00e9\\u0001" ¦ "\\ud83d\\ude00\\ud83d" ¦ "\\x" ¦ "\t" ¦ "\\\'"`)
	case sort == 'R':
		return w.pick(`/a/ ¦ /A/gi ¦ /\s+/g ¦ /^\d+$/ ¦ /(\w)(b)?/g ¦ /[^a-z\s]/g ¦ /x*/g ¦ /./g ¦ /\bb|é$/ ¦ /(?:k|s)[ .]/i ¦ /\S\.?/`)
	case sort == 'S' && depth <= 0:
		return w.pick("%V = %E; ¦ var %V = %E; ¦ %V += %E;")
	case sort == 'S':
		counter := strconv.Itoa(w.Int()) // a loop that shared it with one inside might never end
		return w.pick(`%V = %E; ¦ var %V = %E; ¦ %V -= %N; ¦ %V++; ¦ if (%E) { %S } ¦ if (%E) { %S } else { %S } ¦ ` +
			`switch (%E) { case %E: %S break; case 1: %S default: %S break; case "a": %S } ¦ ` +
			`for (var n` + counter + ` = 0; n` + counter + `++ < 3;) { if (%E) continue; %S if (%E) break; } ¦ ` +
			`try { %S } catch (e) { %S } ¦ if (%N > 5) throw "no"; ¦ trans_Status = %N > 2 ? SKIP_TRANSFORMATION : 0;`)
	case depth <= 0:
		return w.leaf(sort)
	case sort == 'D':
		return w.pick(`dateAdd(%D, "d", %N) ¦ truncDate(%D, 4) ¦ str2date("2024-02-30", "yyyy-MM-dd") ¦ ` + w.leaf(sort))
	case sort == 'T':
		return w.pick(`(%T + %E) ¦ (%E + %E + %T) ¦ (%E ? %T : %T) ¦ (%T || %T) ¦ (typeof %E) ¦ String(%E) ¦ (%T).toUpperCase() ¦ ` +
			`(%T).toLowerCase() ¦ (%T).trim() ¦ (%T).substring(%N) ¦ (%T).substring(%N, %N) ¦ (%T).substr(%N, %N) ¦ (%T).substr(%N) ¦ ` +
			`(%T).slice(%N, %N) ¦ (%T).charAt(%N) ¦ (%T).replace(%T, %T) ¦ (%T).replace(%R, %T) ¦ (%T).replace(%R, "<$1>") ¦ ` +
			`(%T).concat(%E) ¦ (%T).split(%T)[%N] ¦ (%T)[%N] ¦ (%N).toFixed(%N) ¦ (%E).toString() ¦ upper(%T) ¦ trim(%E) ¦ ` +
			`lpad(%E, %T, 5) ¦ substr(%T, %N, %N) ¦ replace(%T, "a|,", %T) ¦ decode(%E, %E, %E, %E) ¦ num2str(%N, "0.0") ¦ ` +
			`(%T).match(%R)[%N] ¦ [%E, %E][%N] ¦ date2str(new Date(%N), "y D H") ¦ date2str(%D, "yyyy-MM") ¦ getVariable(%T, %E) ¦ (%V = %T)`)
	default:
		return w.pick(`(%N + %N) ¦ (%N - %N) ¦ (%N * %N) ¦ (%N / %N) ¦ (%N %% %N) ¦ (- %N) ¦ (+ %T) ¦ (1 / %N) ¦ (!%E) ¦ (%N & %N) ¦ ` +
			`(%E == %E) ¦ (%T != %T) ¦ (%E === %E) ¦ (%N !== %N) ¦ (%E < %E) ¦ (%T >= %T) ¦ (%N <= %N) ¦ (%N > %N) ¦ (%E && %N) ¦ ` +
			`Math.round(%N) ¦ Math.floor(%N) ¦ Math.abs(%N) ¦ Math.max(%N, %N) ¦ Math.min(%N, %N) ¦ Math.pow(%N, %N) ¦ Math.sqrt(%N) ¦ ` +
			`Number(%E) ¦ isNaN(%E) ¦ parseInt(%E) ¦ parseInt(%T, 10) ¦ parseFloat(%E) ¦ (%T).length ¦ (%T).indexOf(%T) ¦ ` +
			`(%T).indexOf(%T, %N) ¦ (%T).lastIndexOf(%T) ¦ (%T).charCodeAt(%N) ¦ (%T).equals(%E) ¦ (%T).startsWith(%T) ¦ (%T).includes(%E) ¦ (%E == undefined) ¦ (%T).equalsIgnoreCase(%T) ¦ ` +
			`(%T).split(",").length ¦ %R.test(%T) ¦ (%D).getTime() ¦ (%D).getDay() ¦ year(%D) ¦ dateDiff(%D, %D, "wd") ¦ ` +
			`((%T).match(%R) == null) ¦ new Date(2024, %N, %N, %N).getDay() ¦ new Date(%N).setMonth(%N) ¦ isNum(%E) ¦ isEmpty(%E) ¦ str2num(%T) ¦ indexOf(%T, %T) ¦ (%V++) ¦ (--%V)`)
	}
}

func (w writer) write(template string, depth int) string {
	before, after, found := strings.Cut(template, "%")
	if !found {
		return template
	} else if after[0] == '%' {
		return before + "%" + w.write(after[1:], depth)
	}
	return before + w.write(w.template(after[0], depth-w.IntN(2)), depth-1) + w.write(after[1:], depth)
}

func (w writer) rows() steptest.Table {
	table := "s | t | i:Integer | x:Number | big:BigNumber | flag:Boolean | day:Date"
	const texts = `a ¦ ab ¦ "a,b,,c" ¦ " 12 " ¦ 007 ¦ -0 ¦ 1.50 ¦ "" ¦ null ¦ Straße ¦ "é b\u00a0" ¦ ΟΔΟΣ ¦ "a😀b" ¦ "K\n" ¦ "\u212a." ¦ Infinity`
	for range 12 {
		table += "\n" + strings.Join([]string{
			w.pick(texts), w.pick(texts), w.pick("0 ¦ 1 ¦ 2 ¦ -7 ¦ 3000000000 ¦ 9007199254740993 ¦ null"),
			w.pick("0 ¦ 1.5 ¦ -2.5 ¦ 1.005 ¦ 1e300 ¦ -0.25 ¦ null"), w.pick("10.50 ¦ -3 ¦ 2 ¦ 0.1 ¦ 0.12345678901234567890 ¦ null"),
			w.pick("Y ¦ N ¦ null"), w.pick("2024-02-29 13:05:09.5 ¦ 1969-12-31 ¦ 2000-01-01 ¦ null"),
		}, " | ")
	}
	return steptest.Table(table)
}

// TestPlainAgreesWithGoja also tests the proof that a script keeps no state, since goja runs the rows in order here.
// SCRIPTS in the environment asks for more scripts.
func TestPlainAgreesWithGoja(t *testing.T) {
	scripts, plain, stateless, rows := 1000, 0, 0, 0
	if more, err := strconv.Atoi(os.Getenv("SCRIPTS")); err == nil {
		scripts = more
	}
	for seed := range scripts {
		w := writer{rand.New(rand.NewPCG(uint64(seed), 1)), seed%5 == 0}
		s := probe{Compatible: w.compatible}
		s.Script = w.write(w.pick(`var a = %E, b, c; b = %E; %S c = %E; ¦ var a = 1, b = "", c = null; %S %S ¦ var a, b, c; %S %S ¦ `+
			`a = 0; b = 0; c = 0; a = %T; b = %N; c = %E; ¦ a = %E; if (a) b = %E; %S c = typeof b; ¦ `+
			`a = 1; b = 2; c = 3; var re = %R; a = re.test(%T); b = (%T).replace(re, "$1"); c = re.test(%T) || (%T).match(re)[0] ¦ `+
			`a = 1; b = 2; c = 3; var m = {a: %E, "12": %E, 1: %E, a: %E}; a = m[%E]; b = m.a; c = m.b + m[%N] + typeof m["valueOf"]; ¦ `+
			`a = 1; b = 2; c = 3; var l = [%E], k = l; k.push(%E, %E); a = l.join(%E); b = l.indexOf(%E); c = l.length + (%T).split(",").join(); ¦ `+
			`function f(a, c) { var b; %S for (;;) { if (%E) return %E; break; } } a = 1; b = f(%E, f(a)); c = f(%E); ¦ `+
			`a = 1; b = 2; c = 3; var d = new Date(%N + 2000, %N, %N), e = d; d.setDate(%N); e.setHours(%N, %N); a = d.getMonth(); b = d - %D; c = year(e) ¦ `+
			`a = 1; b = 2; c = 3; var m = {a: [%E, {}], k: %E}; m[%T] = %E; m.a[(%N) & 7] = m.k; m.k += %E; a = JSON.stringify(m); b = m.a[%T]; c = typeof m.a[1] ¦ `+
			`a = ""; b = 2; c = 3; var m = JSON.parse(%J); for (var k in m) a += k + typeof m[k]; b = JSON.stringify(m); c = m && m.a !== undefined && m.a[0] ¦ `+
			`a = 0; b = ""; c = 3; var l = new Array(%E, %E, [1]); l.pop(); for each (var v in l.reverse()) b += v; for (v in l) a += l.shift(); c = l.length ¦ `+
			`var a, b, c, l; if (%E) l = [%E]; a = l && l.length; var m = {}; m.n = %E; b = m.n; if (%N > 2) writeToLog("d", c = %T); c += m.hasOwnProperty(%T) ¦ `+
			`var a, b, c, p = (%T).split(%T); if (p[1]) a = p[1]; var d = new Date(2024, %N, %N); d.setTime(%N); b = d < new Date(d); if (%E) c = d ¦ `+
			`a = 1; b = 2; c = 3; var f = new java.text.SimpleDateFormat("y-M-d", java.util.Locale.US); a = f.format(%D).length(); b = f.parse("2024-1-" + %N); c = f.format(new Date(%D)) + typeof f ¦ `+
			`a = 1; b = 2; c = 3; var k = java.util.Calendar.getInstance(); k.setTime(%D); b = k.add(java.util.Calendar.MONTH, %N); a = k.get(%N); c = k.getTime() ¦ `+
			`a = %E; b = 2; c = 3; for (var n = 0; n < 2; n++) { var r = createRowCopy(getOutputRowMeta().size()); r[(%N) & 15] = %E; r[7 + n] = %E; putRow(r) } %S ¦ `+
			`a = 1; b = 2; c = 3; putRow([%T, %E, %N]); var r = createRowCopy(%N); r[getInputRowMeta().indexOfValue("t")] = %T; if (%E) putRow(r); a = r[0] ¦ `+
			`a = ""; b = 0; c = 3; var u = "" + %T; for (var n = 0; n < u.length; n++) { if (u.charAt(n) >= %T) a += u.charAt(%N); b += u.charCodeAt(n) + u[n] } ¦ `+
			`a = 1; b = 2; c = 3; a = new Packages.java.text.DecimalFormat("0.0").format(%E); b = ("" + %T).concat([1]); c = new Date(%D).getTime() + a.toUpperCase()`), 3)
		switch seed % 7 {
		case 0:
			s.Start = w.write("var a = %E, b = 1, c = [];", 1)
		case 1:
			s.Start = `var K = -2, M = {a: 1, ab: "x", 1: null, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, "": 7, a: 8}, L = ["a", 1]; function g(v) { return M[v] + K }`
			s.Script += w.write(w.pick(`; a += g(%E) + L.indexOf(%E) + L[%N] ¦ ; b = M[%T]; c = M.hasOwnProperty(%E) ¦ ; if (%E) M.a++; a = g("a") ¦ `+
				`; try { a = s.length } catch (e) { L.push(K) } b = L.length ¦ ; g.n = (g.n || 0) + 1; a = g.n ¦ ; if (%E) K = %N; b = g(1)`), 2)
		}
		input := w.rows()
		got := s.outcome(input, 2)
		s.Interpret = true
		want := s.outcome(input, 100)
		if fmt.Sprint(got.Err) != fmt.Sprint(want.Err) || got.Err == nil && !maps.Equal(got.Tables, want.Tables) {
			t.Fatalf("seed %d: %s\n%s\nplain: %v\n%s", seed, s.Start, s.Script, got.Err, firstDifference(got, want))
		}
		if strings.Contains(got.Log, "not plain: <nil>") {
			plain++
			stateless += strings.Count(got.Log, "stateless: true")
			rows += strings.Count(string(got.Tables["Output"]), "\n")
		}
	}
	if plain < scripts*2/3 || stateless < scripts/5 || rows < scripts*3 {
		t.Errorf("of %d scripts only %d were plain and %d stateless, and they gave %d rows", scripts, plain, stateless, rows)
	}
}

func firstDifference(got, want steptest.Outcome) string {
	a, b := strings.Split(fmt.Sprint(got.Tables), "\n"), strings.Split(fmt.Sprint(want.Tables), "\n")
	for n := range min(len(a), len(b)) {
		if a[n] != b[n] {
			return fmt.Sprintf("plain: %s\ngoja:  %s", a[n], b[n])
		}
	}
	return fmt.Sprint("goja: ", want.Err)
}

func TestHowScriptsRun(t *testing.T) {
	const both, plain, stateless, neither = "true, not plain: <nil>", "false, not plain: <nil>", "true, not plain: ", "false, not plain: "
	for script, want := range map[string]string{
		`var a = s.toUpperCase() + year(null), b = /x/i.test(s) ? 1 : 2`:      both,
		`var a; if (s) a = 1; else a = 2`:                                     both,
		`switch (s) { case "x": case "y": a = 1; break; default: a = 2 }`:     both,
		`var parts = s.split(","); a = parts[parts.length - 1]`:               both,
		`var o = JSON.parse("{}"); for (var k in o) o[k] = 1; a = o.x`:        both,
		`var a; if (s) a = s.split(",")[0]`:                                   plain,
		`writeToLog("b", s)`:                                                  plain,
		`a = new java.text.SimpleDateFormat("y").format(new Date())`:          both,
		`a = new java.io.File(s).exists()`:                                    neither,
		`var a; if (s) a = 1`:                                                 plain,
		`var a = (a || 0) + 1`:                                                plain,
		`switch (s) { case "x": if (s) break; a = 1; break; default: a = 2 }`: plain,
		`if (s) trans_Status = SKIP_TRANSFORMATION`:                           plain,
		`function f(x) { var y = [x]; y.sort(); return y } a = f(s)`:          stateless,
		`a = f(); var n = 1; function f() { return n }`:                       plain,
		`var m = Math; m.n = 1`:                                               neither,
		`String.prototype.n = 1`:                                              neither,
		`/(x)/.test(s); a = RegExp.$1`:                                        neither,
		`putRow(createRowCopy(getInputRowMeta().size()))`:                     both,
		`a = row[0]`:               neither,
		`a = getProcessCount("r")`: neither,
	} {
		got := probe{Script: script}.outcome("s\nx", 1)
		if got.Err != nil || !strings.Contains(got.Log, "stateless: "+want) || strings.Contains(got.Log, "<nil>") != strings.Contains(want, "<nil>") {
			t.Errorf("%s: %v, %s", script, got.Err, got.Log)
		}
	}
}

func TestWhatAStartScriptFixesIsCompiled(t *testing.T) {
	const start = `var names = {x: "ex"}, places = 2; function named(key) { return lpad(names[key], ".", places + 1) }`
	got := probe{Start: start, Script: `a = named(s)`}.outcome("s\nx\nx", 1)
	if got.Err != nil || !strings.Contains(got.Log, "stateless: true, not plain: <nil>") || strings.Count(string(got.Tables["Output"]), ".ex") != 2 {
		t.Errorf("%v\n%s\n%s", got.Err, got.Log, got.Tables["Output"])
	}
}

func TestALongTextGrowsApartFromItsEarlierSelves(t *testing.T) {
	const script = `var u = fillString("-", 5000) + s, v = u + "1"; u += "2"; var w = u; u += "3"; a = v.slice(-3); b = w.slice(-3); c = u.slice(-3)`
	got := probe{Script: script}.outcome("s\nx", 1)
	if got.Err != nil || !strings.Contains(string(got.Tables["Output"]), `"-x1" | "-x2" | "x23"`) {
		t.Errorf("%v\n%s", got.Err, got.Tables["Output"])
	}
}

func FuzzCompile(f *testing.F) {
	// The seeds are short, as the fuzzer's time to minimize a find grows with the square of its length.
	for _, seed := range []string{
		`for each(x in[1]);`, `function g(){}`, `const c=java.util`, `/[\s-]/.test(s)`, `s.@y`, `switch(s){default:}`,
		`a=s.split(1)[0]`, `x:for(;;)break x`, `a=new Date(s)`, `a={b:s}.b`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		s := probe{Script: strings.Map(func(r rune) rune { return max(' ', min(r, 0xd7ff)) }, script)}
		if _, err := javascript.Compile("script", s.Script, nil); err != nil && strings.Contains(err.Error(), "does not compile") {
			return // before the cost of planning a step
		}
		if err := s.outcome("s", 1).Err; err != nil && strings.Contains(err.Error(), "internal error") {
			t.Error(err)
		}
	})
}
