package field

import (
	"strings"

	"github.com/gooseneck/gooseneck/internal/javaregex"
	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// ReplaceString replaces a text or a regular expression wherever it occurs in a string. Each line sees the result of
// the lines before it.
type ReplaceString struct {
	Fields []replacement `kettle:"fields>field"`
}

type replacement struct {
	In     string `kettle:"in_stream_name" inject:"FIELD_IN_STREAM"`        // field to search
	Out    string `kettle:"out_stream_name,vars" inject:"FIELD_OUT_STREAM"` // new field; empty replaces in place
	Regex  bool   `kettle:"use_regex" inject:"USE_REGEX"`                   // the search is a regular expression
	Search string `kettle:"replace_string,vars" inject:"REPLACE_STRING"`    // what to search for
	// what to put in its place; $1 is a group, and a backslash makes the next character plain
	With      string `kettle:"replace_by_string,vars" inject:"REPLACE_BY"`
	Empty     bool   `kettle:"set_empty_string" inject:"EMPTY_STRING"`              // put nothing in its place
	WithField string `kettle:"replace_field_by_string" inject:"REPLACE_WITH_FIELD"` // put this field in its place
	WholeWord bool   `kettle:"whole_word" inject:"REPLACE_WHOLE_WORD"`              // match whole words only
	MatchCase bool   `kettle:"case_sensitive" inject:"CASE_SENSITIVE"`              // tell capitals from small letters
	Unicode   bool   `kettle:"is_unicode" inject:"IS_UNICODE"`                      // case and classes go beyond ASCII
}

func init() { trans.Register[ReplaceString]("ReplaceString", "Replace in string") }

// Plan implements [trans.Step].
func (s *ReplaceString) Plan(p *trans.Planner) (engine.Operator, error) {
	p.ErrorCode("ReplaceString001")
	e := p.Edit()
	for n := range s.Fields {
		r := &s.Fields[n]
		in := e.Column(r.In)
		kernel := r.kernel(p, e, stringOf(p, in))
		if r.Out == "" {
			e.Replace(in, in.Field, kernel)
			continue
		}
		out := row.NewField(r.Out, row.String)
		out.Encoding = in.Encoding
		e.Add(out, kernel)
	}
	return e.Operator(), nil
}

func (r *replacement) kernel(p *trans.Planner, e *trans.Edit, text trans.Kernel) trans.Kernel {
	with := r.With
	var withField trans.Kernel
	if r.Empty {
		with = ""
	} else if r.WithField != "" {
		withField = p.As(e.Column(r.WithField), row.String)
	}
	if withField == nil && r.isPlain() && !strings.ContainsAny(with, "$\\") {
		replace := func(dst []byte, s string) []byte { return textfn.Replace(dst, s, r.Search, with) }
		return func(b row.Batch, bad *row.Faults) *row.Vector { return row.MapText(text(b, bad), replace) }
	}
	re, err := r.compile()
	p.Fail(err)
	return func(b row.Batch, bad *row.Faults) *row.Vector {
		if withField != nil {
			return r.replaceByField(re, text(b, bad), withField(b, bad), bad)
		}
		return row.TryMapText(text(b, bad), r.In, bad, func(dst []byte, s string) ([]byte, error) {
			return re.ReplaceAll(dst, s, with)
		})
	}
}

// isPlain reports whether the search matches only its own bytes.
func (r *replacement) isPlain() bool {
	caseless := strings.ToLower(r.Search) == strings.ToUpper(r.Search)
	return r.Search != "" && !r.Regex && !r.WholeWord && (r.MatchCase || caseless)
}

func (r *replacement) compile() (*javaregex.Regexp, error) {
	var flags javaregex.Flags
	if !r.MatchCase {
		flags |= javaregex.IgnoreCase
	}
	if r.Unicode {
		flags |= javaregex.UnicodeClasses
	}
	pattern := r.Search
	if !r.Regex {
		pattern = javaregex.Quote(pattern)
	}
	if r.WholeWord {
		pattern = `\b` + pattern + `\b`
	}
	return javaregex.Compile(pattern, flags)
}

// replaceByField is as in Kettle: a null replacement makes null a value that matches as a whole, and leaves any other.
func (r *replacement) replaceByField(re *javaregex.Regexp, v, with *row.Vector, bad *row.Faults) *row.Vector {
	out := row.NewBuilder(row.String, v.Len())
	for i := range v.Len() {
		text, null := out.Buffer(), v.IsNull(i)
		var err error
		switch {
		case null:
		case with.IsNull(i):
			null, err = re.Matches(v.Text(i))
			text = append(text, v.Text(i)...)
		case r.Regex:
			text, err = re.ReplaceAll(text, v.Text(i), with.Text(i))
		default:
			// A plain search has no groups, so the dollar signs and backslashes of the data are data.
			text, err = re.ReplaceAll(text, v.Text(i), javaregex.QuoteReplacement(with.Text(i)))
		}
		if err != nil {
			bad.Add(i, r.In, err)
		}
		if null || err != nil {
			out.AppendNull()
		} else {
			out.EndText(text)
		}
	}
	return out.Vector()
}
