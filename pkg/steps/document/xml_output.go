package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/compress"
	"github.com/gooseneck/gooseneck/internal/outfile"
	"github.com/gooseneck/gooseneck/internal/xmldoc"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// XMLOutput writes each row as an element of an XML file.
type XMLOutput struct {
	outfile.Naming
	Encoding    string           `kettle:"encoding" inject:"ENCODING"`                                           // character set; empty is UTF-8
	Namespace   string           `kettle:"name_space" inject:"NAMESPACE"`                                        // default namespace of the document
	Root        string           `kettle:"xml_main_element" inject:"MAIN_ELEMENT"`                               // name of the root element
	Row         string           `kettle:"xml_repeat_element" inject:"REPEAT_ELEMENT"`                           // name of the element of each row
	OnlyForRows bool             `kettle:"file>do_not_open_newfile_init" inject:"DO_NOT_CREATE_FILE_AT_STARTUP"` // make no file if there are no rows
	OmitNulls   bool             `kettle:"file>omit_null_values" inject:"OMIT_NULL_VALUES"`                      // write no element for a null of a listed field
	AddToResult bool             `kettle:"file>add_to_result_filenames" inject:"ADD_TO_RESULT"`                  // add the files to the result
	MakeFolders bool             `kettle:"file>create_parent_folder"`                                            // make the folder; the setting is Gooseneck's own
	Zipped      bool             `kettle:"file>zipped" inject:"ZIPPED"`                                          // put each file in a zip archive
	SplitEvery  int              `kettle:"file>splitevery" inject:"SPLIT_EVERY"`                                 // rows in each file; 0 for one file
	Replies     bool             `kettle:"file>servlet_output" inject:"PASS_TO_SERVLET"`                         // write to the standard output, and to no file
	Fields      []xmlOutputField `kettle:"fields>field"`                                                         // none writes all fields
}

type xmlOutputField struct {
	Name      string `kettle:"name" inject:"OUTPUT_FIELDNAME"`                                                        // field to write
	Element   string `kettle:"element" inject:"OUTPUT_ELEMENTNAME"`                                                   // its name in the XML; empty for its own
	Content   string `kettle:"content_type" oneof:"Element,Attribute" default:"Element" inject:"OUTPUT_CONTENT_TYPE"` // what it becomes
	Mask      string `kettle:"format" inject:"OUTPUT_FORMAT"`                                                         // number or date mask
	Currency  string `kettle:"currency" inject:"OUTPUT_CURRENCY"`                                                     // currency symbol
	Decimal   string `kettle:"decimal" inject:"OUTPUT_DECIMAL"`                                                       // decimal symbol
	Grouping  string `kettle:"group" inject:"OUTPUT_GROUP"`                                                           // grouping symbol
	Length    int    `kettle:"length" default:"-1" inject:"OUTPUT_LENGTH"`                                            // digits of a number with no mask
	Precision int    `kettle:"precision" default:"-1" inject:"OUTPUT_PRECISION"`                                      // its decimals
	_         string `kettle:"type,inert" inject:"OUTPUT_TYPE"`                                                       // the field's own type counts, as in Kettle
	_         string `kettle:"nullif,inert" inject:"OUTPUT_NULL"`                                                     // a null is an empty element, as in Kettle
}

func init() { trans.Register[XMLOutput]("XMLOutput", "XML output") }

type xmlFileWriter struct {
	*XMLOutput
	planner     *trans.Planner
	charset     charset.Charset
	namer       outfile.Namer
	values      []xmlValue
	isAttribute []bool
	spellsNulls bool // a null String attribute is "null"

	spool  files.Spool
	file   *files.Output
	packer *compress.Packer
	parts  int
	rows   int // in the open file
}

// Plan implements [trans.Step].
func (s *XMLOutput) Plan(p *trans.Planner) (engine.Operator, error) {
	namer := s.Namer(p)
	if s.Replies {
		namer, s.Encoding = outfile.Reply(p)
		s.Zipped, s.AddToResult = false, false
	}
	set, err := charset.Lookup(s.Encoding)
	p.Fail(trans.StartError(err))
	w := &xmlFileWriter{
		XMLOutput: s, planner: p, charset: set, namer: namer,
		spellsNulls: p.Vars.Enabled("KETTLE_COMPATIBILITY_XML_OUTPUT_NULL_VALUES"),
	}
	w.namer.PartDigits = 5
	checkXMLName(p, s.Root, set)
	checkXMLName(p, s.Row, set)
	p.Fail(xmldoc.CheckText(s.Namespace))
	w.planFields()
	p.WritesFiles()
	p.KeepsOrder()
	if !s.OnlyForRows {
		openAtStart(p, w.open, &w.file)
	}
	return w.run, nil
}

func (w *xmlFileWriter) planFields() {
	p, in := w.planner, w.planner.Input()
	if len(w.Fields) == 0 {
		for _, c := range in.BindAll() {
			w.values, w.isAttribute = append(w.values, newXMLValue(p, c, c.Field, "", w.charset)), append(w.isAttribute, false)
		}
		return
	}
	output := slices.Clone(in.Fields())
	var attributes []string
	for _, f := range w.Fields {
		c := in.Column(f.Name)
		as := c.Field
		as.Mask, as.Decimal, as.Grouping, as.Currency = f.Mask, f.Decimal, f.Grouping, f.Currency
		as.Length, as.Precision = f.Length, f.Precision
		v := newXMLValue(p, c, as, f.Element, w.charset)
		w.values, w.isAttribute = append(w.values, v), append(w.isAttribute, f.Content == "Attribute")
		if f.Content == "Attribute" {
			if slices.Contains(attributes, v.name) {
				p.Failf("two fields are the attribute %q, which an element can have only once", v.name)
			}
			attributes = append(attributes, v.name)
		}
		if n := output.Index(f.Name); n >= 0 {
			output[n].Length, output[n].Precision, output[n].Cuts = f.Length, f.Precision, false
		}
	}
	p.Output(output)
}

