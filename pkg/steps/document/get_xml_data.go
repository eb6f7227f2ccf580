package document

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/internal/xmldoc"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// GetXMLData makes a row of each node that an XPath selects, with fields that further XPaths find from that node. A
// file is read one record at a time where the paths stay within a record, or where a prune path is given.
type GetXMLData struct {
	TreeSource
	filelist.Details
	SourceField  string       `kettle:"XmlField"`             // the field that holds or names the document
	FieldIsURL   bool         `kettle:"readurl"`              // the source field holds a URL
	Loop         string       `kettle:"loopxpath,vars"`       // XPath of the nodes that become rows
	Prune        string       `kettle:"prunePath,vars"`       // path of the elements of a file to drop once they are read
	Encoding     string       `kettle:"encoding"`             // character set of a file that has no XML declaration
	SkipComments bool         `kettle:"ignorecomments"`       // leave comments out
	Tokens       bool         `kettle:"usetoken"`             // @_name- in an XPath is the value of an earlier field
	_            bool         `kettle:"namespaceaware,inert"` // names always match with the prefixes of the document
	_            bool         `kettle:"validating,refused"`   // that would load a DTD or a schema from outside the document
	Fields       []xpathField `kettle:"fields>field"`
}

type xpathField struct {
	TreeField
	XPath   string `kettle:"xpath,vars"`                                                  // XPath from the node of the row
	Element string `kettle:"element_type" oneof:"node,attribute,attribut" default:"node"` // attribute puts @ before the last name
	Result  string `kettle:"result_type" oneof:"valueof,singlenode" default:"valueof"`    // the text in the node, or its XML
	Repeat  bool   `kettle:"repeat" default:"Y"`                                          // no text takes the value of the row before
}

func init() { trans.Register[GetXMLData]("getXMLData", "Get data from XML") }

type xmlFormat struct {
	*GetXMLData
	charset     charset.Charset
	records     xmldoc.Records
	missingKind cellKind
}

// Plan implements [trans.Step].
func (s *GetXMLData) Plan(p *trans.Planner) (engine.Operator, error) {
	set, err := charset.Lookup(s.Encoding)
	p.Fail(err)
	format := &xmlFormat{GetXMLData: s, charset: set, missingKind: textCell}
	if p.Vars.Enabled("KETTLE_XML_MISSING_TAG_YIELDS_NULL_VALUE") {
		format.missingKind = nullCell
	}
	r := &treeReader{
		TreeSource: &s.TreeSource, planner: p, format: format, details: s.Details,
		sourceField: s.SourceField, fieldIsURL: s.FieldIsURL, rejectsOutput: true,
	}
	if s.Loop = strings.TrimSpace(s.Loop); s.Loop == "" {
		p.Fail(trans.StartError(errors.New("the loop XPath is empty")))
	}
	s.Loop = rooted(s.Loop)
	_, err = xmldoc.CompileXPath(s.Loop)
	p.Fail(err)
	expressions := make([]string, len(s.Fields))
	for n := range s.Fields {
		f := &s.Fields[n]
		c := f.column(p)
		c.repeater = row.Repeater{On: f.Repeat, OverEmpty: true}
		r.columns = append(r.columns, c)
		if last := strings.LastIndexByte(f.XPath, '/') + 1; f.Element != "node" && !strings.HasPrefix(f.XPath[last:], "@") {
			f.XPath = f.XPath[:last] + "@" + f.XPath[last:]
		}
		expressions[n] = s.withTokens(f.XPath, func(int) string { return "" })
		_, err = xmldoc.CompileXPath(expressions[n])
		p.Fail(f.fault(err))
	}
	format.records = xmldoc.RecordsFor(s.Loop, expressions)
	if prune := strings.Trim(s.Prune, "/ "); format.records.Names == nil && prune != "" && !s.FromField {
		format.records = xmldoc.Records{Names: strings.Split(prune, "/"), KeepRest: true}
	}
	p.ErrorCode("GetXMLData001")
	return r.plan(), nil
}

func rooted(path string) string {
	if strings.HasPrefix(path, "/") {
		return path
	}
	return "/" + path
}

// withTokens puts the value of a field, as a literal, in place of each token that names it.
func (s *GetXMLData) withTokens(expression string, valueOf func(field int) string) string {
	done := ""
	for s.Tokens {
		before, rest, _ := strings.Cut(expression, "@_")
		name, after, found := strings.Cut(rest, "-")
		if !found {
			break
		}
		if n := slices.IndexFunc(s.Fields, func(f xpathField) bool { return strings.EqualFold(f.Name, name) }); n >= 0 {
			name = xmldoc.Literal(valueOf(n))
		}
		done, expression = done+before+name, after
	}
	return done + expression
}

