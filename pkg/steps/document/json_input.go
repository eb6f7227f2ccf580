package document

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/internal/jsonpath"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// JSONInput reads rows from JSON. Each path gives a list of values, and row n holds the nth of each list. A file or a
// field may hold many documents one after the other, as JSON Lines does.
type JSONInput struct {
	TreeSource
	filelist.Details
	SourceField   string      `kettle:"valueField" inject:"SOURCE_FIELD_NAME"`           // the field that holds or names the document
	FieldIsURL    bool        `kettle:"readurl" inject:"READ_SOURCE_AS_URL"`             // the source field holds a URL
	DropSource    bool        `kettle:"removeSourceField" inject:"REMOVE_SOURCE_FIELDS"` // leave the source field out of the output
	IgnoreMissing bool        `kettle:"ignoreMissingPath" inject:"IGNORE_MISSING_PATH"`  // it is no error if a path finds nothing
	LeafToNull    bool        `kettle:"defaultPathLeafToNull" default:"Y"`               // an object without the last member of a path gives null
	KeepNulls     *bool       `kettle:"includeNulls"`                                    // keep rows that are all null; by default KETTLE_JSON_INPUT_INCLUDE_NULLS
	Fields        []jsonField `kettle:"fields>field"`
}

type jsonField struct {
	TreeField
	Path   string `kettle:"path" inject:"FIELD_PATH"`                 // JSONPath, which may hold variables
	Repeat bool   `kettle:"repeat" default:"Y" inject:"FIELD_REPEAT"` // a null takes the value of the row before
}

func init() { trans.Register[JSONInput]("JsonInput", "JSON input") }

type jsonFormat struct {
	*JSONInput
	query     *jsonpath.Query
	keepNulls bool
}

// Plan implements [trans.Step].
func (s *JSONInput) Plan(p *trans.Planner) (engine.Operator, error) {
	format := &jsonFormat{JSONInput: s, keepNulls: p.Vars.Enabled("KETTLE_JSON_INPUT_INCLUDE_NULLS")}
	if s.KeepNulls != nil {
		format.keepNulls = *s.KeepNulls
	}
	r := &treeReader{
		TreeSource: &s.TreeSource, planner: p, format: format, details: s.Details,
		sourceField: s.SourceField, fieldIsURL: s.FieldIsURL, dropsSource: s.DropSource,
	}
	var paths []*jsonpath.Path
	for _, f := range s.Fields {
		c := f.column(p)
		c.repeater.On, c.field.Trim = f.Repeat, f.Trim
		r.columns = append(r.columns, c)
		source, err := p.Vars.ExpandNames(f.Path) // $[0] is a path, and not a character code
		p.Fail(f.fault(err))
		path, err := jsonpath.Compile(source)
		if err = trans.StartError(f.fault(err)); strings.Contains(f.Path, "${") {
			err = trans.Doubtful(err)
		}
		p.Fail(err)
		paths = append(paths, path)
	}
	if !p.Failed() {
		format.query = jsonpath.NewQuery(paths, s.LeafToNull)
	}
	p.ErrorCode("JsonInput001")
	return r.plan(), nil
}

func (f *jsonFormat) textReader(rows *treeRows, texts *row.Vector) func(int) error {
	finder := f.query.NewFinder()
	whole, spans := texts.Spans()
	rows.counted = &row.Place{Line: 1}
	rows.lend(whole, texts.Len())
	return func(i int) error {
		if i == len(spans)-1 {
			defer finder.Release()
		}
		text, start := whole[:spans[i].End], int(spans[i].Start)
		if strings.HasPrefix(text[start:], "\ufeff") {
			start += len("\ufeff")
		}
		if jsonpath.SkipSpace(text, start) == len(text) {
			text, start = "{}", 0
		}
		rows.counted.After, rows.countedFrom = text, start
		for at := jsonpath.SkipSpace(text, start); at < len(text); {
			end, err := f.readDocument(rows, finder, text, at)
			if err != nil {
				return err
			}
			at = jsonpath.NextDocument(text, end)
		}
		return nil
	}
}

func (f *jsonFormat) readFile(file *treeRows, content io.Reader) error {
	r := file.reader
	chunks := jsonpath.NewChunks(charset.Charset{}.Reader(content), file.file)
	if !r.planner.HasErrorHop() { // which takes a bad document whole, with none of its rows sent
		chunks.CutItems(f.query)
	}
	list := newJSONList(f)
	err := engine.Parallel(r.planner.Task(), chunks.Next, func(chunk jsonpath.Chunk, out *engine.Output) error {
		rows := r.newRows(out, file.source, file.fileValues)
		rows.file, rows.counted = file.file, &chunk.Place
		rows.lend(chunk.After, min(max(strings.Count(chunk.After, "\n")+1, len(chunk.After)/512), r.planner.Task().BatchSize()))
		if chunk.Items {
			return list.read(rows, chunk)
		}
		return f.readChunk(rows, chunk.After)
	})
	if err != nil {
		return stopped{err}
	}
	return nil
}

