// Package dbstep gives steps their database sessions, and turns what a database says into Kettle's errors and rows.
package dbstep

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Session is a step's connection: its own or, in a transactional transformation, the one that all steps share. It is
// opened when the run starts, and closed when that ends.
type Session struct {
	*database.Conn
	planner *trans.Planner
	all     *sessions
}

// sessions is what the steps of one run have in common.
type sessions struct {
	transactional map[string]*database.Conn
	written       []*database.Definition

	mutex sync.Mutex // some steps name their tables as they run
	named map[tableUse]bool
}

// tableUse is a step that names a table, in any schema and database.
type tableUse struct {
	transformation *trans.Transformation
	step, table    string
}

// Open gives the session of the named connection, for a step that only reads. It notes any error, and never gives nil.
func Open(p *trans.Planner, name string) *Session { return open(p, name, "") }

// Transactional reports whether the step's connections are part of one transaction.
func Transactional(p *trans.Planner) bool {
	_, owner := enclosing(p)
	return owner != nil
}

// enclosing gives the outermost step that p runs in, and the outermost in a transactional transformation, or nil.
// A mapping is a part of the transformation that calls it, and so of that one's transaction.
func enclosing(p *trans.Planner) (outermost, owner *trans.Planner) {
	for step := p; step != nil; step = step.Adopter() {
		if outermost = step; strings.EqualFold(step.Transformation().Root.Value("info", "unique_connections"), "Y") {
			owner = step
		}
	}
	return outermost, owner
}

func open(p *trans.Planner, name, otherDatabase string) *Session {
	outermost, owner := enclosing(p)
	s := &Session{planner: p, all: trans.Shared[sessions](outermost, "")}
	d, err := database.Find(&p.Call, p.Transformation().Document, name)
	if err == nil && otherDatabase != "" {
		d, err = d.WithDatabase(otherDatabase)
	}
	if err == nil && d.Clustered && p.Partition != "" {
		err = run.Unsupportedf("connection %q is a cluster of databases, which is not supported", name)
	}
	if err != nil {
		p.Fail(trans.Unavailable(err))
		s.Conn = database.StandIn(name, err).NewConn()
		return s
	}
	if owner != nil {
		s.Conn = trans.Shared[sessions](owner, "").share(owner, d)
	} else {
		s.Conn = d.NewConn()
		p.OnEnd(func(bool) error {
			s.Close()
			return nil
		})
	}
	p.OnStart(s.Connect)
	return s
}

// OpenToWrite is [Open] for a step that changes the database.
func OpenToWrite(p *trans.Planner, name string) *Session { return OpenToWriteIn(p, name, "") }

// OpenToWriteIn is [OpenToWrite] for another database of the connection's server, unless that is empty.
func OpenToWriteIn(p *trans.Planner, name, otherDatabase string) *Session {
	p.Writes()
	s := open(p, name, otherDatabase)
	s.all.written = append(s.all.written, s.Definition)
	return s
}

func (all *sessions) share(p *trans.Planner, d *database.Definition) *database.Conn {
	key := strings.ToLower(d.Name)
	if conn := all.transactional[key]; conn != nil && !conn.SameDatabase(d) {
		key += "\x00" + p.Name
	}
	if conn := all.transactional[key]; conn != nil {
		return conn
	}
	if all.transactional == nil {
		all.transactional = map[string]*database.Conn{}
	}
	conn := d.NewTransactionalConn()
	all.transactional[key] = conn
	p.OnEnd(func(failed bool) error {
		defer conn.Close()
		if !failed {
			return conn.End(context.Background(), true)
		}
		// Closing rolls back too, so the error of a lost session adds nothing.
		_ = conn.End(context.Background(), false)
		p.Log.Detailedf("Rolled back all the work on connection %q", d.Name)
		return nil
	})
	return conn
}

// Table is [database.Definition.Table], and notes that the step uses the table.
func (s *Session) Table(schema, name string) string {
	s.all.mutex.Lock()
	defer s.all.mutex.Unlock()
	if s.all.named == nil {
		s.all.named = map[tableUse]bool{}
	}
	s.all.named[s.use(name)] = true
	return s.Conn.Table(schema, name)
}