// xmlPicker is the state of one goroutine.
type xmlPicker struct {
	*xmlFormat
	rows    *treeRows
	builder xmldoc.Builder
	loop    *xmldoc.XPath
	paths   []*xmldoc.XPath // nil for one with tokens
	items   []xmldoc.Item
	texts   []string // of the row's fields
	kinds   []cellKind
	buffer  []byte
}

// treeMemory is the memory that the tree of one XML document may take.
func treeMemory(p *trans.Planner) int64 { return max(p.Task().Memory().Limit(), 64<<20) }

func (f *xmlFormat) newPicker(rows *treeRows) *xmlPicker {
	x := &xmlPicker{
		xmlFormat: f, rows: rows, paths: make([]*xmldoc.XPath, len(f.Fields)),
		texts: make([]string, len(f.Fields)), kinds: make([]cellKind, len(f.Fields)),
		builder: xmldoc.Builder{SkipComments: f.SkipComments, Memory: treeMemory(rows.reader.planner)},
	}
	x.loop, _ = xmldoc.CompileXPath(f.Loop) // Plan has checked them all
	for n, field := range f.Fields {
		if !f.Tokens || !strings.Contains(field.XPath, "@_") {
			x.paths[n], _ = xmldoc.CompileXPath(field.XPath)
		}
	}
	return x
}

func (f *xmlFormat) textReader(rows *treeRows, texts *row.Vector) func(int) error {
	x, scanner := f.newPicker(rows), &xmldoc.Scanner{}
	return func(i int) error {
		scanner.Reset(texts.Text(i))
		x.builder.Reset()
		return x.read(scanner)
	}
}

func (f *xmlFormat) readFile(rows *treeRows, content io.Reader) error {
	text, err := xmldoc.Decode(content, f.charset)
	if err != nil {
		return rows.at(1, err)
	}
	return f.newPicker(rows).read(xmldoc.NewScanner(text))
}

func (x *xmlPicker) read(scanner *xmldoc.Scanner) error {
	document, err := x.builder.Stream(scanner, x.records, x.pick)
	if err == nil && (x.records.Names == nil || x.records.KeepRest) {
		err = x.pick(document)
	}
	if errors.Is(err, xmldoc.ErrTooLarge) {
		err = fmt.Errorf("%w: give the step a prune path, or raise -maxmem", err)
	}
	if fault, ok := errors.AsType[*xmldoc.Error](err); ok {
		return x.rows.at(fault.Line, err)
	}
	return err
}

// pick makes the rows of the nodes within a record or a document.
func (x *xmlPicker) pick(within *xmldoc.Node) (err error) {
	if err := x.rows.reader.planner.Task().Context().Err(); err != nil {
		return stopped{err}
	}
	if x.items, err = x.loop.Select(x.items[:0], xmldoc.Item{Node: within}); err != nil {
		return &xmldoc.Error{Line: int(within.Line), Err: err}
	}
	for _, item := range x.items {
		around := item.Node
		for around != nil && around != within {
			around = around.Parent
		}
		if around == nil {
			continue
		}
		if err := x.pickRow(item); err != nil {
			return err
		}
	}
	return nil
}

func (x *xmlPicker) pickRow(item xmldoc.Item) error {
	line := int(item.Node.Line)
	x.buffer = x.buffer[:0]
	clear(x.kinds)
	// The row goes into the cells only once it is whole.
	for n := range x.Fields {
		start := len(x.buffer)
		if err := x.pickValue(n, item); err != nil {
			return &xmldoc.Error{Line: line, Err: x.Fields[n].fault(err)}
		}
		x.texts[n] = row.Freeze(x.buffer[start:])
	}
	for n, text := range x.texts {
		c := &x.rows.cells[n]
		c.end(append(c.buffer(), text...), x.kinds[n], line)
	}
	return x.rows.endRow()
}

func (x *xmlPicker) pickValue(n int, from xmldoc.Item) (err error) {
	path := x.paths[n]
	if path == nil {
		if path, err = xmldoc.CompileXPath(x.withTokens(x.Fields[n].XPath, x.tokenValue)); err != nil {
			return err
		}
	}
	found, text, err := path.First(from)
	switch x.kinds[n] = textCell; {
	case text != nil:
		x.buffer = append(x.buffer, *text...)
	case found.Node == nil:
		x.kinds[n] = x.missingKind
	case x.Fields[n].Result == "singlenode":
		x.buffer = xmldoc.Writer{}.Append(x.buffer, found)
	default:
		x.buffer = found.AppendText(x.buffer)
	}
	return err
}

// tokenValue gives a field of the row that is being picked, as Java writes it.
func (x *xmlPicker) tokenValue(n int) string {
	if x.kinds[n] == nullCell {
		return "null"
	}
	c := &x.rows.reader.columns[n]
	value, err := c.parse.One(row.String, row.Text(x.texts[n]))
	if err != nil || !value.Valid { // a bad value rejects its row later
		return "null"
	}
	return string(row.AppendPlain(nil, row.Repeat(c.field.Type, value, 1), 0))
}
