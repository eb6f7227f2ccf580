package database

import (
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// GetTableNames lists the tables, views and other objects of a database, leaving out those of the system.
type GetTableNames struct {
	Connection    string `kettle:"connection" inject:"CONNECTIONNAME"`                         // the connection
	Schema        string `kettle:"schemaname,vars" inject:"SCHEMANAME"`                        // the schema to list; empty for all
	SchemaInField bool   `kettle:"dynamicSchema" inject:"DYNAMICSCHEMA"`                       // list the schema that each row names
	SchemaField   string `kettle:"schenameNameField|schemaNameField" inject:"SCHEMANAMEFIELD"` // field with that schema
	Qualified     bool   `kettle:"addSchemaInOutput" inject:"ADDSCHEMAINOUTPUT"`               // put the schema before each name

	Catalogues bool `kettle:"includeCatalog" inject:"INCLUDECATALOG"`     // list catalogues
	Schemas    bool `kettle:"includeSchema" inject:"INCLUDESCHEMA"`       // list schemas
	Tables     bool `kettle:"includeTable" inject:"INCLUDETABLE"`         // list tables
	Views      bool `kettle:"includeView" inject:"INCLUDEVIEW"`           // list views
	Procedures bool `kettle:"includeProcedure" inject:"INCLUDEPROCEDURE"` // list procedures and functions
	Synonyms   bool `kettle:"includeSynonym" inject:"INCLUDESYNONYM"`     // list synonyms

	NameField   string `kettle:"tablenamefieldname,vars" inject:"TABLENAMEFIELDNAME"`           // new field for the name
	KindField   string `kettle:"objecttypefieldname,vars" inject:"OBJECTTYPEFIELDNAME"`         // new field for the kind of object
	SystemField string `kettle:"issystemobjectfieldname,vars" inject:"ISSYSTEMOBJECTFIELDNAME"` // new field that says N, for "of the system"
	CreateField string `kettle:"sqlcreationfieldname,vars" inject:"SQLCREATIONFIELDNAME"`       // new field for SQL that makes a table with the same columns
}

func init() { trans.Register[GetTableNames]("GetTableNames", "Get table names") }

// Plan implements [trans.Step].
func (s *GetTableNames) Plan(p *trans.Planner) (engine.Operator, error) {
	db := dbstep.Open(p, s.Connection)
	if s.NameField == "" {
		p.Failf("the field for the name is not named")
	}
	var out row.Fields
	schemaOf := func(row.Batch) string { return s.Schema }
	if s.SchemaInField {
		out, schemaOf = p.Input().BindAll().Fields(), p.FirstText(p.Input().Column(s.SchemaField))
	}
	for n := range out {
		out[n].Lazy = false
	}
	for _, name := range []string{s.NameField, s.KindField, s.SystemField, s.CreateField} {
		f := row.NewTextField(name, 500)
		if name == s.SystemField {
			f = row.NewField(name, row.Boolean)
		}
		if name != "" {
			out = out.With(f)
		}
	}
	p.Output(out)
	in := p.Input()
	return func(t *engine.Task) error {
		objects, err := db.Objects(t.Context())
		if err != nil {
			return err
		}
		writer := t.NewRowWriter(out)
		each := func(b row.Batch) error {
			for i := range b.Len {
				for _, object := range s.choose(objects, schemaOf(b.Slice(i, i+1))) {
					values, err := s.describe(t, db, object)
					if err == nil {
						err = writer.Write(append(b.AppendRow(nil, i), values...)...)
					}
					if err != nil {
						return err
					}
				}
			}
			return nil
		}
		if s.SchemaInField {
			return in.Each(each)
		}
		return each(database.Once())
	}, nil
}

// choose gives the wanted objects of a schema, in Kettle's order of kinds.
func (s *GetTableNames) choose(objects []database.Object, schema string) (chosen []database.Object) {
	wanted := []bool{s.Catalogues, s.Schemas, s.Tables, s.Views, s.Procedures, s.Synonyms}
	exact := slices.ContainsFunc(objects, func(o database.Object) bool { return o.Schema == schema })
	for n, kind := range []string{"CATALOG", "SCHEMA", "TABLE", "VIEW", "PROCEDURE", "SYNONYM"} {
		for _, o := range objects {
			inSchema := schema == "" || o.Schema == "" || o.Schema == schema || !exact && strings.EqualFold(o.Schema, schema)
			if wanted[n] && o.Kind == kind && inSchema {
				chosen = append(chosen, o)
			}
		}
	}
	return chosen
}

func (s *GetTableNames) describe(t *engine.Task, db *dbstep.Session, o database.Object) ([]row.Value, error) {
	name := o.Name
	if s.Qualified && o.Schema != "" && o.Kind != "SCHEMA" {
		name = db.Table(o.Schema, o.Name)
	}
	values := []row.Value{row.Text(name)}
	if s.KindField != "" {
		values = append(values, row.Text(o.Kind))
	}
	if s.SystemField != "" {
		values = append(values, row.Bool(false))
	}
	if s.CreateField == "" || o.Kind != "TABLE" {
		return values, nil
	}
	fields, err := db.TableFields(t.Context(), db.ExactName(o))
	return append(values, row.Text(db.CreateTableSQL(db.Quote(name), fields)+"\n;")), err
}