func (w *xmlFileWriter) run(t *engine.Task) error {
	err := w.planner.Input().Parallel(func(b row.Batch, out *engine.Output) error {
		var size int
		b, texts, err := engine.Sift(out, b, func(b row.Batch, bad *row.Faults) (texts []*row.Vector) {
			texts, size = xmlTexts(w.values, b, bad)
			return texts
		})
		if err != nil || b.Len == 0 {
			return err
		}
		xml, ends := make([]byte, 0, size+b.Len*(2*len(w.Row)+16)), make([]int, b.Len)
		for i := range b.Len {
			xml = w.appendRow(xml, texts, i)
			ends[i] = len(xml)
		}
		if err := out.Turn(); err != nil {
			return err
		}
		if err := w.writeRows(xml, ends); err != nil {
			return err
		}
		t.Counters.Output.Add(int64(b.Len))
		return out.Send(b)
	})
	if err != nil {
		return err
	}
	return w.close()
}

func (w *xmlFileWriter) appendRow(dst []byte, texts []*row.Vector, i int) []byte {
	dst = appendStartTag(dst, w.Row)
	for n, v := range texts {
		switch {
		case !w.isAttribute[n]:
		case !v.IsNull(i):
			dst = xmldoc.StreamAttribute.AppendAttribute(dst, w.values[n].name, v.Text(i))
		case w.spellsNulls && w.values[n].column.Type == row.String:
			dst = xmldoc.StreamAttribute.AppendAttribute(dst, w.values[n].name, "null")
		}
	}
	dst = append(dst, '>')
	content := len(dst)
	for n, v := range texts {
		if w.isAttribute[n] {
			continue
		}
		if n > 0 {
			dst = append(dst, ' ')
		}
		switch name := w.values[n].name; {
		case w.OmitNulls && len(w.Fields) > 0 && w.planner.Rules.IsNull(v, i):
		case v.IsNull(i):
			dst = append(appendStartTag(dst, name), " />"...)
		default:
			dst = appendEndTag(xmldoc.StreamText.Append(append(appendStartTag(dst, name), '>'), v.Text(i)), name)
		}
	}
	if len(dst) == content {
		return append(dst[:content-1], " />\n"...)
	}
	return append(appendEndTag(dst, w.Row), '\n')
}

func (w *xmlFileWriter) writeRows(xml []byte, ends []int) error {
	for start := 0; len(ends) > 0; {
		if w.file == nil || w.rows == w.SplitEvery && w.SplitEvery > 0 {
			if err := w.close(); err != nil {
				return err
			}
			if err := w.open(); err != nil {
				return err
			}
		}
		n := len(ends)
		if w.SplitEvery > 0 {
			n = min(n, w.SplitEvery-w.rows)
		}
		if err := w.write(xml[start:ends[n-1]]); err != nil {
			return err
		}
		start, ends, w.rows = ends[n-1], ends[n:], w.rows+n
	}
	return nil
}

func (w *xmlFileWriter) write(xml []byte) (err error) {
	if !w.charset.IsUTF8() {
		if xml, err = w.charset.AppendEncoded(nil, xmldoc.StreamText.Within(w.charset, xml)); err != nil {
			return fmt.Errorf("%s: %w", w.file.Path(), err)
		}
	}
	return w.packer.Write(xml, nil)
}

func (w *xmlFileWriter) open() error {
	part, packing, archive := outfile.Unsplit, compress.PackNone, w.namer
	if w.parts, w.rows = w.parts+1, 0; w.SplitEvery > 0 {
		part = w.parts
	}
	if w.Zipped {
		packing, archive.Ending = compress.PackZip, ".zip"
	}
	entry, err := w.namer.Path(w.Name, part)
	if err != nil {
		return err
	}
	path, err := archive.Path(w.Name, part)
	if err != nil {
		return err
	}
	if w.file, err = w.planner.Create(path, files.WriteOptions{Append: w.Replies, MakeFolders: w.MakeFolders}); err != nil {
		return err
	}
	if w.packer, err = packing.NewPacker(w.file, entry.Base()); err != nil {
		return err
	}
	if w.AddToResult {
		w.planner.AddResultFile(path, run.GeneralFile, "This file was created with an XML output step")
	}
	head := appendStartTag(fmt.Appendf(nil, "<?xml version='1.0' encoding='%s'?>\n", cmp.Or(w.Encoding, "UTF-8")), w.Root)
	if w.Namespace != "" {
		head = xmldoc.StreamAttribute.AppendAttribute(head, "xmlns", w.Namespace)
	}
	if mark := w.charset.Mark(); len(mark) > 0 {
		err = w.packer.Write(mark, nil)
	}
	return errors.Join(err, w.write(append(head, '>', '\n')))
}

func (w *xmlFileWriter) close() error {
	if w.file == nil {
		return nil
	}
	err := cmp.Or(w.write(append(appendEndTag(nil, w.Root), '\n')), w.packer.Close())
	if err == nil && w.SplitEvery > 0 {
		err = w.file.Park(&w.spool)
	}
	return err
}
