package option_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/cli/option"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func noEnvironment(string) string { return "" }

func given(name, value string) params.Values {
	return params.Values{{Name: name, Value: value, From: variables.Param}}
}

func TestSpellings(t *testing.T) {
	type words = []string
	for _, test := range []struct {
		args words
		want option.Values
	}{
		{words{"/file", "/etl/t.ktr", "/Level:debug"}, option.Values{File: "/etl/t.ktr", Level: "debug"}},
		{words{`--file:C:\a=b.ktr`, "-Log=x"}, option.Values{File: `C:\a=b.ktr`, LogFile: "x"}},
		{words{"-file", "", "t.ktr", "-file=u.ktr"}, option.Values{File: "u.ktr"}},
		{words{"-param:A= x,y "}, option.Values{Params: given("A", " x,y")}},
		{words{"-param", " A = x "}, option.Values{Params: given("A", " x ")}},
		{words{"-Param:", "A=1"}, option.Values{Params: given("A", "1")}},
		{words{"-level=", "north"}, option.Values{Arguments: words{"north"}}},
		{words{"-listparams", "-norep=Y", "-listrep=N"}, option.Values{ListParams: true, NoRepository: true}},
		{words{"help", "-12", "/var", "/check", "--", "-", "/data/in.csv"},
			option.Values{Arguments: words{"help", "-12", "/var", "/check", "--", "-", "/data/in.csv"}}},
		{words{"-check=etl", "more"}, option.Values{Check: true, Arguments: words{"etl", "more"}}},
		{words{"-safemode", "-maxloglines", "5", "only"}, option.Values{Arguments: words{"only"}}},
		{words{"-maxmem=1.5g"}, option.Values{MaxMemory: 3 << 29}},
		{words{"-maxmem", "512 MiB"}, option.Values{MaxMemory: 512 << 20}},
		{words{"-pas=secret", "-job=j", "-norep=maybe"}, option.Values{Arguments: words{"-pas=secret", "-job=j"}, Warnings: words{
			"-pas is no option of pan, and counts as a positional argument (did you mean -pass?)",
			"-job is no option of pan, and counts as a positional argument (it is one of kitchen)",
			"-norep=maybe counts as N: the value of a switch is Y or N",
		}}},
	} {
		got, err := option.Parse(option.Pan, test.args, noEnvironment)
		if err != nil {
			t.Errorf("%q: %v", test.args, err)
			continue
		}
		if len(got.Arguments) == 0 {
			got.Arguments = nil
		}
		if got.ForgetLayers(); !reflect.DeepEqual(*got, test.want) {
			t.Errorf("%q:\n got %+v\nwant %+v", test.args, *got, test.want)
		}
	}
}

func TestMalformed(t *testing.T) {
	for line, want := range map[string]string{
		"-file":            "-file has no value: write -file=FILE",
		"-param:A":         `-param: it needs a name and a value: write -param:NAME=value`,
		"-param:=hunter2":  "-param: it needs a name and a value: write -param:NAME=value",
		"-param: -file=a":  `-param: it needs a name and a value: write -param:NAME=value`,
		"-maxmem=512":      `-maxmem: "512" is not a size such as 512M or 4G`,
		"-maxmem=-1G":      `-maxmem: "-1G" is not a size such as 512M or 4G`,
		"-previewrows=0":   `-previewrows: "0" is not a whole number from 1 to 1000000`,
		"-preview=":        "-preview: the value is empty",
		"-json":            "-json belongs to -check; for a log in JSON write -logformat=json",
		"-logformat=xml":   `-logformat: "xml" is neither text nor json`,
		"/exprep:all.xml":  "-exprep is not supported: copy the repository's folder instead",
		"-jarfile=/a/b.kt": "-jarfile is not supported: unpack the archive and use -file",
	} {
		if _, err := option.Parse(option.Pan, strings.Fields(line), noEnvironment); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestEnvironmentStandsInForAnOption(t *testing.T) {
	environment := map[string]string{"GOOSENECK_MAXMEM": "1G", "GOOSENECK_BATCH_SIZE": "3"}
	getenv := func(name string) string { return environment[name] }
	got, err := option.Parse(option.Kitchen, []string{"-maxmem=1K"}, getenv)
	if err != nil || got.MaxMemory != 1024 || got.BatchSize != 3 {
		t.Errorf("got %+v, %v", got, err)
	}
	environment["GOOSENECK_MAXMEM"] = "lots"
	if _, err := option.Parse(option.Kitchen, nil, getenv); err == nil || !strings.HasPrefix(err.Error(), "GOOSENECK_MAXMEM: ") {
		t.Errorf("got %v", err)
	}
}

func TestNoNameIsDeclaredTwice(t *testing.T) {
	seen := map[string]bool{}
	for _, group := range option.Groups(option.Pan) {
		for _, o := range group.Options {
			for _, name := range append(o.Aliases, o.Name) {
				if name = strings.ToLower(name); seen[name] {
					t.Errorf("-%s is declared twice", name)
				}
				seen[name] = true
			}
		}
	}
}

func TestEverySpellingMeansTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[-/=:,"a-z]([-/=:, é]*[a-z])?`)
		want := option.Values{File: value.Draw(t, "file"), Params: given("A", value.Draw(t, "parameter"))}
		var args []string
		for _, o := range rapid.Permutation([][2]string{{"file", want.File}, {"PARAM", "A=" + want.Params[0].Value}}).Draw(t, "order") {
			more := rapid.SliceOfN(rapid.StringMatching(`[-/]?[0-9][-=: a-z]*`), 0, 2).Draw(t, "arguments")
			want.Arguments, args = append(want.Arguments, more...), append(args, more...)
			start := rapid.SampledFrom([]string{"-", "--", "/"}).Draw(t, "start")
			between := rapid.SampledFrom([]string{"=", ":", "\n"}).Draw(t, "between")
			args = append(args, strings.Split(start+o[0]+between+o[1], "\n")...)
		}
		got, err := option.Parse(option.Pan, args, noEnvironment)
		if err != nil || got.File != want.File || !slices.Equal(got.Params, want.Params) || !slices.Equal(got.Arguments, want.Arguments) {
			t.Fatalf("%q: got %+v, %v", args, got, err)
		}
	})
}

// FuzzParse holds that no command line reaches the flag parser in a form that it cannot read.
func FuzzParse(f *testing.F) {
	f.Add("-file\nt.ktr\n/param:A=1\n--\n-h\nhelp\n--generate-bash-completion")
	f.Add("-Param:\nA=\n-check=x\n-maxmem=1e9T\n-")
	f.Fuzz(func(t *testing.T, lines string) {
		got, err := option.Parse(option.Pan, strings.Split(lines, "\n"), noEnvironment)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "-") && !strings.Contains(lines, "@") && !strings.Contains(lines, "config") {
				t.Fatalf("the error names no option: %v", err)
			}
			return
		}
		for _, argument := range got.Arguments {
			if !strings.Contains(lines, argument) {
				t.Fatalf("the argument %q was never given", argument)
			}
		}
	})
}
