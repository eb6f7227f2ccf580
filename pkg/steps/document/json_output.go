package document

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/jsonpath"
	"github.com/gooseneck/gooseneck/internal/outfile"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/spill"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// JSONOutput writes blocks of rows as JSON, {"name":[{...},...]}, each into a field or a file.
type JSONOutput struct {
	_ struct{} `injection:"anew"`
	outfile.Naming
	Target      string            `kettle:"operation_type" oneof:"outputvalue,writetofile,both" default:"outputvalue" inject:"OPERATION"` // where the blocks go
	Field       string            `kettle:"outputValue,vars" inject:"OUTPUT_VALUE"`                                                       // the new field
	Block       string            `kettle:"jsonBloc,vars" inject:"JSON_BLOC_NAME"`                                                        // name of the list of rows
	BlockRows   string            `kettle:"nrRowsInBloc,vars" inject:"NR_ROWS_IN_BLOC"`                                                   // rows in a block; 0 or empty for all. But for 0, the files are numbered
	OnePerField bool              `kettle:"compatibility_mode" inject:"COMPATIBILITY_MODE"`                                               // make an object of each field, and not of each row
	Encoding    string            `kettle:"encoding,vars" inject:"ENCODING"`                                                              // character set of the files; empty is UTF-8
	AddToResult bool              `kettle:"AddToResult" inject:"ADD_TO_RESULT"`                                                           // add the files to the result
	MakeFolders bool              `kettle:"file>create_parent_folder" inject:"CREATE_PARENT_FOLDER"`                                      // make the folder if it is missing
	Append      bool              `kettle:"file>append" inject:"APPEND"`                                                                  // add to the end of the file
	OnlyForRows bool              `kettle:"file>DoNotOpenNewFileInit" inject:"DONT_CREATE_AT_START"`                                      // make no file if there are no rows
	Replies     bool              `kettle:"file>servlet_output" inject:"PASS_TO_SERVLET"`                                                 // write to the standard output, and to no file
	Layout      string            `kettle:"layout" oneof:"object,array,lines" default:"object"`                                           // Gooseneck's own: a block may be a bare array, or JSON Lines
	Fields      []jsonOutputField `kettle:"fields>field"`
}

type jsonOutputField struct {
	Name    string `kettle:"name" inject:"JSON_FIELDNAME"`           // field to write
	Element string `kettle:"element,vars" inject:"JSON_ELEMENTNAME"` // its name in the JSON; empty for its own
	IsJSON  bool   `kettle:"is_json"`                                // Gooseneck's own: the values are JSON already
}

func init() { trans.Register[JSONOutput]("JsonOutput", "JSON output") }

// largestJSONField is the most bytes of a block that goes into a field.
const largestJSONField = 1 << 30

type jsonMember struct {
	key    string // with its quotes and colon
	column trans.Column
	format row.Formatter
	isJSON bool
}

type jsonWriter struct {
	*JSONOutput
	planner         *trans.Planner
	toField, toFile bool
	numbered        bool
	blockRows       int
	tail            string
	comma           byte // stands between rows
	head            []byte
	members         []jsonMember
	charset         charset.Charset
	namer           outfile.Namer

	rows   int // in the open block
	block  []byte
	blocks *row.Builder // finished, and not yet sent
	file   *files.Output
	parts  int
	spool  files.Spool
}

// Plan implements [trans.Step].
func (s *JSONOutput) Plan(p *trans.Planner) (engine.Operator, error) {
	w := &jsonWriter{JSONOutput: s, planner: p, toField: s.Target != "writetofile", toFile: s.Target != "outputvalue"}
	switch s.Layout {
	case "array":
		w.head, w.comma, w.tail = []byte("["), ',', "]\n"
	case "lines":
		w.comma, w.tail = '\n', "\n"
	default:
		w.head, w.comma, w.tail = append(jsonpath.AppendQuoted([]byte{'{'}, s.Block), ':', '['), ',', "]}"
	}
	var err error
	if w.blockRows, err = strconv.Atoi(cmp.Or(s.BlockRows, "0")); err != nil {
		p.Failf("the number of rows in a block, %q, is not a whole number", s.BlockRows)
	}
	w.numbered = w.blockRows > 0 || s.BlockRows == ""
	for _, f := range s.Fields {
		c := p.Input().Column(f.Name)
		m := jsonMember{key: string(jsonpath.AppendQuoted(nil, cmp.Or(f.Element, f.Name))) + ":", column: c, format: p.Formatter(c.Field), isJSON: f.IsJSON}
		if n := slices.IndexFunc(w.members, func(o jsonMember) bool { return o.key == m.key }); n >= 0 && !s.OnePerField {
			if w.members[n].column.Name != c.Name {
				p.Failf("the fields %q and %q have the same name in the JSON, so one would be lost", w.members[n].column.Name, c.Name)
			}
			continue
		}
		w.members = append(w.members, m)
	}
	if w.toField {
		if s.Field == "" {
			p.Fail(trans.StartError(errors.New("the field for the JSON is not named")))
		}
		p.Output(p.Input().Fields().With(row.NewField(s.Field, row.String)))
	} else {
		p.KeepsOrder()
	}
	if w.toFile {
		if w.namer = s.Namer(p); s.Replies {
			w.namer, s.Encoding = outfile.Reply(p)
			s.Append, s.AddToResult = true, false
		}
		if w.charset, err = charset.LookupOrDefault(s.Encoding); err == nil && s.Name == "" && !s.Replies {
			err = errors.New("the file is not named")
		}
		p.Fail(trans.StartError(err))
		if p.WritesFiles(); !s.OnlyForRows {
			openAtStart(p, w.open, &w.file)
		}
	}
	return w.run, nil
}

