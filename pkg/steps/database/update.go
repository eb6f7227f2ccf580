package database

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Update updates the rows of a table that each row's key matches.
type Update struct {
	Connection string      `kettle:"connection" inject:"CONNECTIONNAME"`           // the connection
	Schema     string      `kettle:"lookup>schema,vars" inject:"SCHEMA_NAME"`      // the table's schema
	Table      string      `kettle:"lookup>table,vars" inject:"TABLE_NAME"`        // the table
	Commit     int         `kettle:"commit,vars" inject:"COMMIT_SIZE"`             // updates in each commit; 0 commits each
	SkipLookup bool        `kettle:"skip_lookup" inject:"SKIP_LOOKUP"`             // update without looking whether the row is there, or differs
	IgnoreMiss bool        `kettle:"error_ignored" inject:"IGNORE_LOOKUP_FAILURE"` // pass on a row whose key is not there
	FoundField string      `kettle:"ignore_flag_field" inject:"FLAG_FIELD"`        // new Boolean field that says whether it was there
	Keys       []updateKey `kettle:"lookup>key"`
	Values     []struct {
		Column string `kettle:"name" inject:"UPDATE_LOOKUP"`   // column of the table
		Field  string `kettle:"rename" inject:"UPDATE_STREAM"` // field that fills it; empty for that of the same name
	} `kettle:"lookup>value"`

	_ bool `kettle:"use_batch,inert" inject:"BATCH_UPDATE"`
}

func init() { trans.Register[Update]("Update", "Update") }

// Plan implements [trans.Step].
func (s *Update) Plan(p *trans.Planner) (engine.Operator, error) {
	w := newKeyedWriter(p, s.Connection, s.Schema, s.Table, s.Commit, "UPD001")
	w.looksUp, w.passesMissing, w.flagsFound = !s.SkipLookup, s.IgnoreMiss, s.FoundField != ""
	for _, key := range s.Keys {
		w.keys.addSetting(p, keySetting(key))
	}
	w.keys.require(p, s.Table != "")
	for _, v := range s.Values {
		w.addValue(p, v.Column, v.Field, false, true)
	}
	if len(s.Values) == 0 {
		p.Failf("it has no columns to update")
	}
	if w.flagsFound {
		p.Output(w.in.Fields().With(row.NewField(s.FoundField, row.Boolean)))
	}
	w.planTarget(p)
	return w.operator(w.always(doUpdate)), nil
}