func (f *jsonFormat) readChunk(rows *treeRows, text string) error {
	finder, valid := f.query.NewFinder(), jsonpath.InvalidUTF8(text) < 0
	defer finder.Release()
	for at := jsonpath.SkipSpace(text, 0); at < len(text); {
		var end int
		var err error
		invalid := -1
		if !valid {
			invalid = jsonpath.InvalidUTF8(text[at:jsonpath.NextBoundary(text, at)])
		}
		if invalid < 0 {
			end, err = f.readDocument(rows, finder, text, at)
		} else {
			err = rows.at(at+invalid, jsonpath.ErrNotUTF8)
		}
		if err = rows.settle(err); err != nil {
			return err
		}
		if end <= at { // a bad line is rejected alone
			end = jsonpath.NextBoundary(text, at)
		}
		at = jsonpath.NextDocument(text, end)
	}
	return rows.flush()
}

// readDocument gives the end of the document, or 0 if it is not JSON.
func (f *jsonFormat) readDocument(rows *treeRows, finder *jsonpath.Finder, text string, start int) (int, error) {
	end, err := finder.Find(text, start)
	if err == nil && text[start] == '[' {
		err = f.query.CheckNotList(jsonpath.Value(text[start:end]))
	}
	for n := 0; n < len(f.Fields) && !f.IgnoreMissing && err == nil; n++ {
		if !finder.HasValue(n) {
			err = f.errMissing(n)
		}
	}
	count := 0
	if err == nil {
		count, err = f.rowsIn(finder)
	}
	if err != nil {
		if syntax, ok := errors.AsType[*jsonpath.SyntaxError](err); ok {
			start = syntax.Offset
		}
		return end, rows.at(start, err)
	}
	for i := 0; i < max(count, 1) && err == nil; i++ {
		if count <= 1 || f.keepNulls || !isNullRow(finder, i) {
			err = f.addRow(rows, finder, i)
		}
	}
	return end, err
}

func (f *jsonFormat) addRow(rows *treeRows, finder *jsonpath.Finder, i int) error {
	cells, verbatim := rows.cells[:len(finder.Matches)], finder.Verbatim()
	for n, matches := range finder.Matches {
		var match jsonpath.Match
		if len(matches) > 0 {
			match = matches[i]
		}
		c, t, v, offset := &cells[n], f.Fields[n].Type, finder.Value(match), match.Offset()
		span := row.Span{Start: uint32(offset), End: uint32(offset + len(v))}
		switch kind, lent := v.Kind(), c.borrowed != "" && offset > 0; {
		case kind == jsonpath.Null:
			c.add(row.Span{}, nullCell, offset)
		case kind == jsonpath.String && (verbatim || strings.IndexByte(string(v), '\\') < 0):
			if lent {
				c.add(row.Span{Start: span.Start + 1, End: span.End - 1}, textCell, offset)
			} else {
				c.end(append(c.buffer(), v[1:len(v)-1]...), textCell, offset)
			}
		case kind == jsonpath.Number && lent && (t == row.Integer || t == row.Number) && (verbatim || !v.HasExponent()):
			c.add(span, typedCell, offset)
		default:
			copyJSON(c, t, v, offset)
		}
	}
	return rows.endRow()
}

func (f *jsonFormat) errMissing(n int) error {
	return fmt.Errorf("the path %s finds no value, and the step is not set to ignore missing paths", f.Fields[n].Path)
}

func (f *jsonFormat) rowsIn(finder *jsonpath.Finder) (int, error) {
	if len(f.Fields) > 0 && !slices.ContainsFunc(finder.Matches, func(matches []jsonpath.Match) bool { return len(matches) != 1 }) {
		return 1, nil
	}
	return f.rowCount(func(n int) int { return len(finder.Matches[n]) })
}

// rowCount takes how many values each path finds.
func (f *jsonFormat) rowCount(values func(path int) int) (count int, err error) {
	first := 0
	for n := range f.Fields {
		if found := values(n); count == 0 {
			count, first = found, n
		} else if found != count && found > 0 {
			return 0, fmt.Errorf("the path %s finds %d values and %s finds %d, so they do not make rows: "+
				"read the outer list in one step and the inner in the next", f.Fields[first].Path, count, f.Fields[n].Path, found)
		}
	}
	return count, nil
}

func isNullRow(finder *jsonpath.Finder, i int) bool {
	for _, matches := range finder.Matches {
		if len(matches) > 0 && finder.Value(matches[i]).Kind() != jsonpath.Null {
			return false
		}
	}
	return true
}

// copyJSON adds a value that cannot stay in the text that is read, where it starts at an offset.
func copyJSON(c *treeCells, t row.Type, v jsonpath.Value, offset int) {
	switch kind := v.Kind(); {
	case kind != jsonpath.Number || !t.IsNumeric():
		c.end(v.AppendText(c.buffer()), textCell, offset)
	case t == row.BigNumber:
		c.end(v.AppendText(c.buffer()), typedCell, offset)
	default:
		c.end(v.AppendDigits(c.buffer()), typedCell, offset)
	}
}
