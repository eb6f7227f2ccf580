package nested

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Execution is the settings that the two executors share.
type Execution struct {
	run.Callee
	GroupSize  int64           `kettle:"group_size,vars" default:"-1"` // rows for each run; 0 for all
	GroupField string          `kettle:"group_field,vars"`             // with no size, a new run starts when it changes
	GroupTime  int64           `kettle:"group_time,vars"`              // with neither, milliseconds to gather rows for
	Variables  []rowAssignment `kettle:"parameters>variablemapping"`
	Inherit    bool            `kettle:"parameters>inherit_all_vars"` // parameters take the parent's variables

	ExecutionReport
	RowsTo    string        `kettle:"result_rows_target_step"` // step that gets the child's result rows
	RowFields []listedField `kettle:"result_rows_field"`
	FilesTo   string        `kettle:"result_files_target_step"`     // step that gets its result files
	FileField string        `kettle:"result_files_file_name_field"` // field for their names
}

type rowAssignment struct {
	assignment
	Field string `kettle:"field"` // field that has the value
}

// executor runs a child for each group of rows. Its first fields are what differs between the two steps.
type executor struct {
	*Execution
	parameters []params.Declared
	// assign gives one variable its value for a group.
	assign func(a *rowAssignment, text fieldText, g *group) assignment
	// run gives the cause of a failure too, and logs it unless quiet is set.
	run       func(ctx context.Context, call run.Call, quiet bool) (run.Result, error)
	rowFields row.Fields
	matchRows func(given, wanted row.Fields) ([]int, error)
	fileField row.Field
	inputTo   string

	p                   *trans.Planner
	texts               []fieldText // for each variable
	report, rows, files *engine.Outlet
	warned              bool
}

// fieldText gives a field of a batch's first row, in its own format. It is nil where no field is named.
type fieldText func(row.Batch) string

func (e *executor) plan(p *trans.Planner) engine.Operator {
	e.p = p
	p.Writes() // what the child does may depend on the rows
	in := p.Input()
	fields := decoded(in.BindAll().Fields())
	p.Output(in.Fields())
	p.KeepsOrder()
	groups := e.grouping(in)
	e.texts = make([]fieldText, len(e.Variables))
	for n, a := range e.Variables {
		if a.Field != "" && p.HasInput() {
			e.texts[n] = p.FirstText(in.Column(a.Field))
		}
	}
	reportFields := e.reportFields()
	var taken []string
	target := func(name string, connect func() *engine.Outlet) *engine.Outlet {
		if !leadsTo(p, name) {
			return nil
		}
		for _, other := range taken {
			if strings.EqualFold(other, name) {
				p.Failf("it sends two kinds of rows to %q", name)
			}
		}
		taken = append(taken, name)
		return connect()
	}
	e.report = target(e.ReportTo, func() *engine.Outlet { return p.TargetWith(e.ReportTo, reportFields) })
	e.rows = target(e.RowsTo, func() *engine.Outlet { return p.TargetWith(e.RowsTo, e.rowFields) })
	e.files = target(e.FilesTo, func() *engine.Outlet { return p.TargetWith(e.FilesTo, e.fileFields()) })
	input := target(e.inputTo, func() *engine.Outlet { return p.Target(e.inputTo) })
	return func(t *engine.Task) error {
		var passed func(row.Batch) error
		if input != nil {
			passed = func(b row.Batch) error { return t.SendTo(input, b) }
		}
		var reports *engine.RowWriter
		if e.report != nil {
			reports = t.NewRowWriterTo(e.report, reportFields)
		}
		return groups.each(t, in, fields, func(g *group) error { return e.once(t, g, reports) }, passed)
	}
}

func (e *executor) grouping(in *trans.Input) grouping {
	switch {
	case e.GroupSize >= 0 || len(in.From) == 0:
		return grouping{size: e.GroupSize}
	case e.GroupField != "":
		key := in.Column(e.GroupField)
		return grouping{key: key.Index, differs: e.p.Rules.Comparer(key.Field)}
	}
	return grouping{period: time.Duration(e.GroupTime) * time.Millisecond}
}

func (e *executor) fileFields() row.Fields {
	if e.FileField == "" {
		return nil
	}
	return row.Fields{e.fileField}
}

// once runs the child for one group, and sends what came of it.
func (e *executor) once(t *engine.Task, g *group, reports *engine.RowWriter) error {
	assigned := make([]assignment, len(e.Variables))
	for n := range assigned {
		assigned[n] = e.assign(&e.Variables[n], e.texts[n], g)
	}
	call, err := callWith(e.p, e.parameters, assigned, e.Inherit)
	if err != nil {
		return err
	}
	call.Previous = run.Result{OK: true, Rows: g.Rows}
	var log strings.Builder
	if reports != nil && e.LogField != "" {
		call.Log = call.Log.Tee(&log, call.Log.Level())
	}
	began := time.Now()
	result, failure := e.run(t.Context(), call, reports == nil)
	defer func() { result.Rows.Close() }() // a failed run has a result too
	switch {
	case failure != nil && t.Context().Err() != nil:
		return t.Context().Err()
	case failure != nil && reports == nil:
		return fmt.Errorf("the run for %s failed: %w", g.describe(), failure)
	}
	if err := e.sendRows(t, result.Rows); err != nil {
		return err
	}
	if reports != nil {
		if err := reports.Write(e.reportRow(&result, time.Since(began), log.String())...); err != nil {
			return err
		}
	}
	return e.sendFiles(t, result.Files)
}

func (e *executor) sendRows(t *engine.Task, rows *run.Rows) error {
	if e.rows == nil || rows.Len() == 0 {
		return nil
	}
	adapt, err := fit(e.p.Rules, rows.Fields, e.rowFields, e.matchRows)
	if err != nil {
		return err
	}
	if len(rows.Fields) > len(e.rowFields) && !e.warned {
		e.warned = true
		t.Log.Warnf("of the result's fields (%s), only those listed in the step go on", strings.Join(rows.Fields.Names(), ", "))
	}
	return eachBatch(rows, func(b row.Batch) error {
		b, err := adapt(b)
		if err != nil {
			return err
		}
		return t.SendTo(e.rows, b)
	})
}

func (e *executor) sendFiles(t *engine.Task, files run.FileSet) error {
	if e.files == nil {
		return nil
	}
	all := files.All()
	names := row.NewBuilder(row.String, len(all))
	for _, file := range all {
		names.AppendText(file.Path.URL())
	}
	return t.SendTo(e.files, row.Batch{Len: len(all), Columns: []*row.Vector{names.Vector()}[:len(e.fileFields())]})
}
