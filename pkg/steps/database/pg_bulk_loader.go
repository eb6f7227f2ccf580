package database

import (
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// PGBulkLoader loads rows into a PostgreSQL table in one transaction. A String may go into a column of any type.
type PGBulkLoader struct {
	Connection string `kettle:"connection"`           // the connection
	Database   string `kettle:"dbname_override,vars"` // another database of its server
	Schema     string `kettle:"schema,vars"`          // the table's schema
	Table      string `kettle:"table,vars"`           // the table
	Action     string `kettle:"load_action,vars"`     // INSERT, or TRUNCATE to empty the table first
	Fields     []struct {
		Column string `kettle:"stream_name"` // column of the table
		Field  string `kettle:"field_name"`  // field that fills it; empty for that of the same name
		Date   string `kettle:"date_mask"`   // DATE loads a date without its time
	} `kettle:"mapping"`

	// No text file is made, and an error always stops the load.
	_ string `kettle:"enclosure,inert"`
	_ string `kettle:"delimiter,inert"`
	_ string `kettle:"PsqlPath,inert"`
	_ bool   `kettle:"stop_on_error,inert"`
}

func init() { trans.Register[PGBulkLoader]("PGBulkLoader", "PostgreSQL bulk loader") }

// Plan implements [trans.Step].
func (s *PGBulkLoader) Plan(p *trans.Planner) (engine.Operator, error) {
	db := dbstep.OpenToWriteIn(p, s.Connection, s.Database)
	w := newBulkWriter(p, db, s.Schema, s.Table, database.RefuseDuplicates)
	for _, f := range s.Fields {
		w.addBulkColumn(f.Column, f.Field, f.Date == "DATE")
	}
	if len(s.Fields) == 0 {
		p.Failf("it lists no fields to load")
	}
	w.planTarget(p, s.Schema, s.Table)
	if strings.EqualFold(s.Action, "TRUNCATE") {
		w.planTruncate(p, s.Schema, s.Table)
	}
	return w.load, nil
}
