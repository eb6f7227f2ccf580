package script

import (
	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/javalib"
)

// session is Kettle's Database. As there, it is apart from the transaction of a transactional transformation.
type session struct {
	*connection
	conn   *database.Conn // nil unless connected
	manual bool           // the class commits
	latest *javalib.RowMeta
	open   map[*resultSet]bool
}

func (*session) JavaClass() string { return "Database" }

func throwDatabaseError(a javalib.Args, err error) {
	if a.CheckStop(); err != nil {
		javalib.Throw("KettleDatabaseException", "%v", err)
	}
}

func (s *session) connect(a javalib.Args) {
	if s.conn == nil {
		conn := s.define(a).NewConn()
		throwDatabaseError(a, conn.Connect(a.Context))
		s.conn, s.manual, s.open, s.step.sessions[s] = conn, false, map[*resultSet]bool{}, true
	}
}

// use gives the connection, ready for a statement.
func (s *session) use(a javalib.Args) *database.Conn {
	if s.conn == nil {
		javalib.Throw("KettleDatabaseException", "connection %q is not open: call connect first", s.connection)
	}
	if s.manual {
		throwDatabaseError(a, s.conn.Begin(a.Context))
	}
	return s.conn
}

// close rolls back what is not committed.
func (s *session) close() {
	for rows := range s.open {
		rows.close()
	}
	s.conn.Close()
	s.conn = nil
	delete(s.step.sessions, s)
}

func (s *session) disconnect(a javalib.Args) {
	if s.conn != nil {
		defer s.close()
		throwDatabaseError(a, s.conn.Commit(a.Context))
	}
}

func (s *session) setManual(a javalib.Args, manual bool) {
	if conn := s.use(a); !manual {
		throwDatabaseError(a, conn.Commit(a.Context))
	}
	s.manual = manual
}

// query reads all rows at once, within the memory budget, so that the session is free while the class goes over them.
func (s *session) query(a javalib.Args, limit int) *resultSet {
	conn, task := s.use(a), s.step.p.Task()
	rows := &resultSet{session: s, held: task.Memory().NewList()}
	s.open[rows] = true
	how := database.Reading{Limit: int64(max(limit, 0)), BatchSize: task.BatchSize()}
	err := conn.Prepare(a.Text(1), nil).Query(a.Context, database.Once(), how, func(r database.Result) error {
		if s.latest = javalib.NewRowMeta(r.Fields, s.step.p.Rules); r.Rows.Len == 0 {
			return nil
		}
		return rows.held.Append(r.Rows)
	})
	if err != nil {
		rows.close()
	}
	throwDatabaseError(a, err)
	return rows
}

func (s *session) describe(a javalib.Args, query string) javalib.Value {
	fields, err := s.use(a).Prepare(query, nil).Fields(a.Context)
	throwDatabaseError(a, err)
	return javalib.Ref(javalib.NewRowMeta(fields, s.step.p.Rules))
}

func sessionMembers() []javalib.Member {
	method := func(signature string, call func(s *session, a javalib.Args) javalib.Value) javalib.Member {
		return member(signature, func(a javalib.Args) javalib.Value { return call(javalib.To[*session](a.Values[0]), a) })
	}
	action := func(signature string, do func(s *session, a javalib.Args)) javalib.Member {
		return member(signature, javalib.Void(func(a javalib.Args) { do(javalib.To[*session](a.Values[0]), a) }))
	}
	construct := func(a javalib.Args) javalib.Value {
		return javalib.Ref(&session{connection: javalib.To[*connection](a.Values[len(a.Values)-1])})
	}
	return []javalib.Member{
		member("new(DatabaseMeta)", construct), member("new(Object, DatabaseMeta)", construct),
		// The connection has the step's variables already.
		member("void shareVariablesWith(TransformClassBase|Trans)", javalib.Constant(javalib.Value{})),
		method("DatabaseMeta getDatabaseMeta()", func(s *session, _ javalib.Args) javalib.Value { return javalib.Ref(s.connection) }),
		action("writes void connect()", (*session).connect),
		action("void disconnect/close()", (*session).disconnect),
		action("void setAutoCommit(boolean)", func(s *session, a javalib.Args) { s.setManual(a, !a.Bool(1)) }),
		action("void setCommit(int)", func(s *session, a javalib.Args) { s.setManual(a, a.Int(1) > 0) }),
		action("void commit(boolean?)", func(s *session, a javalib.Args) { throwDatabaseError(a, s.use(a).Commit(a.Context)) }),
		action("void rollback(boolean?)", func(s *session, a javalib.Args) { s.use(a).Rollback(a.Context) }),
		action("void execStatement(String)", func(s *session, a javalib.Args) {
			_, err := s.use(a).Run(a.Context, a.Text(1))
			throwDatabaseError(a, err)
		}),
		action("void execStatements(String)", func(s *session, a javalib.Args) {
			_, err := s.use(a).PrepareScript(a.Text(1), false, nil).Run(a.Context, database.Once())
			throwDatabaseError(a, err)
		}),
		method("boolean checkTableExists(String)", func(s *session, a javalib.Args) javalib.Value {
			exists, err := s.use(a).TableExists(a.Context, a.Text(1))
			throwDatabaseError(a, err)
			return javalib.Bool(exists)
		}),
		method("RowMetaInterface getQueryFields(String, boolean)", func(s *session, a javalib.Args) javalib.Value {
			return s.describe(a, a.Text(1))
		}),
		method("RowMetaInterface getTableFields(String)", func(s *session, a javalib.Args) javalib.Value {
			return s.describe(a, "SELECT * FROM "+a.Text(1))
		}),
		method("RowMetaInterface getReturnRowMeta()", func(s *session, _ javalib.Args) javalib.Value { return javalib.Ref(s.latest) }),
		method("ResultSet openQuery(String)", func(s *session, a javalib.Args) javalib.Value { return javalib.Ref(s.query(a, 0)) }),
		method("Object[] getRow(ResultSet)", func(_ *session, a javalib.Args) javalib.Value {
			return javalib.To[*resultSet](a.Values[1]).next()
		}),
		action("void closeQuery(ResultSet)", func(_ *session, a javalib.Args) {
			if !a.Values[1].IsNull() {
				javalib.To[*resultSet](a.Values[1]).close()
			}
		}),
		method("List getRows(String, int)", func(s *session, a javalib.Args) javalib.Value {
			rows := s.query(a, a.Int(2))
			defer rows.close()
			var all []javalib.Value
			for cells := rows.next(); !cells.IsNull(); cells = rows.next() {
				all = append(all, cells)
			}
			return javalib.NewList(all)
		}),
		method("RowMetaAndData getOneRow(String)", func(s *session, a javalib.Args) javalib.Value {
			rows := s.query(a, 1)
			defer rows.close()
			return javalib.Ref(&describedRow{s.latest, rows.next()})
		}),
	}
}
