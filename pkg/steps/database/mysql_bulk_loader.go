package database

import (
	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// MySQLBulkLoader loads rows into a MySQL or MariaDB table, by statements of many rows.
type MySQLBulkLoader struct {
	Connection string `kettle:"connection"`                          // the connection
	Schema     string `kettle:"schema,vars" inject:"SCHEMA_NAME"`    // the table's schema
	Table      string `kettle:"table,vars" inject:"TABLE_NAME"`      // the table
	Commit     int    `kettle:"bulk_size,vars" inject:"BULK_SIZE"`   // rows in each commit; empty commits once, at the end
	Replace    bool   `kettle:"replace" inject:"USE_REPLACE_CLAUSE"` // a row replaces one with the same key
	Ignore     bool   `kettle:"ignore" inject:"USE_IGNORE_CLAUSE"`   // a row whose key is there already is left out
	Fields     []struct {
		Column string `kettle:"stream_name" inject:"FIELD_TABLE"`      // column of the table
		Field  string `kettle:"field_name" inject:"FIELD_STREAM"`      // field that fills it; empty for that of the same name
		Format string `kettle:"field_format_ok" inject:"FIELD_FORMAT"` // DATE loads a date without its time
	} `kettle:"mapping"`

	// No text file is made.
	_ string `kettle:"fifo_file_name,inert" inject:"FIFO_FILE"`
	_ string `kettle:"encoding,inert" inject:"ENCODING"`
	_ string `kettle:"delimiter,inert" inject:"DELIMITER"`
	_ string `kettle:"enclosure,inert" inject:"ENCLOSURE"`
	_ string `kettle:"escape_char,inert" inject:"ESCAPE_CHAR"`
	_ bool   `kettle:"local,inert" inject:"LOCAL_FILE"`
}

func init() { trans.Register[MySQLBulkLoader]("MySQLBulkLoader", "MySQL bulk loader") }

// Plan implements [trans.Step].
func (s *MySQLBulkLoader) Plan(p *trans.Planner) (engine.Operator, error) {
	duplicates := database.RefuseDuplicates
	if s.Replace {
		duplicates = database.ReplaceDuplicates
	} else if s.Ignore {
		duplicates = database.IgnoreDuplicates
	}
	db := dbstep.OpenToWrite(p, s.Connection)
	w := newBulkWriter(p, db, s.Schema, s.Table, duplicates)
	w.commit = s.Commit
	for _, f := range s.Fields {
		w.addBulkColumn(f.Column, f.Field, f.Format == "DATE")
	}
	if len(s.Fields) == 0 {
		p.Failf("it lists no fields to load")
	}
	w.planTarget(p, s.Schema, s.Table)
	return w.load, nil
}
