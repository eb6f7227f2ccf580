package database

import (
	"errors"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// Connected is the setting of an entry that works on one database.
type Connected struct {
	Connection string `kettle:"connection"` // name of the connection
}

// Check implements [job.Checker].
func (c *Connected) Check(t *job.Turn) error {
	_, err := checkConnection(t, c.Connection)
	return err
}

// checkConnection refuses what is not supported. Other faults are warnings, and give no definition: shared.xml, or a
// variable that an earlier entry sets, may cure them.
func checkConnection(t *job.Turn, name string) (*database.Definition, error) {
	db, err := database.Find(&t.Call, t.Job.Document, name)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, err
	}
	t.Warn(err)
	return db, nil
}

// use gives work a session.
func (c *Connected) use(t *job.Turn, work func(*database.Conn) (bool, error)) (bool, error) {
	db, err := database.Find(&t.Call, t.Job.Document, c.Connection)
	if err != nil {
		return false, err
	}
	conn := db.NewConn()
	defer conn.Close()
	return work(conn)
}

// Table is the settings that name a table.
type Table struct {
	Schema string `kettle:"schemaname,vars"` // its schema, if not the usual one
	Name   string `kettle:"tablename,vars"`  // the table
}

func (t *Table) quoted(db *database.Definition) (string, error) {
	if t.Name == "" {
		return "", errors.New("no table is named")
	}
	return db.Table(t.Schema, t.Name), nil
}

// onTable is [Connected.use] for work on a table, which it gives quoted and names in an error.
func (c *Connected) onTable(t *job.Turn, table Table, work func(conn *database.Conn, table string) (bool, error)) (bool, error) {
	return c.use(t, func(conn *database.Conn) (bool, error) {
		name, err := table.quoted(conn.Definition)
		if err != nil {
			return false, err
		}
		ok, err := work(conn, name)
		if database.IsRefusal(err) {
			err = fmt.Errorf("table %s: %w", name, err)
		}
		return ok, err
	})
}