func (s *Session) use(table string) tableUse {
	return tableUse{s.planner.Transformation(), s.planner.Name, strings.Clone(strings.ToLower(s.Unquoted(table)))}
}

// SharesTable reports whether another step of the run may use a table too. It is known once all are planned.
func (s *Session) SharesTable(name string) bool {
	s.all.mutex.Lock()
	defer s.all.mutex.Unlock()
	own := s.use(name)
	for other := range s.all.named {
		if other.table == own.table && other != own {
			return true
		}
	}
	return false
}

// HasToItself reports whether neither another step nor another copy of this one may use a table.
func (s *Session) HasToItself(name string) bool { return s.planner.Copies == 1 && !s.SharesTable(name) }

// Reach reports whether planning may now ask the database: it may not in a check, or after an error. Before it says
// yes, it connects, and has the transformation's run-once scripts run, since those may make the tables.
func (s *Session) Reach() bool {
	p := s.planner
	if p.Checking() || p.Failed() {
		return false
	}
	if err := s.Connect(p.Context()); err != nil {
		p.Fail(trans.StartError(err))
	} else {
		p.SetUp()
	}
	return !p.Failed()
}

// Describe gives the fields of a query while planning, or false if they cannot be had: see [Session.Reach].
// The step should then call p.OutputUnknown.
func (s *Session) Describe(query *database.Statement) (row.Fields, bool) {
	if !s.Reach() {
		return nil, false
	}
	fields, err := query.Fields(s.planner.Context())
	s.planner.Fail(err)
	return fields, err == nil
}

// Stream is [database.Statement.Query] for an emit that sends rows on, and so may wait for steps that need this session
// or its locks. Where that can be, the rows are first read whole, within the memory budget.
func (s *Session) Stream(t *engine.Task, query *database.Statement, params row.Batch, how database.Reading, emit func(database.Result) error) error {
	how.BatchSize = t.BatchSize()
	if !s.InTheWay() {
		return query.Query(t.Context(), params, how, emit)
	}
	held := t.Memory().NewList()
	defer held.Close()
	var fields row.Fields
	failure := query.Query(t.Context(), params, how, func(r database.Result) error {
		if fields = r.Fields; r.Rows.Len == 0 {
			return nil
		}
		of := make([]int64, len(r.Of))
		for i, n := range r.Of {
			of[i] = int64(n)
		}
		return held.Append(r.Rows.With(row.Ints(row.Integer, of, nil)))
	})
	if failure != nil && !database.IsRefusal(failure) {
		return failure
	}
	if held.Len() == 0 && fields != nil {
		return errors.Join(emit(database.Result{Fields: fields, Rows: row.NullRows(fields, 0)}), failure)
	}
	for held.Len() > 0 {
		b, err := held.Pop()
		if err != nil {
			return err
		}
		of := make([]int32, b.Len)
		for i, n := range b.Columns[len(fields)].Ints() {
			of[i] = int32(n)
		}
		b.Columns = b.Columns[:len(fields)]
		if err := emit(database.Result{Fields: fields, Rows: b, Of: of}); err != nil {
			return err
		}
	}
	return failure
}

// InTheWay reports whether a query that is left open keeps other steps from working. It is known once all are planned.
func (s *Session) InTheWay() bool {
	return s.Transactional() || s.Dialect.ReadersBlockWriters && slices.ContainsFunc(s.all.written, s.SameDatabase)
}

// OnRefusal gives [database.Skip] if the step survives a bad row. Call it while planning.
func (s *Session) OnRefusal() database.OnRefusal {
	return database.OnRefusal(s.planner.SurvivesBadRows())
}

// AtRow names the row of b in an error that is a [*database.CallError] with one call for each row.
func AtRow(b row.Batch, err error) error {
	if failed, ok := errors.AsType[*database.CallError](err); ok {
		return engine.RowError(b, row.Fault{Row: failed.Index, Err: failed.Err})
	}
	return err
}

// Refused gives a fault for each call that was skipped.
func Refused(outcomes []database.Outcome) (bad row.Faults) {
	for i := range outcomes {
		if outcomes[i].Err != nil {
			bad.Add(i, "", outcomes[i].Err)
		}
	}
	return bad
}
