package file

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// FilesMetrics tests the total size or the number of some files.
type FilesMetrics struct {
	From           string        `kettle:"source_files" oneof:"files,filenamesresult,previousresult" default:"files"` // the table, the result's files or the result rows
	Lines          []MetricsLine `kettle:"fields>field"`                                                              // the files and folders
	ResultWildcard string        `kettle:"result_filenames_wildcard,vars"`                                            // regular expression for the names of the result's files
	NameField      string        `kettle:"result_field_file,vars"`                                                    // field of the rows that has the file or folder
	WildcardField  string        `kettle:"result_field_wildcard,vars"`                                                // field that has the wildcard
	SubfolderField string        `kettle:"result_field_includesubfolders,vars"`                                       // field that says whether to look in subfolders

	Measure string `kettle:"evaluation_type" oneof:"size,count" default:"size"`                                                              // what is tested
	Unit    string `kettle:"scale" oneof:"bytes,kbytes,mbytes,gbytes" default:"bytes"`                                                       // unit of a size; each is 1024 of the one before
	Test    string `kettle:"successnumbercondition" oneof:"equal,different,smaller,smallequal,greater,greaterequal,between" default:"equal"` // the test
	Value   string `kettle:"comparevalue,vars"`                                                                                              // number to compare with
	Min     string `kettle:"minvalue,vars"`                                                                                                  // start of the range
	Max     string `kettle:"maxvalue,vars"`                                                                                                  // end of the range, which includes it
}

// MetricsLine names a file, or the files of a folder.
type MetricsLine struct {
	Name       string `kettle:"source_filefolder,vars"` // file or folder
	Wildcard   string `kettle:"wildcard,vars"`          // regular expression for whole names in the folder; empty takes all
	Subfolders bool   `kettle:"include_subFolders"`     // look in subfolders too
}

func init() { job.Register[FilesMetrics]("EVAL_FILES_METRICS", "Evaluate files metrics") }

// Run implements [job.Entry].
func (m *FilesMetrics) Run(ctx context.Context, t *job.Turn) (bool, error) {
	k := newTally(ctx, t, Success{})
	var total int64
	add := func(f found) (err error) {
		amount := int64(1)
		if m.Measure == "size" {
			amount, err = sizeOf(f.path)
		}
		total += amount
		return err
	}
	measure := m.addLines
	if m.From == "filenamesresult" {
		measure = m.addResultFiles
	}
	if err := cmp.Or(measure(k, add), context.Cause(ctx)); err != nil {
		return false, err
	}
	t.Log.Detailedf("The %s of the files is %d", m.Measure, total)
	return m.passes(total)
}

func (m *FilesMetrics) addResultFiles(k *tally, add func(found) error) error {
	wanted, err := filelist.NewFilter(m.ResultWildcard, "")
	if err != nil {
		return err
	}
	each(k, all(k.turn.Result.Files.All()), func(file run.File) error {
		if taken, err := wanted.Takes(file.Path.Base()); !taken || !file.Path.Exists() {
			return err
		}
		return add(found{path: file.Path})
	})
	return nil
}

func (m *FilesMetrics) addLines(k *tally, add func(found) error) error {
	t, fromRows := k.turn, m.From == "previousresult"
	var columns [3]int
	switch {
	case !fromRows && len(m.Lines) == 0:
		return errors.New("no file or folder is named")
	case fromRows && m.NameField == "":
		return errors.New("no field is named for the file or folder")
	case fromRows && t.Previous.Rows.Len() > 0:
		fields := t.Previous.Rows.Fields
		for n, name := range []string{m.NameField, m.WildcardField, m.SubfolderField} {
			if columns[n] = fields.Index(name); columns[n] < 0 && name != "" {
				return fmt.Errorf("the result rows have no field %q%s", name, suggest.Hint(name, fields.Names()))
			}
		}
	}
	read := func(c cells) MetricsLine {
		return MetricsLine{c.at(columns[0]), c.at(columns[1]), row.IsTrue(c.at(columns[2]))}
	}
	each(k, table(t, fromRows, m.Lines, read), func(line MetricsLine) error {
		path, err := t.Path(line.Name)
		if err == nil {
			each(k, search{wildcard: line.Wildcard, subfolders: line.Subfolders}.in(k.ctx, path), add)
		}
		return err
	})
	return nil
}

func (m *FilesMetrics) passes(total int64) (bool, error) {
	if m.Test == "between" {
		low, errLow := m.compare(total, m.Min)
		high, errHigh := m.compare(total, m.Max)
		return low >= 0 && high <= 0, cmp.Or(errLow, errHigh)
	}
	order, err := m.compare(total, m.Value)
	return map[string]bool{
		"equal": order == 0, "different": order != 0, "smaller": order < 0,
		"smallequal": order <= 0, "greater": order > 0, "greaterequal": order >= 0,
	}[m.Test], err
}

// compare orders the total and a number in the entry's unit.
func (m *FilesMetrics) compare(total int64, text string) (int, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return 0, fmt.Errorf("%s is not a number to compare the %s with", row.Quote(text), m.Measure)
	}
	if m.Measure == "size" {
		number = math.Ldexp(number, 10*slices.Index([]string{"bytes", "kbytes", "mbytes", "gbytes"}, m.Unit))
	}
	return cmp.Compare(float64(total), number), nil
}
