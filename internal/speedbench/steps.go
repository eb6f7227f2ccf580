//go:build unix

package main

import (
	"cmp"
	"fmt"
	"html"
	"strings"
)

const outFolder = "out"

// step is a step of a transformation. It reads from the one before, unless it is a source or says otherwise.
type step struct {
	kind, settings string
	name           string
	from           []string
	source         bool
	rejectsTo      string // the step at the end of its error hop
}

func do(kind string, settings ...string) step {
	return step{kind: kind, settings: strings.Join(settings, "")}
}

func (s step) named(name string) step {
	s.name = name
	return s
}

func (s step) after(names ...string) step {
	s.from = names
	return s
}

func (s step) rejecting(to string) step {
	s.rejectsTo = to
	return s
}

// with puts settings before the step's own, which they overrule.
func (s step) with(settings ...string) step {
	s.settings = strings.Join(settings, "") + s.settings
	return s
}

// tags gives XML for paths such as "file>name", each followed by its text.
func tags(pairs ...string) (xml string) {
	for n := 0; n < len(pairs); n += 2 {
		xml += within(pairs[n], html.EscapeString(pairs[n+1]))
	}
	return xml
}

func within(path string, parts ...string) string {
	tag, rest, nested := strings.Cut(path, ">")
	if nested {
		parts = []string{within(rest, parts...)}
	}
	return "<" + tag + ">" + strings.Join(parts, "") + "</" + tag + ">"
}

// list gives one element for each line, whose values are for the tags of the heading. Both have "|" between them.
func list(element, heading string, lines ...string) (xml string) {
	for _, line := range lines {
		var inner string
		for n, value := range strings.Split(line, "|") {
			inner += tags(strings.Split(heading, "|")[n], value)
		}
		xml += within(element, inner)
	}
	return xml
}

func fields(heading string, lines ...string) string {
	return within("fields", list("field", heading, lines...))
}

func groupedBy(names ...string) string { return within("group", list("field", "name", names...)) }

func sortBy(lines ...string) step {
	return do("SortRows", fields("name|ascending|case_sensitive", lines...))
}

// convert gives a Select values that changes types.
func convert(lines ...string) step {
	return do("SelectValues", within("fields", list("meta", "name|type|conversion_mask|date_format_timezone", lines...)))
}

func aggregates(lines ...string) string { return fields("aggregate|subject|type|valuefield", lines...) }

func calculate(lines ...string) step {
	return do("Calculator", list("calculation", "field_name|calc_type|field_a|field_b|value_type|conversion_mask", lines...))
}

func filter(field, function, kind, value string) step {
	return do("FilterRows", within("compare>condition", tags("leftvalue", field, "function", function), within("value", tags("type", kind, "text", value))))
}

// reader gives a step that reads the input, with the settings that all readers have.
func (in *input) reader(kind, settings string) step {
	separator, _, encoding := in.dialect()
	var lines []string
	for _, c := range in.columns {
		line := c.name + "|" + c.kind + "|" + c.mask
		if in.european {
			line += "|,|."
		}
		lines = append(lines, line)
	}
	s := do(kind, settings, tags("separator", separator, "enclosure", `"`, "header", "Y", "encoding", encoding),
		fields("name|type|format|decimal|group", lines...))
	s.source = true
	return s
}

func (in *input) textFileInput() step {
	compression := "None"
	if in.gzipped {
		compression = "GZip"
	}
	return in.reader("TextFileInput", within("file", tags("name", in.name, "filemask", ".*", "compression", compression)))
}

func (in *input) csvInput(lazy string) step {
	return in.reader("CsvInput", tags("filename", in.file(0), "lazy_conversion", lazy))
}

// write gives a Text file output of some fields, each with any mask and symbols, or of all.
func write(name string, lines ...string) step { return writeAs(",", "None", name, lines...) }

func writeAs(separator, compression, name string, lines ...string) step {
	return do("TextFileOutput", within("file", tags("name", outFolder+"/"+name, "extention", "csv")),
		tags("separator", separator, "enclosure", `"`, "enclosure_fix_disabled", "N", "header", "Y", "format", "UNIX", "compression", compression),
		fields("name|format|decimal|group", lines...))
}

func transformation(steps []step) string {
	var hops, all, errorHops, before string
	for n, s := range steps {
		name := cmp.Or(s.name, fmt.Sprint(s.kind, " ", n))
		if s.from == nil && !s.source {
			s.from = []string{before}
		}
		for _, from := range s.from {
			hops += within("hop", tags("from", from, "to", name))
		}
		if s.rejectsTo != "" {
			errorHops += list("error", "source_step|target_step|is_enabled|fields_valuename", name+"|"+s.rejectsTo+"|Y|at_fault")
		}
		all, before = all+within("step", tags("name", name, "type", s.kind), s.settings)+"\n", name
	}
	return within("transformation", within("order", hops), "\n", all, within("step_error_handling", errorHops))
}

func job(file string) string {
	return within("job",
		within("entries", list("entry", "name|type|start|filename", "Start|SPECIAL|Y"), list("entry", "name|type|filename", "Run|TRANS|"+file)),
		within("hops", list("hop", "from|to|enabled|unconditional", "Start|Run|Y|Y")))
}
