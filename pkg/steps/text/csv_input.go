package text

import (
	"math"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/compress"
	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/internal/split"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// CSVInput reads a file of separated values, or the files that the rows of a previous step name. With a header, a
// field takes the column of its name, if there is one. Short rows are filled with nulls, and blank lines passed over.
type CSVInput struct {
	File        string     `kettle:"filename,vars" inject:"FILENAME"`                  // file to read, when no step comes before
	FileField   string     `kettle:"filename_field,vars" inject:"FILENAME_FIELD"`      // field that names the files, when one does
	IncludeFile bool       `kettle:"include_filename" inject:"INCLUDE_FILENAME"`       // add that field to the rows
	RowNumber   string     `kettle:"rownum_field" inject:"ROW_NUM_FIELD"`              // field for the row's number in its file
	Separator   string     `kettle:"separator,vars" inject:"DELIMITER"`                // text between values
	Enclosure   string     `kettle:"enclosure,vars" inject:"ENCLOSURE"`                // text around a value that holds a separator
	Header      bool       `kettle:"header" inject:"HEADER_PRESENT"`                   // the first line names the columns
	Lazy        bool       `kettle:"lazy_conversion" inject:"LAZY_CONVERSION"`         // convert a value only when a step uses it
	AddToResult bool       `kettle:"add_filename_result" inject:"ADD_FILENAME_RESULT"` // add the files to the result
	Parallel    bool       `kettle:"parallel" inject:"PARALLEL"`                       // copies of the step share out the rows
	Encoding    string     `kettle:"encoding,vars" inject:"ENCODING"`                  // character set; empty means UTF-8
	Fields      []csvField `kettle:"fields>field"`
	_           string     `kettle:"buffer_size,inert" inject:"BUFFERSIZE"`
	_           bool       `kettle:"newline_possible,inert" inject:"NEWLINE_POSSIBLE"` // an enclosed value may always hold a line break
	_           string     `kettle:"format,inert" inject:"FORMAT"`                     // every kind of line end is read
}

type csvField struct {
	Name      string   `kettle:"name" inject:"FIELD_NAME"`                        // name of the field
	Type      row.Type `kettle:"type" inject:"FIELD_TYPE"`                        // its type
	Mask      string   `kettle:"format" inject:"FIELD_FORMAT"`                    // number or date mask
	Currency  string   `kettle:"currency" inject:"FIELD_CURRENCY"`                // currency symbol
	Decimal   string   `kettle:"decimal" inject:"FIELD_DECIMAL"`                  // decimal symbol
	Grouping  string   `kettle:"group" inject:"FIELD_GROUP"`                      // grouping symbol
	Length    int      `kettle:"length" default:"-1" inject:"FIELD_LENGTH"`       // length; -1 for none
	Precision int      `kettle:"precision" default:"-1" inject:"FIELD_PRECISION"` // decimals; -1 for none
	Trim      row.Trim `kettle:"trim_type" inject:"FIELD_TRIM_TYPE"`              // ends from which to take white space
}

func (c *csvField) field(encoding string) row.Field {
	spec := trans.FieldSpec{
		Name: c.Name, Type: c.Type, Mask: c.Mask, Currency: c.Currency, Decimal: c.Decimal, Grouping: c.Grouping,
		Length: c.Length, Precision: c.Precision,
	}
	f := spec.Field()
	f.Trim, f.Encoding = c.Trim, encoding
	return f
}

func init() { trans.Register[CSVInput]("CsvInput", "CSV file input") }

type csvReader struct {
	*CSVInput
	planner *trans.Planner
	format  *textFormat
	names   []string
	values  []valueReader
}

// csvFile is a file to read, and what reading has found out about it.
type csvFile struct {
	path files.Path
	name string // as it was given
	// This copy of the step reads the records that start from offset from up to offset to.
	from, to int64
	columns  []int // of each field, or -1
}

type csvPart struct {
	*split.Chunk
	file *csvFile
	// How many rows this copy has read before, from the file and in all.
	beforeInFile, before int64
}

// Plan implements [trans.Step].
func (s *CSVInput) Plan(p *trans.Planner) (engine.Operator, error) {
	dialect := split.Dialect{Separator: s.Separator, Enclosure: s.Enclosure}
	r := &csvReader{CSVInput: s, planner: p, format: newTextFormat(p, compress.PackNone, s.Encoding, dialect)}
	var fields row.Fields
	for _, f := range s.Fields {
		value := newValueReader(p, f.field(s.Encoding), s.Lazy)
		r.names, r.values, fields = append(r.names, f.Name), append(r.values, value), fields.With(value.Field)
	}
	if s.IncludeFile = s.IncludeFile && s.FileField != ""; s.IncludeFile {
		fields = fields.With(row.NewField(s.FileField, row.String))
	}
	if s.RowNumber != "" {
		number := p.Rules.NewField(s.RowNumber, row.Integer)
		number.Length = 10
		fields = fields.With(number)
	}
	list := s.planFiles(p)
	p.Output(fields)
	p.ErrorFields(fields)
	p.ErrorCode("CSVINPUT001")
	return func(t *engine.Task) error {
		found, err := list(t)
		if err != nil {
			return err
		}
		return readInParallel(t, func(emit func(csvPart) error) error { return r.produce(t, found, emit) }, r.work)
	}, nil
}

func (s *CSVInput) planFiles(p *trans.Planner) func(*engine.Task) ([]*csvFile, error) {
	if !p.HasInput() {
		path := planOneFile(p, s.File)
		return func(*engine.Task) ([]*csvFile, error) { return []*csvFile{{path: path, name: s.File}}, nil }
	}
	named := filelist.NamedBy(p, p.Input(), s.FileField)
	text := p.As(p.Input().Column(s.FileField), row.String)
	return func(t *engine.Task) (found []*csvFile, err error) {
		err = named.Each(t, func(path files.Path, source row.Batch) error {
			found = append(found, &csvFile{path: path, name: strings.Clone(text(source, &row.Faults{}).Text(0))})
			return nil
		})
		return found, err
	}
}

// shareOut gives each copy of a parallel step an equal part of the bytes of all the files.
func (r *csvReader) shareOut(t *engine.Task, found []*csvFile) []*csvFile {
	sizes, total := make([]int64, len(found)), int64(0)
	for n, file := range found {
		sizes[n] = sizeOf(file.path)
		total += sizes[n]
	}
	from, to := int64(0), int64(math.MaxInt64)
	if copyNr, copies := int64(r.planner.Copy), int64(r.planner.Copies); r.Parallel {
		share := max((total+copies/2)/copies, 1)
		if from = share * copyNr; copyNr < copies-1 {
			to = from + share
		}
	}
	var own []*csvFile
	for n, file := range found {
		if size := max(sizes[n], 1); from < size && to > 0 {
			// Decoding may make a text longer than its file, so whoever has the last byte reads on to the end.
			if file.from, file.to = from, to; to >= size {
				file.to = math.MaxInt64
			}
			own = append(own, file)
			t.Counters.Size.Add(min(sizes[n], to))
		}
		from, to = from-sizes[n], to-sizes[n]
	}
	return own
}

func (r *csvReader) produce(t *engine.Task, found []*csvFile, emit func(csvPart) error) error {
	for _, file := range r.shareOut(t, found) {
		var names *header
		var rows int64
		err := r.format.read(t, file.path, func(records *split.Reader) error {
			if r.AddToResult {
				r.planner.AddResultFile(file.path, run.GeneralFile, "File was read by a Csv input step")
			}
			return eachChunk(records, func(c *split.Chunk) error {
				if c.Offset >= file.to {
					return errEnough
				}
				if r.Header && names == nil {
					if names, c.Records = readHeader(c, 0), c.Records[1:]; len(c.Records) == 0 {
						return nil
					}
				}
				if file.columns == nil {
					if err := checkLayout(names, c, r.Separator, r.names); err != nil {
						return err
					}
					file.columns = r.columnsUnder(names)
				}
				c.Records = c.Records[c.FirstFrom(file.from):c.FirstFrom(file.to)]
				n := int64(len(c.Records))
				rows += n
				return emit(csvPart{c, file, rows - n, t.Counters.Input.Add(n) - n})
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *csvReader) columnsUnder(h *header) []int {
	// A header of one column over several fields is a title, and must not hide the other columns.
	if h != nil && len(h.names) > 1 {
		return h.columnsOf(r.names)
	}
	columns := make([]int, len(r.names))
	for n := range columns {
		columns[n] = n
	}
	return columns
}

func (r *csvReader) work(part csvPart, out *engine.Output) error {
	if len(part.Records) == 0 || len(r.values) == 0 {
		return nil
	}
	b := row.Batch{Len: len(part.Records), Start: part.before, Columns: make([]*row.Vector, len(r.values), len(r.values)+2)}
	var bad row.Faults
	isUTF8 := part.IsUTF8()
	columns := part.Columns(slices.Max(part.file.columns) + 1)
	for n, k := range part.file.columns {
		if k < 0 {
			b.Columns[n] = row.Repeat(r.values[n].Type, row.Value{}, b.Len)
			continue
		}
		text := row.Texts(row.String, part.Text(), columns[k].Spans, columns[k].Nulls)
		b.Columns[n] = r.values[n].read(text, part.Start, isUTF8, &bad)
	}
	if r.IncludeFile {
		b.Columns = append(b.Columns, row.Repeat(row.String, row.Text(part.file.name), b.Len))
	}
	if r.RowNumber != "" {
		b.Columns = append(b.Columns, rowNumbers(part.beforeInFile+1, b.Len))
	}
	return sendRead(out, b, bad)
}
