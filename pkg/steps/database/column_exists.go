package database

import (
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// ColumnExists tells whether a table has the column that each row names.
type ColumnExists struct {
	Connection   string `kettle:"connection"`           // the connection
	Schema       string `kettle:"schemaname,vars"`      // the table's schema
	Table        string `kettle:"tablename,vars"`       // the table
	TableInField bool   `kettle:"istablenameInfield"`   // a field names each row's table
	TableField   string `kettle:"tablenamefield"`       // that field
	ColumnField  string `kettle:"columnnamefield"`      // field with the column's name
	Result       string `kettle:"resultfieldname,vars"` // new Boolean field
}

func init() { trans.Register[ColumnExists]("ColumnExists", "Column exists") }

// Plan implements [trans.Step].
func (s *ColumnExists) Plan(p *trans.Planner) (engine.Operator, error) {
	db, column := dbstep.Open(p, s.Connection), p.FirstText(p.Input().Column(s.ColumnField))
	table := func(row.Batch) string { return s.Table }
	if s.TableInField {
		table = p.FirstText(p.Input().Column(s.TableField))
	} else if s.Table == "" {
		p.Failf("no table is named")
	}
	p.ErrorCode("ColumnExists001")
	return askEachRow(p, row.Fields{p.AnswerField(s.Result)}, func(t *engine.Task, one row.Batch) ([]row.Value, error) {
		exists, err := db.ColumnExists(t.Context(), db.Table(s.Schema, table(one)), column(one))
		return []row.Value{row.Bool(exists)}, err
	}), nil
}