// jsonRooms has buffers for the text of a batch, since fresh memory costs more than filling it.
var jsonRooms = sync.Pool{New: func() any { return new([]byte) }}

func (w *jsonWriter) run(t *engine.Task) error {
	in := w.planner.Input()
	err := in.Parallel(func(b row.Batch, out *engine.Output) error {
		room := jsonRooms.Get().(*[]byte)
		defer jsonRooms.Put(room)
		text, ends := w.objects((*room)[:0], b)
		*room = text
		if err := out.Turn(); err != nil {
			return err
		}
		w.blocks = row.NewBuilder(row.String, 0)
		last, err := w.add(text, ends)
		if err != nil {
			return err
		}
		if w.toField {
			b = b.Take(last).With(w.blocks.Vector())
		}
		t.Counters.Output.Add(int64(b.Len))
		return out.Send(b)
	})
	if err == nil && w.rows == 0 && w.file != nil && w.Layout == "array" {
		return w.write([]byte("[]\n"))
	}
	if err != nil || w.rows == 0 {
		return err
	}
	w.blocks = row.NewBuilder(row.String, 1)
	if err := w.endBlock(); err != nil || !w.toField {
		return err
	}
	t.Counters.Output.Add(1)
	return t.Send(row.NullRows(in.Fields(), 1).With(w.blocks.Vector()))
}

// objects appends each row with a comma before it, and gives where each ends.
func (w *jsonWriter) objects(text []byte, b row.Batch) (_ []byte, ends []int) {
	between := ","
	if w.OnePerField {
		between = "},{"
	}
	ends = make([]int, b.Len)
	var scratch []byte
	for i := range b.Len {
		text = append(text, w.comma, '{')
		for n := range w.members {
			m := &w.members[n]
			if n > 0 {
				text = append(text, between...)
			}
			text, scratch = m.appendValue(append(text, m.key...), scratch, b.Columns[m.column.Index], i)
		}
		text = append(text, '}')
		if ends[i] = len(text); i == 7 { // the first rows tell the size of the rest
			text = slices.Grow(text, min(len(text)*b.Len/7, 16<<20))
		}
	}
	return text, ends
}

func (m *jsonMember) appendValue(dst, scratch []byte, v *row.Vector, i int) (_, _ []byte) {
	switch t := m.column.Type; {
	case v.IsNull(i):
		return append(dst, "null"...), scratch
	case t == row.String && !m.isJSON:
		return jsonpath.AppendQuoted(dst, m.column.Trim.Apply(v.Text(i))), scratch
	case t == row.Number && (math.IsNaN(v.Floats()[i]) || math.IsInf(v.Floats()[i], 0)):
		if m.column.Mask != row.StandardMask { // under which it is kept, as a string
			return append(dst, "null"...), scratch
		}
	case t == row.Boolean:
		return strconv.AppendBool(dst, v.Ints()[i] != 0), scratch
	case m.isJSON, t.IsNumeric() && m.column.Mask == row.StandardMask:
		return m.format(dst, v, i), scratch
	case t.IsNumeric():
		return row.AppendPlain(dst, v, i), scratch
	}
	scratch = m.format(scratch[:0], v, i)
	return jsonpath.AppendQuoted(dst, row.Freeze(scratch)), scratch
}

// add puts rows into blocks, and gives those that ended one.
func (w *jsonWriter) add(text []byte, ends []int) (last []int32, err error) {
	for done, start := 0, 0; done < len(ends) && err == nil; {
		n := len(ends) - done
		if w.blockRows > 0 {
			n = min(n, w.blockRows-w.rows)
		}
		if w.rows == 0 {
			err, start = w.write(w.head), start+len(",")
		}
		done, w.rows = done+n, w.rows+n
		if err == nil {
			err, start = w.write(text[start:ends[done-1]]), ends[done-1]
		}
		if err == nil && w.rows == w.blockRows {
			last, err = append(last, int32(done-1)), w.endBlock()
		}
	}
	return last, err
}

func (w *jsonWriter) write(text []byte) (err error) {
	if w.toField {
		if len(w.block)+len(text) > largestJSONField {
			return fmt.Errorf("a block has more than the %d MiB that a field may hold: put fewer rows in it", largestJSONField>>20)
		}
		w.block = append(spill.GrowScattered(w.block, len(text)), text...)
	}
	if !w.toFile {
		return nil
	}
	if w.file == nil {
		if err := w.open(); err != nil {
			return err
		}
	}
	if !w.charset.IsUTF8() {
		if text, err = w.charset.AppendEncoded(nil, text); err != nil {
			return fmt.Errorf("%s: %w", w.file.Path(), err)
		}
	}
	_, err = w.file.Write(text)
	return err
}

func (w *jsonWriter) endBlock() error {
	err := w.write([]byte(w.tail))
	if w.toField {
		w.blocks.AppendText(row.Freeze(w.block))
	}
	if w.toFile && w.blockRows > 0 && err == nil {
		err, w.file = w.file.Park(&w.spool), nil
	}
	w.rows, w.block = 0, w.block[:0]
	return err
}

func (w *jsonWriter) open() error {
	part := outfile.Unsplit
	if w.numbered {
		part, w.parts = w.parts, w.parts+1
	}
	path, err := w.namer.Path(w.Name, part)
	if err != nil {
		return err
	}
	options := files.WriteOptions{Append: w.Append, MakeFolders: w.MakeFolders, Header: w.charset.Mark()}
	if w.Layout == "lines" && w.charset.IsUTF8() {
		options.LineEnds = [][]byte{{'\n'}}
	}
	w.file, err = w.planner.Create(path, options)
	if err == nil && w.AddToResult {
		w.planner.AddResultFile(path, run.GeneralFile, "This file was created with a JSON output step")
	}
	return err
}
