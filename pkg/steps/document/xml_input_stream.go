package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/emit"
	"github.com/gooseneck/gooseneck/internal/xmldoc"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// XMLInputStream makes a row of each start tag, attribute, text and end tag of an XML document of any size.
type XMLInputStream struct {
	File        string `kettle:"filename,vars"`                        // the file or, if a hop comes in, the field that names it
	FromField   bool   `kettle:"sourceFromInput"`                      // each input row holds a document
	SourceField string `kettle:"sourceFieldName"`                      // the field with that document
	Encoding    string `kettle:"encoding,vars"`                        // character set; with UTF-8 or none, the file's declaration counts
	AddToResult bool   `kettle:"addResultFile"`                        // add the files to the result
	Skip        int64  `kettle:"nrRowsToSkip,vars"`                    // rows to leave out at the start of each document
	Limit       int64  `kettle:"rowLimit,vars"`                        // stop at this row of a document, counting those left out; 0 for none
	TextLength  int    `kettle:"defaultStringLen,vars" default:"1024"` // length of the fields for names and values
	Namespaces  bool   `kettle:"enableNamespaces"`                     // keep prefixes, and make rows of their declarations
	Trim        bool   `kettle:"enableTrim"`                           // trim values, and leave out blank text

	AddFile       bool   `kettle:"includeFilenameField"`                                              // add the name of the file
	FileField     string `kettle:"filenameField,vars" default:"xml_filename"`                         // the field for it
	AddNumber     bool   `kettle:"includeRowNumberField"`                                             // add the number of the row in its document
	NumberField   string `kettle:"rowNumberField,vars" default:"xml_row_number"`                      // the field for it
	AddCode       bool   `kettle:"includeDataTypeNumericField"`                                       // add the kind of row as a number
	CodeField     string `kettle:"dataTypeNumericField,vars" default:"xml_data_type_numeric"`         // the field for it
	AddKind       bool   `kettle:"includeDataTypeDescriptionField"`                                   // add the kind of row as a word
	KindField     string `kettle:"dataTypeDescriptionField,vars" default:"xml_data_type_description"` // the field for it
	AddLine       bool   `kettle:"includeXmlLocationLineField"`                                       // add the line
	LineField     string `kettle:"xmlLocationLineField,vars" default:"xml_location_line"`             // the field for it
	AddColumn     bool   `kettle:"includeXmlLocationColumnField"`                                     // add the column
	ColumnField   string `kettle:"xmlLocationColumnField,vars" default:"xml_location_column"`         // the field for it
	AddID         bool   `kettle:"includeXmlElementIDField"`                                          // add the number of the element
	IDField       string `kettle:"xmlElementIDField,vars" default:"xml_element_id"`                   // the field for it
	AddParentID   bool   `kettle:"includeXmlParentElementIDField"`                                    // add the number of its parent
	ParentIDField string `kettle:"xmlParentElementIDField,vars" default:"xml_parent_element_id"`      // the field for it
	AddLevel      bool   `kettle:"includeXmlElementLevelField"`                                       // add its depth
	LevelField    string `kettle:"xmlElementLevelField,vars" default:"xml_element_level"`             // the field for it
	AddPath       bool   `kettle:"includeXmlPathField"`                                               // add its path
	PathField     string `kettle:"xmlPathField,vars" default:"xml_path"`                              // the field for it
	AddParentPath bool   `kettle:"includeXmlParentPathField"`                                         // add the path of its parent
	ParentField   string `kettle:"xmlParentPathField,vars" default:"xml_parent_path"`                 // the field for it
	AddName       bool   `kettle:"includeXmlDataNameField"`                                           // add the name of the element or attribute
	NameField     string `kettle:"xmlDataNameField,vars" default:"xml_data_name"`                     // the field for it
	AddValue      bool   `kettle:"includeXmlDataValueField"`                                          // add the text or the attribute's value
	ValueField    string `kettle:"xmlDataValueField,vars" default:"xml_data_value"`                   // the field for it
}

func init() { trans.Register[XMLInputStream]("XMLInputStream", "XML input stream (StAX)") }

