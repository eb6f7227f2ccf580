package database

import (
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// TableExists tells whether the table or view that each row names is there.
type TableExists struct {
	Connection string `kettle:"connection"`           // the connection
	Schema     string `kettle:"schemaname,vars"`      // the tables' schema
	TableField string `kettle:"tablenamefield"`       // field with the table's name
	Result     string `kettle:"resultfieldname,vars"` // new Boolean field
}

func init() { trans.Register[TableExists]("TableExists", "Table exists") }

// Plan implements [trans.Step].
func (s *TableExists) Plan(p *trans.Planner) (engine.Operator, error) {
	db, table := dbstep.Open(p, s.Connection), p.FirstText(p.Input().Column(s.TableField))
	p.ErrorCode("TableExistsO01")
	return askEachRow(p, row.Fields{p.AnswerField(s.Result)}, func(t *engine.Task, one row.Batch) ([]row.Value, error) {
		exists, err := db.TableExists(t.Context(), db.Table(s.Schema, table(one)))
		return []row.Value{row.Bool(exists)}, err
	}), nil
}
