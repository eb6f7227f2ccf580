package nested

import (
	"time"

	"github.com/google/uuid"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// ExecutionReport is the settings of the row that tells how each run went. A field with no name is left out.
type ExecutionReport struct {
	ReportTo      string `kettle:"execution_result_target_step"`    // step that gets the rows; with none, a failure fails the parent
	TimeField     string `kettle:"execution_time_field"`            // field for the milliseconds taken
	ResultField   string `kettle:"execution_result_field"`          // field for whether it succeeded
	ErrorsField   string `kettle:"execution_errors_field"`          // field for the number of errors
	ReadField     string `kettle:"execution_lines_read_field"`      // field for the lines read
	WrittenField  string `kettle:"execution_lines_written_field"`   // field for the lines written
	InputField    string `kettle:"execution_lines_input_field"`     // field for the lines input
	OutputField   string `kettle:"execution_lines_output_field"`    // field for the lines output
	RejectedField string `kettle:"execution_lines_rejected_field"`  // field for the lines rejected
	UpdatedField  string `kettle:"execution_lines_updated_field"`   // field for the lines updated
	DeletedField  string `kettle:"execution_lines_deleted_field"`   // field for the lines deleted
	FilesField    string `kettle:"execution_files_retrieved_field"` // field for the number of files downloaded
	StatusField   string `kettle:"execution_exit_status_field"`     // field for the exit status of its last command
	LogField      string `kettle:"execution_log_text_field"`        // field for its log
	IDField       string `kettle:"execution_log_channelid_field"`   // field for a unique id of the run
}

// reportCell is one value of the row, with its field.
type reportCell struct {
	name   string
	kind   row.Type
	length int
	value  row.Value
}

func (s *ExecutionReport) cells(result *run.Result, took time.Duration, log, id string) []reportCell {
	count := func(name string, n int64) reportCell { return reportCell{name, row.Integer, 9, row.Int(n)} }
	lines := result.Lines
	return []reportCell{
		{s.TimeField, row.Integer, 15, row.Int(took.Milliseconds())},
		{s.ResultField, row.Boolean, -1, row.Bool(result.OK)},
		count(s.ErrorsField, result.Errors), count(s.ReadField, lines.Read), count(s.WrittenField, lines.Written),
		count(s.InputField, lines.Input), count(s.OutputField, lines.Output), count(s.RejectedField, lines.Rejected),
		count(s.UpdatedField, lines.Updated), count(s.DeletedField, lines.Deleted),
		count(s.FilesField, result.FilesRetrieved),
		{s.StatusField, row.Integer, 3, row.Int(int64(result.ExitStatus))},
		{s.LogField, row.String, -1, row.Text(log)},
		{s.IDField, row.String, 50, row.Text(id)},
	}
}

func (s *ExecutionReport) reportFields() row.Fields {
	var fields row.Fields
	for _, cell := range s.cells(&run.Result{}, 0, "", "") {
		f := row.NewField(cell.name, cell.kind)
		if f.Length = cell.length; f.Length > 0 {
			f.Precision = 0
		}
		if cell.name != "" {
			fields = fields.With(f)
		}
	}
	return fields
}

func (s *ExecutionReport) reportRow(result *run.Result, took time.Duration, log string) []row.Value {
	var id string
	if s.IDField != "" {
		id = uuid.NewString()
	}
	var values []row.Value
	for _, cell := range s.cells(result, took, log, id) {
		if cell.name != "" {
			values = append(values, cell.value)
		}
	}
	return values
}