// xmlEvent is a kind of row, by the numbers of Java's StAX.
type xmlEvent int64

const (
	startElement    xmlEvent = 1
	endElement      xmlEvent = 2
	characterData   xmlEvent = 4
	startDocument   xmlEvent = 7
	endDocument     xmlEvent = 8
	attributeEvent  xmlEvent = 10
	cdataSection    xmlEvent = 12
	namespaceOfName xmlEvent = 13
)

func (e xmlEvent) String() string { return xmlEventNames[e] }

var xmlEventNames = [...]string{
	startElement: "START_ELEMENT", endElement: "END_ELEMENT", characterData: "CHARACTERS", startDocument: "START_DOCUMENT",
	endDocument: "END_DOCUMENT", attributeEvent: "ATTRIBUTE", cdataSection: "CDATA", namespaceOfName: "NAMESPACE",
}

type openElement struct {
	id         int64
	name, path string
}

type eventReader struct {
	*XMLInputStream
	planner *trans.Planner
	emitter *emit.Emitter
	charset charset.Charset
	cells   []func(*row.Value)
	values  []row.Value

	scanner     *xmldoc.Scanner
	file        row.Value
	open        []openElement // the document first
	rows, ids   int64
	event       xmlEvent
	name, value row.Value
}

// Plan implements [trans.Step].
func (s *XMLInputStream) Plan(p *trans.Planner) (engine.Operator, error) {
	set, err := charset.Lookup(s.Encoding)
	p.Fail(trans.StartError(err))
	r := &eventReader{XMLInputStream: s, planner: p, charset: set}
	fields := r.planFields()
	r.values = make([]row.Value, len(fields))
	if s.FromField {
		r.emitter = emit.New(p, fields, true, s.SourceField)
		scanner := &xmldoc.Scanner{}
		return r.emitter.Operator(func(ctx context.Context, texts []string) error {
			scanner.Reset(texts[0])
			return r.read(ctx, scanner)
		}), nil
	}
	if s.File == "" {
		p.Fail(trans.StartError(errors.New("the file is not named")))
	}
	r.emitter = emit.New(p, fields, p.HasInput(), s.File)
	return r.emitter.Operator(func(ctx context.Context, texts []string) error {
		return r.readFile(ctx, append(texts, s.File)[0])
	}), nil
}

func (r *eventReader) planFields() (fields row.Fields) {
	text := func(wanted bool, name string, length int, cell func(*row.Value)) {
		if wanted {
			fields, r.cells = append(fields, row.NewTextField(name, length)), append(r.cells, cell)
		}
	}
	integer := func(wanted bool, name string, number func() int64) {
		if wanted {
			fields = append(fields, emit.CountField(r.planner, name))
			r.cells = append(r.cells, func(v *row.Value) { v.Int = number(); v.Valid = v.Int >= 0 })
		}
	}
	text(r.AddFile, r.FileField, 256, func(v *row.Value) { *v = r.file })
	integer(r.AddNumber, r.NumberField, func() int64 { return r.rows })
	integer(r.AddCode, r.CodeField, func() int64 { return int64(r.event) })
	text(r.AddKind, r.KindField, 25, func(v *row.Value) { v.Text, v.Valid = r.event.String(), true })
	integer(r.AddLine, r.LineField, func() int64 { return int64(r.scanner.Line()) })
	integer(r.AddColumn, r.ColumnField, func() int64 { return int64(r.scanner.Column()) })
	integer(r.AddID, r.IDField, func() int64 { return r.outer(0).id })
	integer(r.AddParentID, r.ParentIDField, func() int64 { return r.outer(1).id })
	integer(r.AddLevel, r.LevelField, func() int64 { return int64(len(r.open) - 1) })
	text(r.AddPath, r.PathField, 1024, func(v *row.Value) { v.Text, v.Valid = r.outer(0).path, true })
	text(r.AddParentPath, r.ParentField, 1024, func(v *row.Value) { v.Text, v.Valid = r.outer(1).path, len(r.open) > 1 })
	text(r.AddName, r.NameField, r.TextLength, func(v *row.Value) { *v = r.name })
	text(r.AddValue, r.ValueField, r.TextLength, func(v *row.Value) { *v = r.value })
	return fields
}

