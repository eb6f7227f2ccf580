package java_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/java"
	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/run"
)

const members = `
static long factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
static int endless(int n) { return endless(n + 1) + 1; }
static int sum(int... all) { int sum = 0; for (int n : all) sum += n; return sum; }
static class Point {
	static int made;
	int x, y = 7;
	Point(int x) { this.x = x; made++; }
	Point grow() { y *= x; return this; }
	public String toString() { return x + "," + y; }
}`

func TestMain(m *testing.M) {
	time.Local = time.UTC
	os.Exit(m.Run())
}

func compile(body string) (*java.Program, error) {
	host := java.Host{Library: javalib.Standard(), Base: "Object", Imports: []string{"java.util", "java.util.regex", "java.math", "java.text"}}
	if !strings.HasPrefix(body, "{") {
		body = "{ return " + body + "; }"
	}
	return java.Compile(host, java.Source{Name: "Main", Text: "Object f() " + body + members})
}

func execute(ctx context.Context, body string) (javalib.Value, error) {
	program, err := compile(body)
	if err != nil {
		return javalib.Value{}, err
	}
	m, err := program.Start(&javalib.Env{Context: ctx}, javalib.Text("host"))
	if err != nil {
		return javalib.Value{}, err
	}
	return m.Call(program.Entry("Object", "f"))
}

// recorded gives pairs of lines: an expression or a method's body, and what OpenJDK 17 made of it.
func recorded(tb testing.TB) []string {
	text, err := os.ReadFile("testdata/results.txt")
	if err != nil {
		tb.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

func TestResultsAreJavas(t *testing.T) {
	for lines := recorded(t); len(lines) > 0; lines = lines[2:] {
		result, err := execute(t.Context(), lines[0])
		got := result.String()
		if thrown, ok := errors.AsType[*javalib.Exception](err); ok {
			got = "throws " + javalib.Standard().Must(thrown.Class).Name
		} else if err != nil {
			got = err.Error()
		}
		if want := lines[1][1:]; got != want {
			t.Errorf("%s\n got %s\nwant %s", lines[0], got, want)
		}
	}
}

func TestCompileErrorsNameTheirLine(t *testing.T) {
	for _, c := range []struct {
		body, want  string
		unsupported bool
	}{
		{"{\nint n = 1\nreturn n; }", `line 3 of class Main: expected ";", found return`, false},
		{"{\nint n = 1L; }", "line 2 of class Main: a value of type long is given where int is needed", false},
		{"{ break; }", "this break has no loop", false},
		{"missing", "missing is not declared", false},
		{`"a" - 1`, "- does not apply to the types String and int", false},
		{`"\d"`, `a backslash is written \\`, false},
		{"factorial(1.5)", "factorial does not take arguments of the types [double]", false},
		{"new com.acme.Tool()", "the Java class com.acme.Tool is not supported", true},
		{"com.acme.Tool.run()", "the Java class com.acme.Tool is not supported", true},
		{"\n\n\"a\".lenght()", "line 3 of class Main: java.lang.String.lenght is not supported", true},
		{"Math.abs(\"a\")", "java.lang.Math.abs(String) is not supported", true},
		{"{ Object o = x -> x; }", "a lambda", true},
		{strings.Repeat("(", 5000) + "1", "nested more than 1000 levels", false},
		{"1" + strings.Repeat("+1", 5000), "nested more than 1000 levels", false},
		{strings.Repeat("{", 5000), "nested more than 1000 levels", false},
	} {
		_, err := compile(c.body)
		if !strings.Contains(fmt.Sprint(err), c.want) || !run.IsDefinite(err) || errors.Is(err, errors.ErrUnsupported) != c.unsupported {
			t.Errorf("%.40s: got %v, want %s", c.body, err, c.want)
		}
	}
}

func TestRunawaysAreErrors(t *testing.T) {
	for body, want := range map[string]string{
		"endless(0)": "StackOverflowError",
		"{ List l = new ArrayList(); l.add(l); return l.hashCode(); }": "StackOverflowError",
		"{ List l = new ArrayList(); l.add(l); return l.toString(); }": "StackOverflowError",
		"new long[100000][100000]":                                     "OutOfMemoryError",
		"{\nString s = null;\nreturn s.length(); }":                    "line 3 of class Main: java.lang.NullPointerException: length is used on a null",
	} {
		if _, err := execute(t.Context(), body); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", body, err, want)
		}
	}
}

func TestCancellationCannotBeCaught(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := execute(ctx, "{ while (true) { try { for (;;); } catch (Throwable t) {} finally { continue; } } }")
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzCompile(f *testing.F) {
	for lines := recorded(f); len(lines) > 0; lines = lines[2:] {
		f.Add(lines[0])
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, inClass := compile(source)
		_, known := java.CompileExpression(source, testFields{})
		_, unknown := java.CompileExpression(source, testFields{unknown: true})
		for _, err := range []error{inClass, known, unknown} {
			if at, ok := errors.AsType[*java.Error](err); err != nil && (!ok || at.Line < 1) {
				t.Errorf("the error has no line: %v", err)
			}
		}
	})
}
