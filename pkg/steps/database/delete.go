package database

import (
	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Delete deletes the rows of a table that each row's key matches.
type Delete struct {
	Connection string      `kettle:"connection" inject:"CONNECTIONNAME"`        // the connection
	Schema     string      `kettle:"lookup>schema,vars" inject:"TARGET_SCHEMA"` // the table's schema
	Table      string      `kettle:"lookup>table,vars" inject:"TARGET_TABLE"`   // the table
	Commit     int         `kettle:"commit,vars" inject:"COMMIT_SIZE"`          // keys in each commit; 0 commits each
	Keys       []deleteKey `kettle:"lookup>key"`
}

type deleteKey struct {
	Field  string        `kettle:"name" inject:"STREAM_FIELDNAME_1"`          // field to compare with
	Column string        `kettle:"field" inject:"TABLE_NAME_FIELD"`           // column of the table
	Test   database.Test `kettle:"condition" default:"=" inject:"COMPARATOR"` // an SQL operator, = ~NULL, BETWEEN, IS NULL or IS NOT NULL
	Field2 string        `kettle:"name2" inject:"STREAM_FIELDNAME_2"`         // field with the upper end for BETWEEN
}

func init() { trans.Register[Delete]("Delete", "Delete") }

// Plan implements [trans.Step].
func (s *Delete) Plan(p *trans.Planner) (engine.Operator, error) {
	w := newKeyedWriter(p, s.Connection, s.Schema, s.Table, s.Commit, "DEL001")
	for _, key := range s.Keys {
		w.keys.addSetting(p, keySetting(key))
	}
	w.keys.require(p, s.Table != "")
	return w.operator(w.always(doDelete)), nil
}
