package document

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/internal/password"
	"github.com/gooseneck/gooseneck/internal/workbook"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// ExcelInput reads the sheets of xlsx, xls and ods workbooks. It takes columns by position, and tells the format of
// a file by its content.
type ExcelInput struct {
	filelist.Settings
	Accepts     bool   `kettle:"accept_filenames"` // read the files that a previous step names
	AcceptStep  string `kettle:"accept_stepname"`  // that step
	AcceptField string `kettle:"accept_field"`     // its field with the names
	Password    string `kettle:"password,vars"`    // of an encrypted xlsx file
	Encoding    string `kettle:"encoding,vars"`    // of an Excel 95 file; later ones hold Unicode
	_           string `kettle:"spreadsheet_type,inert" inject:"SPREADSHEET_TYPE"`

	Sheets      []excelSheet      `kettle:"sheets>sheet"`
	Fields      []excelInputField `kettle:"fields>field"`
	Header      bool              `kettle:"header"`                              // the start row holds titles
	SkipEmpty   bool              `kettle:"noempty" default:"Y"`                 // leave out empty rows
	StopOnEmpty bool              `kettle:"stoponempty"`                         // an empty row ends its sheet
	Limit       int64             `kettle:"limit"`                               // the most rows; 0 for all
	AddToResult bool              `kettle:"add_to_result_filenames" default:"Y"` // add the files to the result

	FileField     string `kettle:"filefield"`                // field for the file's name
	SheetField    string `kettle:"sheetfield"`               // field for the sheet's name
	SheetRowField string `kettle:"sheetrownumfield"`         // field for the row in the sheet, from 1
	RowField      string `kettle:"rownumfield|rownum_field"` // field for the number of the row read, from 1
	filelist.Details

	StrictTypes      bool   `kettle:"strict_types"`                                 // a cell of another type than its field is bad
	IgnoreErrors     bool   `kettle:"error_ignored"`                                // a bad value is null, and a missing file is passed over
	SkipBadLines     bool   `kettle:"error_line_skipped"`                           // then drop a row that has a bad value
	MissingFolder    string `kettle:"error_line_files_destination_directory,vars"`  // folder for a note on each missing file
	MissingExtension string `kettle:"error_line_files_extension"`                   // extension of those notes
	LinesFolder      string `kettle:"line_number_files_destination_directory,vars"` // folder for lists of bad rows
	LinesExtension   string `kettle:"line_number_files_extension"`                  // extension of those lists
	_                string `kettle:"bad_line_files_destination_directory,inert"`   // Kettle writes nothing there
	_                string `kettle:"bad_line_files_extension,inert"`
}

type excelSheet struct {
	Name   string `kettle:"name,vars" inject:"SHEET_NAME"`     // a lone empty name stands for all sheets
	Row    int    `kettle:"startrow" inject:"SHEET_START_ROW"` // first row, from 0
	Column int    `kettle:"startcol" inject:"SHEET_START_COL"` // first column, from 0
}

type excelInputField struct {
	trans.FieldSpec
	Trim   row.Trim `kettle:"trim_type"` // which ends of a text to trim
	Repeat bool     `kettle:"repeat"`    // an empty cell takes the value above it
}

func init() { trans.Register[ExcelInput]("ExcelInput", "Microsoft Excel input") }

// Plan implements [trans.Step].
func (s *ExcelInput) Plan(p *trans.Planner) (engine.Operator, error) {
	if len(s.Fields) == 0 {
		p.Fail(trans.Unavailable(errors.New("no fields are listed")))
	}
	rows := newSheetRows(s, p)
	options := workbook.Options{Password: workbookPassword(p, s.Password)}
	if s.Encoding != "" {
		set, err := charset.Lookup(s.Encoding)
		p.Fail(err)
		options.Charset = &set
	}
	eachFile := s.planFiles(p)
	return func(t *engine.Task) error {
		err := eachFile(t, func(path files.Path) error { return s.readFile(p, path, options, rows) })
		if err != nil && err != io.EOF { //nolint:errorlint // only the limit ends the rows
			return err
		}
		return rows.notes.Commit()
	}, nil
}

func workbookPassword(p *trans.Planner, text string) string {
	plain, err := password.Decode(text, p.Vars, p.Log.Secrets())
	p.Fail(err)
	return plain
}

func (s *ExcelInput) planFiles(p *trans.Planner) pathSource {
	if s.Accepts {
		return acceptedPaths(p, s.AcceptStep, s.AcceptField)
	}
	listing := s.AtStart(p, filelist.Files, !s.IgnoreErrors)
	var notes *filelist.Notes
	if s.IgnoreErrors {
		notes = filelist.PlanNotes(p, s.MissingFolder, s.MissingExtension)
	}
	return func(t *engine.Task, use func(files.Path) error) error {
		if err := listing.PassOver(t, notes); err != nil {
			return err
		}
		for _, path := range listing.Paths {
			if err := use(path); err != nil {
				return err
			}
		}
		return nil
	}
}

// openSeekable opens a file that is read out of order.
func openSeekable(path files.Path) (*files.Input, error) {
	in, err := path.Open()
	if err == nil && in.Size() < 0 {
		in.Close()
		return nil, fmt.Errorf("%s is a pipe or a device, from which this format cannot be read", path)
	}
	return in, err
}

func (s *ExcelInput) readFile(p *trans.Planner, path files.Path, options workbook.Options, rows *sheetRows) error {
	in, err := openSeekable(path)
	if err != nil {
		return err
	}
	defer in.Close()
	book, err := workbook.Open(in, in.Size(), options)
	if err != nil {
		if strings.HasPrefix(path.Base(), "~$") {
			p.Log.Basicf("Passed over %s, with which Excel marks a workbook as open", path)
			return nil
		}
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	defer book.Close()
	if s.AddToResult {
		p.AddResultFile(path, run.GeneralFile, "")
	}
	return s.readSheets(p, path, book, rows)
}

func (s *ExcelInput) readSheets(p *trans.Planner, path files.Path, book workbook.Reader, rows *sheetRows) error {
	all, wanted := len(s.Sheets) == 0 || len(s.Sheets) == 1 && s.Sheets[0].Name == "", s.Sheets
	if len(wanted) == 0 {
		wanted = make([]excelSheet, 1)
	}
	var missing []string
	for _, sheet := range wanted {
		found := false
		for n := 0; all || !found; n++ {
			name, err := book.Sheet(n)
			if err != nil {
				break // any fault shows below
			}
			if found = all || strings.EqualFold(name, sheet.Name); found {
				if err := rows.read(path, book, n, name, sheet); err != nil {
					return err
				}
			}
		}
		if !found && !all {
			missing = append(missing, sheet.Name)
		}
	}
	names, err := workbook.Sheets(book) // which takes an ods file to its checksum
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	for _, name := range missing {
		p.Log.Basicf("%s has no sheet %q (its sheets are: %s)", path, name, cmp.Or(strings.Join(names, ", "), "none"))
	}
	return nil
}
