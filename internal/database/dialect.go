package database

import (
	"context"
	"strings"
)

// Dialect is all that differs between databases.
type Dialect struct {
	Name   string
	Family Family
	// CanNarrow says that [Statement.Narrow] may work. Most databases do not keep the order of a subquery, or may
	// choose another plan for it.
	CanNarrow bool
	// AutoIncrement says that a column can number its own rows, from 1, without a sequence.
	AutoIncrement bool
	// ReadersBlockWriters says that nothing can be committed while another session is reading.
	ReadersBlockWriters bool
	// FromNothing ends a SELECT that reads no table.
	FromNothing string

	optionMarks string // what starts the options in a URL
	readURL     func(d *Definition, e *element, rest string) error
	configure   func(d *Definition) (dialer, error)

	syntax
	quotes   string // the opening and the closing one
	reserved func() map[string]bool
	fold     func(string) string // what the server does to a name that is not quoted; nil for nothing

	truncate  string                          // the statement, with %s for the table
	nextValue func(name string) string        // the query for a sequence's next value; nil without sequences
	returning func(insert, key string) string // makes an insert give its generated key; nil where the driver does
	// Where TRUNCATE commits by itself, a load deletes the old rows if emptiesByDelete is set, and else uses empty.
	emptiesByDelete bool
	empty           emptying
	// errorsAbort says that a failed statement spoils its transaction, unless that goes back to a savepoint.
	errorsAbort, noSavepoints bool
	// bulk gives the fast way into a table, or nil if that could change the result.
	bulk func(ctx context.Context, l *Loader) (*bulkPath, error)
	// call spells the call of a procedure, or gives nil if it cannot. It is nil where there are no procedures.
	call func(d *Definition, s *Signature) []callPart
	// insertVerbs start an insert that treats duplicates in another way than by refusing them.
	insertVerbs [IgnoreDuplicates + 1]string
	// objects is a query for the kind, schema and name of all that the database holds: see [Conn.Objects].
	objects string
	// lock keeps other sessions from writing to the table %s. With unlock it has nothing to do with transactions, and
	// without, it lasts as long as one. It is empty where no statement locks a table.
	lock, unlock string
	// tryLock is nil where a session cannot lock a mere name: see [Dialect.TryLockSQL].
	tryLock func(schema, id string) string
	// sets finds and changes many rows by key in one statement. It is nil where each row takes its own.
	sets *setSyntax
	// schema is empty where the layout of a table can be neither read nor made.
	schema     schemaSyntax
	fieldTypes fieldTypes
	literals
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
