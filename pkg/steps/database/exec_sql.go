package database

import (
	"context"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// ExecSQL runs a script: once, before any row moves, or for each row. Each statement is committed by itself.
type ExecSQL struct {
	Connection string `kettle:"connection" inject:"CONNECTIONNAME"`                    // the connection
	SQL        string `kettle:"sql" inject:"SQL"`                                      // the script
	EachRow    bool   `kettle:"execute_each_row" inject:"EXECUTE_FOR_EACH_ROW"`        // run it for each row
	Whole      bool   `kettle:"single_statement" inject:"EXECUTE_AS_SINGLE_STATEMENT"` // do not split it at semicolons
	Variables  bool   `kettle:"replace_variables" inject:"REPLACE_VARIABLES"`          // replace variables in it
	Bind       bool   `kettle:"set_params" inject:"BIND_PARAMETERS"`                   // bind the arguments; else their text is pasted in as SQL
	Quote      bool   `kettle:"quoteString" inject:"QUOTE_STRINGS"`                    // paste Strings in as quoted strings
	Arguments  []struct {
		Name string `kettle:"name" inject:"PARAMETER_NAME"` // field for the next ? mark
	} `kettle:"arguments>argument"`
	Updated  string `kettle:"update_field" inject:"UPDATE_STATS_FIELD"` // new field for the number of rows updated
	Inserted string `kettle:"insert_field" inject:"INSERT_STATS_FIELD"` // new field for the number of rows inserted
	Deleted  string `kettle:"delete_field" inject:"DELETE_STATS_FIELD"` // new field for the number of rows deleted
	Read     string `kettle:"read_field" inject:"READ_STATS_FIELD"`     // new field for the number of rows read

	db     *dbstep.Session
	counts *database.Counts // of the one run, once that is done
}

func init() { trans.Register[ExecSQL]("ExecSQL", "Execute SQL script") }

func (s *ExecSQL) open(p *trans.Planner) {
	if s.db != nil {
		return
	}
	if s.db = dbstep.OpenToWrite(p, s.Connection); s.Variables {
		var err error
		s.SQL, err = p.Vars.Expand(s.SQL)
		p.Fail(trans.StartError(err))
	}
}

// SetUp implements [trans.SetUpStep].
func (s *ExecSQL) SetUp(ctx context.Context, p *trans.Planner) error {
	if s.open(p); s.EachRow || s.counts != nil || p.Failed() {
		return nil
	}
	counts, err := s.db.PrepareScript(s.SQL, s.Whole, nil).Run(ctx, database.Once())
	s.counts = &counts
	return err
}

// Plan implements [trans.Step].
func (s *ExecSQL) Plan(p *trans.Planner) (engine.Operator, error) {
	s.open(p)
	names := countNames{s.Updated, s.Inserted, s.Deleted, s.Read}
	if !s.EachRow {
		p.OnStart(func(ctx context.Context) error { return s.SetUp(ctx, p) })
		p.Output(row.Fields{}.With(names.fields()...))
		return func(t *engine.Task) error { return t.NewRowWriter(names.fields()).Write(names.values(*s.counts)...) }, nil
	}
	p.ErrorCode("ExecSQL001")
	var arguments trans.Columns
	for _, a := range s.Arguments {
		arguments = append(arguments, p.Input().Column(a.Name))
	}
	r := &scriptRunner{db: s.db, on: s.db.OnRefusal(), arguments: arguments}
	if s.Bind {
		bound := s.db.PrepareScript(s.SQL, s.Whole, arguments.Fields())
		r.scriptFor = func(row.Batch, int) *database.Script { return bound }
	} else {
		r.scriptFor = s.pasting(p, arguments)
	}
	return askAhead(p, names.fields(), func(t *engine.Task, b row.Batch, i int) ([]row.Value, error) {
		counts, err := r.run(t.Context(), b, i)
		return names.values(counts), err
	}), nil
}

// pasting replaces every question mark, even one in quotes, by the text of an argument.
func (s *ExecSQL) pasting(p *trans.Planner, arguments trans.Columns) func(b row.Batch, i int) *database.Script {
	parts := strings.Split(s.SQL, "?")
	if len(parts)-1 > len(arguments) {
		p.Failf("the SQL has %d ? marks, and %d fields are named for them", len(parts)-1, len(arguments))
	}
	texts := make([]func(row.Batch) string, len(arguments))
	for n, a := range arguments {
		texts[n] = p.FirstText(a)
	}
	return func(b row.Batch, i int) *database.Script {
		sql, one := []byte(parts[0]), b.Slice(i, i+1)
		for n, part := range parts[1:] {
			if s.Quote && arguments[n].Type == row.String {
				sql = s.db.Dialect.AppendString(sql, texts[n](one))
			} else {
				sql = append(sql, texts[n](one)...)
			}
			sql = append(sql, part...)
		}
		return s.db.PrepareScript(string(sql), s.Whole, nil)
	}
}
