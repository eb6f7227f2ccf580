package text

import (
	"strings"

	"github.com/gooseneck/gooseneck/internal/compress"
	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// FileInput reads files of separated or fixed-width values, plain or compressed, and can pass over headers,
// footers and other lines that are not data.
type FileInput struct {
	textInput
	LengthIn string `kettle:"length" oneof:"Characters,Bytes" default:"Characters" inject:"LENGTH"` // unit of fixed positions and lengths
}

// OldFileInput is Text file input as it was before Kettle 6. It differs in that a String that equals its null text
// becomes empty, not null.
type OldFileInput struct {
	textInput

	_ struct{} `injection:"anew"`
}

func init() {
	trans.Register[FileInput]("TextFileInput", "Text file input")
	trans.Register[OldFileInput]("OldTextFileInput", "Text file input (deprecated)")
}

// Plan implements [trans.Step].
func (s *FileInput) Plan(p *trans.Planner) (engine.Operator, error) {
	return s.plan(p, inputVersion{countsBytes: strings.EqualFold(s.LengthIn, "Bytes") && s.Encoding != "", exactNull: true})
}

// Plan implements [trans.Step].
func (s *OldFileInput) Plan(p *trans.Planner) (engine.Operator, error) {
	return s.plan(p, inputVersion{})
}

// inputVersion is what the two steps do not share.
type inputVersion struct{ countsBytes, exactNull bool }

type textInput struct {
	filelist.Settings
	Accepts     bool   `kettle:"accept_filenames" inject:"ACCEPT_FILE_NAMES"`                      // read the files that a previous step names
	AcceptStep  string `kettle:"accept_stepname" inject:"ACCEPT_FILE_STEP"`                        // that step
	AcceptField string `kettle:"accept_field" inject:"ACCEPT_FILE_FIELD"`                          // its field with the names
	PassFields  bool   `kettle:"passing_through_fields" inject:"PASS_THROUGH_FIELDS"`              // put its fields before those read
	AddToResult bool   `kettle:"add_to_result_filenames" default:"Y" inject:"ADD_FILES_TO_RESULT"` // add the files to the result

	FileType    string           `kettle:"file>type" oneof:"CSV,Fixed" default:"CSV" inject:"FILE_TYPE"`                          // separated or fixed-width values
	Compression compress.Packing `kettle:"file>compression" oneof:"None,Zip,GZip,Snappy,Hadoop-snappy" inject:"COMPRESSION_TYPE"` // how the files are compressed
	Zipped      bool             `kettle:"file>zipped"`                                                                           // the older way to say Zip

	Encoding  string `kettle:"encoding" inject:"ENCODING"`                         // character set; empty means UTF-8
	Separator string `kettle:"separator,vars" inject:"SEPARATOR"`                  // text between values
	Enclosure string `kettle:"enclosure,vars" inject:"ENCLOSURE"`                  // text around a value that holds a separator
	Escape    string `kettle:"escapechar,vars" inject:"ESCAPE_CHAR"`               // text that makes a separator or enclosure after it data
	_         bool   `kettle:"enclosure_breaks,inert" inject:"BREAK_IN_ENCLOSURE"` // an enclosed value may always hold a line break
	_         string `kettle:"format,inert" inject:"FILE_FORMAT"`                  // every kind of line end is read
	lineSettings

	Fields       []inputField `kettle:"fields>field"`
	LenientDates bool         `kettle:"date_format_lenient" default:"Y" inject:"DATE_FORMAT_LENIENT"` // 32 January is 1 February
	DateLocale   string       `kettle:"date_format_locale" inject:"DATE_FORMAT_LOCALE"`               // language of the names in dates
	Limit        int64        `kettle:"limit" inject:"ROW_LIMIT"`                                     // most rows to give; 0 for all

	IncludeFile    bool   `kettle:"include" inject:"INCLUDE_FILENAME"`        // add a field for the file's name
	FileField      string `kettle:"include_field" inject:"FILENAME_FIELD"`    // that field
	IncludeNumber  bool   `kettle:"rownum" inject:"INCLUDE_ROW_NUMBER"`       // add a field for the row's number
	NumberField    string `kettle:"rownum_field" inject:"ROW_NUMBER_FIELD"`   // that field
	NumberEachFile bool   `kettle:"rownumByFile" inject:"ROW_NUMBER_BY_FILE"` // start again from 1 in each file
	filelist.Details
	errorSettings
}

type inputField struct {
	tableField
	Position int    `kettle:"position" default:"-1" inject:"FIELD_POSITION"` // where a fixed-width value starts, from 0
	NullIf   string `kettle:"nullif" inject:"FIELD_NULL_STRING"`             // text that stands for null
	Default  string `kettle:"ifnull" inject:"FIELD_IF_NULL"`                 // text to read in place of that or an empty one
	Repeat   bool   `kettle:"repeat" inject:"FIELD_REPEAT"`                  // a null takes the last value above it
	_        bool   `kettle:"ignore,inert" inject:"FIELD_IGNORE"`            // Kettle does not use it
}
