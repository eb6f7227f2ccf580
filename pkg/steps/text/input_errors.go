package text

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// errorSettings say what Text file input does about bad values and files.
type errorSettings struct {
	IgnoreErrors bool   `kettle:"error_ignored" inject:"IGNORE_ERRORS"`            // a bad value is null, and a missing file is passed over
	SkipBadLines bool   `kettle:"error_line_skipped" inject:"ERROR_LINES_SKIPPED"` // then drop a row that has a bad value
	SkipBadFiles bool   `kettle:"skip_bad_files" inject:"SKIP_BAD_FILES"`          // then pass over a file that does not open
	CountField   string `kettle:"error_count_field" inject:"ERROR_COUNT_FIELD"`    // field for the number of bad values
	NamesField   string `kettle:"error_fields_field" inject:"ERROR_FIELDS_FIELD"`  // field for their names, with tabs between
	TextField    string `kettle:"error_text_field" inject:"ERROR_TEXT_FIELD"`      // field for their messages, a line each

	BadFileField    string `kettle:"file_error_field,vars" inject:"FILE_ERROR_FIELD"`                 // on the error hop, field for a file that does not open
	BadMessageField string `kettle:"file_error_message_field,vars" inject:"FILE_ERROR_MESSAGE_FIELD"` // and field for why

	MissingFolder    string `kettle:"error_line_files_destination_directory,vars" inject:"ERROR_FILES_TARGET_DIR"`    // folder for a note on each missing file
	MissingExtension string `kettle:"error_line_files_extension" inject:"ERROR_FILES_EXTENTION"`                      // extension of those notes
	LinesFolder      string `kettle:"line_number_files_destination_directory,vars" inject:"LINE_NR_FILES_TARGET_DIR"` // folder for lists of bad lines, numbered from 0
	LinesExtension   string `kettle:"line_number_files_extension" inject:"LINE_NR_FILES_EXTENTION"`                   // extension of those lists
	_                string `kettle:"bad_line_files_destination_directory,inert" inject:"WARNING_FILES_TARGET_DIR"`   // Kettle writes nothing there
	_                string `kettle:"bad_line_files_extension,inert" inject:"WARNING_FILES_EXTENTION"`
}

// errorFields gives the fields that describe the bad values of a row.
func (s *errorSettings) errorFields(rules *row.Rules) row.Fields {
	if !s.IgnoreErrors {
		return nil
	}
	return row.Fields{
		rules.NewCountField(s.CountField), row.NewField(s.NamesField, row.String), row.NewField(s.TextField, row.String),
	}.Named()
}

// errorColumns gives the columns of errorFields for n rows, whose faults are sorted.
func (s *errorSettings) errorColumns(n int, bad row.Faults) (columns []*row.Vector) {
	if s.IgnoreErrors && s.CountField != "" {
		counts := make([]int64, n)
		for _, fault := range bad {
			counts[fault.Row]++
		}
		columns = append(columns, row.Ints(row.Integer, counts, nil))
	}
	if s.IgnoreErrors && s.NamesField != "" {
		columns = append(columns, joinFaults(n, bad, "\t", func(f row.Fault) string { return f.Field }))
	}
	if s.IgnoreErrors && s.TextField != "" {
		columns = append(columns, joinFaults(n, bad, "\n", func(f row.Fault) string { return fmt.Sprintf("field %q: %v", f.Field, f.Err) }))
	}
	return columns
}

func joinFaults(n int, bad row.Faults, between string, textOf func(row.Fault) string) *row.Vector {
	column := row.NewBuilder(row.String, n)
	for i := range n {
		var texts []string
		for ; len(bad) > 0 && bad[0].Row == i; bad = bad[1:] {
			texts = append(texts, textOf(bad[0]))
		}
		column.AppendText(strings.Join(texts, between))
	}
	return column.Vector()
}

// firstFatal gives the first of the sorted faults that ends the run, or nil. A wrong encoding does so even where
// errors are ignored, as it would quietly empty every value with an accent.
func (s *errorSettings) firstFatal(bad row.Faults) *row.Fault {
	for n := range bad {
		if !s.IgnoreErrors || errors.Is(bad[n].Err, errNotUTF8) {
			return &bad[n]
		}
	}
	return nil
}

// planNotes gives nil where no notes are wanted.
func (s *errorSettings) planNotes(p *trans.Planner, folder, extension string) *filelist.Notes {
	if !s.IgnoreErrors {
		return nil
	}
	return filelist.PlanNotes(p, folder, extension)
}

func noteLines(notes *filelist.Notes, about files.Path, lines []int64, bad row.Faults) error {
	for _, fault := range bad {
		if err := notes.Add(about, "", strconv.FormatInt(lines[fault.Row]-1, 10)); err != nil {
			return err
		}
	}
	return nil
}
