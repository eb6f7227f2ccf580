package database

import (
	"errors"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Synchronize inserts, updates or deletes in a table as a field of each row says, such as the flag of Merge rows.
type Synchronize struct {
	Connection  string           `kettle:"connection" inject:"CONNECTION_NAME"`                  // the connection
	Schema      string           `kettle:"lookup>schema,vars" inject:"SHEMA_NAME"`               // the table's schema
	Table       string           `kettle:"lookup>table,vars" inject:"TABLE_NAME"`                // the table
	Commit      int              `kettle:"commit,vars" inject:"COMMIT_SIZE"`                     // commit once more statements than this of one kind have run; 0 commits each
	NameInField bool             `kettle:"tablename_in_field" inject:"TABLE_NAME_IN_FIELD"`      // a field names each row's table
	NameField   string           `kettle:"tablename_field" inject:"TABLE_NAME_FIELD"`            // that field
	FlagField   string           `kettle:"operation_order_field" inject:"OPERATION_ORDER_FIELD"` // field that says what to do
	Insert      string           `kettle:"order_insert,vars" inject:"ORDER_INSERT"`              // its value for an insert
	Update      string           `kettle:"order_update,vars" inject:"ORDER_UPDATE"`              // its value for an update
	Delete      string           `kettle:"order_delete,vars" inject:"ORDER_DELETE"`              // its value for a delete
	LooksUp     bool             `kettle:"perform_lookup" inject:"PERFORM_LOOKUP"`               // a missing key is an error, and an equal row is not updated
	Keys        []synchronizeKey `kettle:"lookup>key"`
	Values      []struct {
		Column string `kettle:"name" inject:"UPDATE_TABLE_FIELD"`   // column of the table
		Field  string `kettle:"rename" inject:"STREAM_FIELD"`       // field that fills it; empty for that of the same name
		Update bool   `kettle:"update" default:"Y" inject:"UPDATE"` // compare and update it, besides inserting it
	} `kettle:"lookup>value"`

	_ bool `kettle:"use_batch,inert" inject:"USE_BATCH_UPDATE"`
}

type synchronizeKey struct {
	Field  string        `kettle:"name" inject:"STREAM_FIELD1"`               // field to compare with
	Column string        `kettle:"field" inject:"TABLE_FIELD"`                // column of the table
	Test   database.Test `kettle:"condition" default:"=" inject:"COMPARATOR"` // an SQL operator, = ~NULL, BETWEEN, IS NULL or IS NOT NULL
	Field2 string        `kettle:"name2" inject:"STREAM_FIELD2"`              // field with the upper end for BETWEEN
}

func init() { trans.Register[Synchronize]("SynchronizeAfterMerge", "Synchronize after merge") }

// Plan implements [trans.Step].
func (s *Synchronize) Plan(p *trans.Planner) (engine.Operator, error) {
	if s.NameInField {
		s.Table = ""
	}
	w := newKeyedWriter(p, s.Connection, s.Schema, s.Table, s.Commit, "SUYNC001")
	w.looksUp, w.comparesAsField, w.commitsEachAction = s.LooksUp, true, true
	for _, key := range s.Keys {
		w.keys.addSetting(p, keySetting(key))
	}
	w.keys.require(p, s.Table != "" || s.NameInField)
	for _, v := range s.Values {
		w.addValue(p, v.Column, v.Field, true, v.Update)
	}
	flagOf, tableOf := p.As(w.in.Column(s.FlagField), row.String), trans.Repeating(row.String, row.Text(s.Table))
	if s.NameInField {
		tableOf = p.As(w.in.Column(s.NameField), row.String)
	}
	w.planTarget(p)
	return w.operator(func(b row.Batch) ([]action, *row.Vector, error) {
		var bad row.Faults // a value that has no text is null, and is found below
		flags, tables, asked := flagOf(b, &bad), tableOf(b, &bad), make([]action, b.Len)
		for i := range asked {
			fault := row.Fault{Row: i, Field: s.FlagField}
			switch asked[i] = s.action(flags.Text(i)); {
			case flags.IsNull(i):
				fault.Err = errors.New("it is null, and has to say what to do")
			case tables.Text(i) == "":
				fault.Field, fault.Err = s.NameField, errors.New("the name of its table is empty")
			case asked[i] == doInsert && len(w.inserted.columns) == 0, asked[i] == doUpdate && len(w.updated.columns) == 0 && !s.LooksUp:
				fault.Err = errors.New("it asks for columns to be written, and the step lists none for that")
			default:
				continue
			}
			return asked[:i], tables, engine.RowError(b, fault)
		}
		return asked, tables, nil
	}), nil
}

func (s *Synchronize) action(flag string) action {
	switch flag {
	case "":
		return doNothing
	case s.Insert:
		return doInsert
	case s.Update:
		return doUpdate
	case s.Delete:
		return doDelete
	}
	return doNothing
}
