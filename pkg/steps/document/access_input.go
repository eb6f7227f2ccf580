package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gooseneck/gooseneck/internal/emit"
	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/internal/mdb"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// AccessInput reads a table of .mdb and .accdb files, from Access 97 on. It cannot read an encrypted file, a query, a
// linked table or a calculated column.
type AccessInput struct {
	filelist.Settings
	FromField   bool          `kettle:"filefield"`       // each input row names a file
	SourceField string        `kettle:"filename_Field"`  // the field with that name
	Table       string        `kettle:"table_name,vars"` // the table
	Fields      []accessField `kettle:"fields>field"`
	Limit       int64         `kettle:"limit"`                   // the number of the last row; 0 for all
	AddPath     bool          `kettle:"include"`                 // add the name of the file
	PathField   string        `kettle:"include_field,vars"`      // field for it
	AddTable    bool          `kettle:"tablename"`               // add the name of the table
	TableField  string        `kettle:"tablename_field,vars"`    // field for it
	Number      bool          `kettle:"rownum"`                  // number the rows, from 1
	NumberField string        `kettle:"rownum_field,vars"`       // field for that
	Restarts    bool          `kettle:"resetrownumber"`          // number those of each file anew, from 0
	AddToResult bool          `kettle:"isaddresult" default:"Y"` // add the files to the result
	filelist.Details
}

type accessField struct {
	Name   string `kettle:"name,vars" inject:"FIELD_NAME"` // name of the field
	Column string `kettle:"attribut,vars"`                 // the column to read
	trans.ReadSpec
	Repeats bool `kettle:"repeat" inject:"FIELD_REPEAT"` // take the value of the row before in place of a null
}

func init() { trans.Register[AccessInput]("AccessInput", "Microsoft Access input") }

// Plan implements [trans.Step].
func (s *AccessInput) Plan(p *trans.Planner) (engine.Operator, error) {
	if s.Table == "" {
		p.Fail(trans.StartError(errors.New("no table is named")))
	}
	p.ErrorCode("AccessInput001")
	p.SourceLayout("the step finds its columns by their names", run.ByName)
	r := &accessReader{AccessInput: s, planner: p, rows: tableRows{limit: s.Limit}}
	for _, spec := range s.Fields {
		f := spec.Field(spec.Name)
		f.Trim = spec.Trim
		r.fields, r.columns = append(r.fields, f), append(r.columns, spec.Column)
		r.repeaters = append(r.repeaters, row.Repeater{On: spec.Repeats})
	}
	if s.AddPath {
		r.origin = append(r.origin, row.NewTextField(s.PathField, 250))
	}
	if s.AddTable {
		r.origin = append(r.origin, row.NewTextField(s.TableField, 250))
	}
	added := slices.Concat(r.fields, r.origin)
	if s.Number {
		added = append(added, emit.CountField(p, s.NumberField))
	}
	r.details = s.DetailFields(p.Rules)
	if added = append(added, r.details...); s.FromField {
		named := filelist.NamedBy(p, p.Input(), s.SourceField)
		p.Output(p.Input().Fields().With(added...))
		return func(t *engine.Task) error { return named.Each(t, r.read) }, nil
	}
	p.Output(row.Fields{}.With(added...))
	p.ErrorFields(row.Fields{})
	listing := s.AtStart(p, filelist.Files, true)
	return func(*engine.Task) error {
		for _, path := range listing.Paths {
			if err := r.read(path, row.Batch{Len: 1}); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

type accessReader struct {
	*AccessInput
	planner                 *trans.Planner
	columns                 []string
	fields, origin, details row.Fields
	rows                    tableRows
	repeaters               []row.Repeater
}

// read sends the rows of one file, each after the one row of source.
func (r *accessReader) read(path files.Path, source row.Batch) error {
	var origin []row.Value
	if r.AddPath {
		origin = append(origin, row.Text(path.String()))
	}
	format := tableFormat(func(_ files.Path, in *files.Input) (tableFile, error) {
		file, err := mdb.Open(in, in.Size())
		if err != nil {
			return tableFile{}, err
		}
		table, err := file.Table(r.Table, r.columns)
		if err != nil {
			return tableFile{}, err
		}
		origin = append(origin, row.Text(table.Name))
		return tableFile{fields: table.Fields, read: table.Read}, nil
	})
	return format.with(path, func(table tableFile) error {
		t, rowsBefore := r.planner.Task(), int64(0)
		details, err := r.DetailValues(path)
		converters, convertErr := r.converters(table.fields)
		if err := cmp.Or(err, convertErr); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if r.AddToResult {
			r.planner.AddResultFile(path, run.GeneralFile, "File was read by step "+r.planner.Name)
		}
		if r.Restarts {
			r.rows.count = -1
		}
		return r.rows.each(t, path, table, func(read row.Batch) error {
			values, bad := convertTable(read, converters, path, rowsBefore)
			rowsBefore += int64(read.Len)
			b := source.Take(make([]int32, read.Len))
			if err := t.Reject(b, bad); err != nil {
				return err
			}
			b = b.With(r.repeat(values)...).With(filelist.Columns(r.origin, origin, b.Len)...)
			if r.Number {
				b = b.With(countFrom(r.rows.count+1, b.Len))
			}
			return t.Send(b.With(filelist.Columns(r.details, details, b.Len)...).Without(bad))
		})
	})
}

// converters gives the way from each column to its field. As in Kettle, a field's mask is only for what reads it later.
func (r *accessReader) converters(columns row.Fields) (converters []row.Converter, err error) {
	converters = make([]row.Converter, len(columns))
	for n, f := range r.fields {
		if from := columns[n].Type; from != f.Type {
			if converters[n], err = r.planner.Rules.Converter(r.planner.Rules.NewField(f.Name, from), f.Type); err != nil {
				return nil, fmt.Errorf("field %q: %w", f.Name, err)
			}
		}
	}
	return converters, nil
}

func (r *accessReader) repeat(b row.Batch) []*row.Vector {
	for n, column := range b.Columns {
		b.Columns[n] = r.repeaters[n].Fill(column)
	}
	return b.Columns
}
