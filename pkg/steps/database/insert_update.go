package database

import (
	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// InsertUpdate inserts each row whose key is not in a table, and updates the others if they differ.
type InsertUpdate struct {
	Connection  string      `kettle:"connection" inject:"CONNECTIONNAME"`      // the connection
	Schema      string      `kettle:"lookup>schema,vars" inject:"SCHEMA_NAME"` // the table's schema
	Table       string      `kettle:"lookup>table,vars" inject:"TABLE_NAME"`   // the table
	Commit      int         `kettle:"commit,vars" inject:"COMMIT_SIZE"`        // inserts and updates in each commit; 0 commits each
	OnlyInserts bool        `kettle:"update_bypassed" inject:"DO_NOT"`         // update nothing
	Keys        []updateKey `kettle:"lookup>key"`
	Values      []struct {
		Column string `kettle:"name" inject:"UPDATE_LOOKUP"`             // column of the table
		Field  string `kettle:"rename" inject:"UPDATE_STREAM"`           // field that fills it; empty for that of the same name
		Update bool   `kettle:"update" default:"Y" inject:"UPDATE_FLAG"` // compare and update it, besides inserting it
	} `kettle:"lookup>value"`
}

type updateKey struct {
	Field  string        `kettle:"name" inject:"KEY_STREAM"`                     // field to compare with
	Column string        `kettle:"field" inject:"KEY_LOOKUP"`                    // column of the table
	Test   database.Test `kettle:"condition" default:"=" inject:"KEY_CONDITION"` // an SQL operator, = ~NULL, BETWEEN, IS NULL or IS NOT NULL
	Field2 string        `kettle:"name2" inject:"KEY_STREAM2"`                   // field with the upper end for BETWEEN
}

func init() { trans.Register[InsertUpdate]("InsertUpdate", "Insert / update") }

// Plan implements [trans.Step].
func (s *InsertUpdate) Plan(p *trans.Planner) (engine.Operator, error) {
	w := newKeyedWriter(p, s.Connection, s.Schema, s.Table, s.Commit, "ISU001")
	w.looksUp, w.insertsMissing = true, true
	for _, key := range s.Keys {
		w.keys.addSetting(p, keySetting(key))
	}
	w.keys.require(p, s.Table != "")
	for _, v := range s.Values {
		w.addValue(p, v.Column, v.Field, true, v.Update && !s.OnlyInserts)
	}
	if len(s.Values) == 0 {
		p.Failf("it has no columns to write")
	}
	w.planTarget(p)
	return w.operator(w.always(doUpdate)), nil
}
