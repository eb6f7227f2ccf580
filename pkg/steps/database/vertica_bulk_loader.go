package database

import (
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// VerticaBulkLoader loads rows into a Vertica table in one transaction.
type VerticaBulkLoader struct {
	Connection string `kettle:"connection" inject:"CONNECTIONNAME"`   // the connection
	Schema     string `kettle:"schema,vars" inject:"SCHEMANAME"`      // the table's schema
	Table      string `kettle:"table,vars" inject:"TABLENAME"`        // the table
	Aborts     bool   `kettle:"abort_on_error" inject:"ABORTONERROR"` // fail on a row that does not fit; else leave it out, with a warning
	Direct     bool   `kettle:"direct" inject:"DIRECT"`               // write straight to disk
	Stream     string `kettle:"stream_name,vars" inject:"STREAMNAME"` // name of the load in the server's monitoring tables
	Specify    bool   `kettle:"specify_fields"`                       // write the listed fields; else all, to the table's columns in their order
	Fields     []struct {
		Column string `kettle:"column_name" inject:"FIELDDATABASE"` // column of the table
		Field  string `kettle:"stream_name" inject:"FIELDSTREAM"`   // field that fills it
	} `kettle:"fields>field"`

	// Each COPY of a long load would replace the files of the one before.
	_ string `kettle:"exceptions_filename,refused" inject:"EXCEPTIONSFILENAME"`
	_ string `kettle:"rejected_data_filename,refused" inject:"REJECTEDDATAFILENAME"`

	// How the rows are spelt on their way does not change what arrives.
	_ string `kettle:"delimiter,inert"`
	_ string `kettle:"null_string,inert"`
	_ string `kettle:"record_terminator,inert"`
}

func init() { trans.Register[VerticaBulkLoader]("VerticaBulkLoader", "Vertica bulk loader") }

// verticaLoad is the size of one COPY. Each makes a storage container, of which a table may have only so many.
const verticaLoad = 64 << 20

// Plan implements [trans.Step].
func (s *VerticaBulkLoader) Plan(p *trans.Planner) (engine.Operator, error) {
	db := dbstep.OpenToWrite(p, s.Connection)
	w := newBulkWriter(p, db, s.Schema, s.Table, database.RefuseDuplicates)
	w.gathers = verticaLoad
	if s.Specify && len(s.Fields) == 0 {
		p.Failf("it is to write the listed fields, and lists none")
	}
	if s.Specify {
		for _, f := range s.Fields {
			w.addBulkColumn(f.Column, f.Field, false)
		}
	} else {
		w.written.fields = w.in.BindAll()
	}
	if !db.IsStandIn() && db.Dialect.Family != database.Vertica {
		p.Failf("connection %q is to %s, which this step is not for", db.Name, db.Dialect.Name)
	}
	w.newLoader = func(ctx context.Context) (*database.Loader, error) {
		if !s.Specify {
			columns, err := db.Prepare("SELECT * FROM "+w.table, nil).Fields(ctx)
			if err != nil {
				return nil, err
			} else if len(columns) < len(w.written.fields) {
				return nil, fmt.Errorf("the rows have %d fields, and %s only %d columns", len(w.written.fields), w.table, len(columns))
			}
			w.written.columns = columns.Names()[:len(w.written.fields)]
		}
		how := database.VerticaCopy{Lenient: !s.Aborts, Direct: s.Direct, Stream: s.Stream}
		return db.NewVerticaLoader(ctx, w.table, w.written.columns, w.written.fields.Fields(), how, w.on)
	}
	w.planTarget(p, s.Schema, s.Table)
	return w.load, nil
}
