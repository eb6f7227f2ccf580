package script

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/gooseneck/gooseneck/internal/javascript"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// The exported methods of the types here are what scripts call, under the names that Kettle's classes give them.

// result is previous_result.
type result struct {
	turn *job.Turn
	vm   *javascript.Machine
	rows *rowList // nil until the script asks for them
}

func (r *result) GetResult() bool            { return r.turn.Result.OK }
func (r *result) SetResult(ok bool)          { r.turn.Result.OK = ok }
func (r *result) IsStopped() bool            { return r.turn.Result.Stopped }
func (r *result) GetNrFilesRetrieved() int64 { return r.turn.Result.FilesRetrieved }
func (r *result) GetNrErrors() int64         { return r.turn.Result.Errors }
func (r *result) SetNrErrors(n int64)        { r.turn.Result.Errors = n }
func (r *result) GetExitStatus() int         { return r.turn.Result.ExitStatus }
func (r *result) SetExitStatus(status int)   { r.turn.Result.ExitStatus = status }
func (r *result) GetLogText() string         { return r.turn.Result.Log.String() }
func (r *result) GetEntryNr() int            { return r.turn.Result.Depth }
func (r *result) GetNrLinesInput() int64     { return r.turn.Result.Lines.Input }
func (r *result) GetNrLinesOutput() int64    { return r.turn.Result.Lines.Output }
func (r *result) GetNrLinesRead() int64      { return r.turn.Result.Lines.Read }
func (r *result) GetNrLinesWritten() int64   { return r.turn.Result.Lines.Written }
func (r *result) GetNrLinesUpdated() int64   { return r.turn.Result.Lines.Updated }
func (r *result) GetNrLinesDeleted() int64   { return r.turn.Result.Lines.Deleted }
func (r *result) GetNrLinesRejected() int64  { return r.turn.Result.Lines.Rejected }

func (r *result) GetRows() (rows *rowList, err error) {
	if r.rows == nil {
		r.rows, err = readRows(r.vm, r.turn)
	}
	return r.rows, err
}

// store hands on the rows as the script has left them.
func (r *result) store() error {
	if r.rows == nil || !r.rows.changed {
		return nil
	}
	r.turn.Result.Rows = nil
	if r.rows.IsEmpty() {
		return nil
	}
	fields := r.turn.Previous.Rows.Fields
	builder, values := row.NewBatchBuilder(fields), make([]row.Value, len(fields))
	for _, kept := range r.rows.items {
		for n := range values {
			values[n] = kept.row.Value(n)
		}
		builder.Append(values...)
	}
	r.turn.Result.Rows = run.NewRows(fields, r.turn.Env.Engine.Memory)
	return r.turn.Result.Rows.Append(builder.Batch())
}

func (r *result) GetResultFilesList() *list[resultFile] {
	var all list[resultFile]
	for _, file := range r.turn.Result.Files.All() {
		all.items = append(all.items, resultFile{file})
	}
	return &all
}

func (r *result) GetResultFiles() fileMap { return fileMap{r} }

// fileMap is the result's files themselves, where GetResultFilesList gives a copy.
type fileMap struct{ of *result }

func (m fileMap) Size() int                 { return m.Values().Size() }
func (m fileMap) IsEmpty() bool             { return m.Size() == 0 }
func (m fileMap) Values() *list[resultFile] { return m.of.GetResultFilesList() }
func (m fileMap) Clear()                    { m.of.turn.Result.Files = run.FileSet{} }

type resultFile struct{ file run.File }

func (f resultFile) GetFile() fileName       { return fileName{f.file.Path} }
func (f resultFile) GetType() int            { return int(f.file.Type) }
func (f resultFile) GetTypeDesc() string     { return f.file.Type.String() }
func (f resultFile) GetOrigin() string       { return f.file.Origin }
func (f resultFile) GetOriginParent() string { return f.file.Parent }
func (f resultFile) GetComment() string      { return f.file.Comment }

// fileName is both a file and its name.
type fileName struct{ path files.Path }

func (n fileName) GetName() fileName    { return n }
func (n fileName) GetParent() fileName  { return fileName{n.path.Dir()} }
func (n fileName) GetBaseName() string  { return n.path.Base() }
func (n fileName) GetExtension() string { return n.path.Ext() }
func (n fileName) GetPath() string      { return n.path.String() }
func (n fileName) GetURI() string       { return n.path.URL() }
func (n fileName) ToString() string     { return n.path.URL() }
func (n fileName) Exists() bool         { return n.path.Exists() }

type rowList struct{ list[*resultRow] }

func readRows(vm *javascript.Machine, t *job.Turn) (*rowList, error) {
	var rows rowList
	for r, err := range t.Rows() {
		if err != nil {
			return nil, err
		}
		rows.items = append(rows.items, &resultRow{vm, t.Rules, r})
	}
	return &rows, nil
}

func (l *rowList) Remove(n int) (*resultRow, error) {
	removed, err := l.Get(n)
	if err == nil {
		l.items, l.changed = slices.Delete(l.items, n, n+1), true
	}
	return removed, err
}

// resultRow is one row. Its getters take a field's name or position, and the value to give for a null.
type resultRow struct {
	vm    *javascript.Machine
	rules *row.Rules
	row   run.Row
}

func (r *resultRow) Size() int { return len(r.row.Fields) }

func (r *resultRow) GetString(field, otherwise goja.Value) (goja.Value, error) {
	return r.get(field, otherwise, row.String)
}

func (r *resultRow) GetInteger(field, otherwise goja.Value) (goja.Value, error) {
	return r.get(field, otherwise, row.Integer)
}

func (r *resultRow) GetNumber(field, otherwise goja.Value) (goja.Value, error) {
	return r.get(field, otherwise, row.Number)
}

func (r *resultRow) GetBoolean(field, otherwise goja.Value) (goja.Value, error) {
	return r.get(field, otherwise, row.Boolean)
}

func (r *resultRow) GetDate(field, otherwise goja.Value) (goja.Value, error) {
	return r.get(field, otherwise, row.Date)
}

func (r *resultRow) get(field, otherwise goja.Value, as row.Type) (goja.Value, error) {
	field = cmp.Or(field, goja.Null())
	column := r.row.Fields.Index(field.String())
	if goja.IsNumber(field) {
		column = int(field.ToInteger())
	}
	if column < 0 || column >= r.Size() {
		return nil, fmt.Errorf("the result rows have no field %q", field.String())
	}
	f, value := r.row.Fields[column], r.row.Value(column)
	if f.Type != as {
		convert, err := r.rules.Converter(f, as)
		if err == nil {
			value, err = convert.One(f.Type, value)
		}
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", f.Name, err)
		}
	}
	if !value.Valid {
		return cmp.Or(otherwise, goja.Null()), nil
	}
	return r.vm.FromJavaField(as, value), nil
}

// list is as much of java.util.List as scripts use.
type list[T any] struct {
	items   []T
	changed bool
}

func (l *list[T]) Size() int     { return len(l.items) }
func (l *list[T]) IsEmpty() bool { return len(l.items) == 0 }
func (l *list[T]) ToArray() []T  { return l.items }
func (l *list[T]) Clear()        { l.items, l.changed = nil, true }

func (l *list[T]) Get(n int) (item T, err error) {
	if n < 0 || n >= len(l.items) {
		return item, fmt.Errorf("there is no item %d in a list of %d", n, len(l.items))
	}
	return l.items[n], nil
}
