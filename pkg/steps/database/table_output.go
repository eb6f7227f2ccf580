package database

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// TableOutput inserts rows into a table, by the database's bulk path wherever the result is the same.
type TableOutput struct {
	Connection   string `kettle:"connection" inject:"CONNECTIONNAME"`              // the connection
	Schema       string `kettle:"schema,vars" inject:"TARGET_SCHEMA"`              // the table's schema
	Table        string `kettle:"table,vars" inject:"TARGET_TABLE"`                // the table
	Commit       int    `kettle:"commit,vars" inject:"COMMIT_SIZE"`                // rows in each commit; 0 commits once, at the end
	Truncate     bool   `kettle:"truncate" inject:"TRUNCATE_TABLE"`                // empty the table first, even if no row comes
	IgnoreErrors bool   `kettle:"ignore_errors" inject:"IGNORE_INSERT_ERRORS"`     // pass on, with a warning, a row that is refused
	Batches      bool   `kettle:"use_batch" inject:"USE_BATCH_UPDATE"`             // pass rows on only once they are committed
	Specify      bool   `kettle:"specify_fields" inject:"SPECIFY_DATABASE_FIELDS"` // write the listed fields, not all
	Fields       []struct {
		Column string `kettle:"column_name" inject:"DATABASE_FIELD_NAME"`  // column of the table
		Field  string `kettle:"stream_name" inject:"DATABASE_STREAM_NAME"` // field that fills it
	} `kettle:"fields>field"`

	ByDate      bool   `kettle:"partitioning_enabled" inject:"PARTITION_OVER_TABLES"`     // add _yyyyMM or _yyyyMMdd to the table's name
	DateField   string `kettle:"partitioning_field,vars" inject:"PARTITIONING_FIELD"`     // field with that date
	Daily       bool   `kettle:"partitioning_daily"`                                      // a table for each day
	Monthly     bool   `kettle:"partitioning_monthly"`                                    // a table for each month
	Period      string `kettle:"partitioning_per" inject:"PARTITION_DATA_PER"`            // DAY or MONTH, in place of those two
	NameInField bool   `kettle:"tablename_in_field" inject:"TABLE_NAME_DEFINED_IN_FIELD"` // a field names each row's table
	NameField   string `kettle:"tablename_field,vars" inject:"TABLE_NAME_FIELD"`          // that field
	StoresName  bool   `kettle:"tablename_in_table"`                                      // write that field too
	ReturnsKeys bool   `kettle:"return_keys" inject:"RETURN_AUTO_GENERATED_KEY"`          // add the key that the database generates
	KeyField    string `kettle:"return_field,vars" inject:"AUTO_GENERATED_KEY_FIELD"`     // field for that key
}

func init() { trans.Register[TableOutput]("TableOutput", "Table output") }

// Plan implements [trans.Step].
func (s *TableOutput) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	db := dbstep.OpenToWrite(p, s.Connection)
	w := &tableWriter{
		db: db, in: in, table: db.Table(s.Schema, s.Table), commit: s.Commit,
		rejects: p.HasErrorHop() || p.SurvivesBadRows() && !s.IgnoreErrors, on: database.OnRefusal(p.SurvivesBadRows() || s.IgnoreErrors),
	}
	w.isFollowed = len(p.NextSteps()) > 0
	w.holdsRows = s.Batches && s.Commit > 0 && !db.Transactional()
	p.ErrorCode("TOP001")
	p.KeepsOrder()
	s.planColumns(p, w)
	tableOf := s.planTableNames(p)
	if s.Table == "" && !s.NameInField {
		p.Failf("no table is named")
	}
	if tableOf == nil {
		w.planTarget(p, s.Schema, s.Table)
	} else {
		w.planTarget(p, "", "")
	}
	if s.Truncate && tableOf == nil {
		w.planTruncate(p, s.Schema, s.Table)
	}
	keyed := s.ReturnsKeys && s.KeyField != ""
	if keyed {
		p.Output(in.Fields().With(p.Rules.NewField(s.KeyField, row.Integer)))
	}
	if tableOf == nil && !keyed {
		return w.load, nil
	}
	return func(t *engine.Task) error { return w.insertEach(t, s.Schema, tableOf, keyed) }, nil
}

func (s *TableOutput) planColumns(p *trans.Planner, w *tableWriter) {
	if s.Specify {
		for _, f := range s.Fields {
			w.written.add(f.Column, w.in.Column(f.Field))
		}
		if len(s.Fields) == 0 {
			p.Failf("it is to write the listed fields, and lists none")
		}
		return
	}
	for _, f := range w.in.Fields() {
		if !s.NameInField || s.StoresName || !f.Is(s.NameField) {
			w.written.add(f.Name, w.in.Column(f.Name))
		}
	}
}

// planTableNames gives the kernel that names each row's table, or nil if there is just one.
func (s *TableOutput) planTableNames(p *trans.Planner) trans.Kernel {
	if s.NameInField {
		return p.As(p.Input().Column(s.NameField), row.String)
	}
	if !s.ByDate {
		return nil
	}
	daily := s.Daily && s.Period == "" || strings.EqualFold(s.Period, "DAY")
	if !daily && !s.Monthly && !strings.EqualFold(s.Period, "MONTH") {
		p.Failf("it partitions by date, and neither by day nor by month")
	}
	date := p.Input().Column(s.DateField)
	if !date.Type.IsTime() {
		p.Failf("field %q, by which it partitions, is not a Date", s.DateField)
	}
	date.Type, date.Format = row.Date, row.Format{Mask: "yyyyMM"}
	if daily {
		date.Mask += "dd"
	}
	format := p.Formatter(date.Field)
	return func(b row.Batch, bad *row.Faults) *row.Vector {
		if i := slices.Index(date.In(b).Nulls(), true); i >= 0 {
			bad.Add(i, date.Name, errors.New("the date that chooses the table is null"))
		}
		return row.MapText(format.Format(date.In(b)), func(dst []byte, suffix string) []byte {
			return fmt.Appendf(dst, "%s_%s", s.Table, suffix)
		})
	}
}