func (r *eventReader) outer(levels int) openElement {
	if levels >= len(r.open) {
		return openElement{id: -1}
	}
	return r.open[len(r.open)-1-levels]
}

func (r *eventReader) readFile(ctx context.Context, name string) error {
	path, err := r.planner.Env.Files.Resolve(name)
	if err != nil {
		return err
	}
	file, err := path.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	if r.file = row.Text(name); r.AddToResult {
		r.planner.AddResultFile(path, run.GeneralFile, "File was read by step "+r.planner.Name)
	}
	text := r.charset.Reader(file)
	if r.charset.IsUTF8() {
		if text, err = xmldoc.Decode(file, r.charset); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return r.read(ctx, xmldoc.NewScanner(text))
}

func (r *eventReader) read(ctx context.Context, scanner *xmldoc.Scanner) error {
	r.scanner, r.open, r.rows, r.ids = scanner, append(r.open[:0], openElement{}), 0, 0
	scanner.OuterSpace = true
	defer func() { r.planner.Task().Counters.Input.Add(r.rows) }()
	err := r.send(startDocument, row.Value{}, row.Value{})
	for tokens := 0; err == nil; tokens++ {
		if err = scanner.Next(); errors.Is(err, io.EOF) {
			return r.send(endDocument, row.Value{}, row.Value{})
		} else if err == nil {
			err = r.token()
		}
		if tokens%4096 == 0 {
			err = cmp.Or(err, ctx.Err())
		}
	}
	if fault, ok := errors.AsType[*xmldoc.Error](err); ok {
		return fmt.Errorf("%s: %w", strings.TrimSpace(fmt.Sprintf("%s line %d", r.file.Text, fault.Line)), err)
	}
	return err
}

func (r *eventReader) token() error {
	switch s := r.scanner; s.Kind {
	case xmldoc.Element:
		return r.start()
	case xmldoc.End:
		err := r.send(endElement, row.Text(r.outer(0).name), row.Value{})
		r.open = r.open[:len(r.open)-1]
		return err
	case xmldoc.Text, xmldoc.CData:
		event, text := characterData, r.trimmed(s.Text)
		if s.Kind == xmldoc.CData {
			event = cdataSection
		}
		if text != "" && r.AddValue {
			return r.send(event, row.Value{Text: r.outer(0).name, Valid: len(r.open) > 1}, row.Text(text))
		}
	}
	return nil
}

func (r *eventReader) start() error {
	r.ids++
	element := openElement{id: r.ids, name: r.shown(r.scanner.Name)}
	if r.AddPath || r.AddParentPath {
		element.path = r.outer(0).path + "/" + element.name
	}
	r.open = append(r.open, element)
	err := r.send(startElement, row.Text(element.name), row.Value{})
	for _, a := range r.scanner.Attributes {
		if prefix, declares := a.Declares(); declares && r.Namespaces && err == nil {
			err = r.send(namespaceOfName, row.Text(prefix), row.Text(a.Value))
		}
	}
	for _, a := range r.scanner.Attributes {
		if _, declares := a.Declares(); !declares && err == nil {
			err = r.send(attributeEvent, row.Text(r.shown(a.Name)), row.Text(r.trimmed(a.Value)))
		}
	}
	return err
}

func (r *eventReader) shown(name string) string {
	if !r.Namespaces {
		_, name = xmldoc.SplitName(name)
	}
	return name
}

func (r *eventReader) trimmed(text string) string {
	if r.Trim {
		return row.TrimBoth.Apply(text)
	}
	return text
}

func (r *eventReader) send(event xmlEvent, name, value row.Value) (err error) {
	if r.rows++; r.rows > r.Skip {
		r.event, r.name, r.value = event, name, value
		for n, cell := range r.cells {
			cell(&r.values[n])
		}
		err = r.emitter.Add(r.values...)
	}
	if err == nil && r.rows == r.Limit {
		return r.emitter.End()
	}
	return err
}
