package script

import (
	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// resultSet is the rows of a query that the class has yet to read.
type resultSet struct {
	session *session
	held    *spill.List // nil once closed
	batch   row.Batch
	read    int // rows of the batch
}

func (*resultSet) JavaClass() string { return "ResultSet" }

// next gives a row, or null after the last.
func (r *resultSet) next() javalib.Value {
	if r.held == nil {
		javalib.Throw("KettleDatabaseException", "the query has been closed")
	}
	if r.read == r.batch.Len {
		if r.held.Len() == 0 {
			return javalib.Value{}
		}
		batch, err := r.held.Pop()
		javalib.Raise(err)
		r.batch, r.read = batch, 0
	}
	cells := javalib.Resize(javalib.Value{}, len(r.batch.Columns))
	for n, v := range r.batch.Columns {
		javalib.To[*javalib.Array](cells).Values[n] = javalib.FromVector(v, r.read)
	}
	r.read++
	return cells
}

func (r *resultSet) close() {
	if r.held != nil {
		r.held.Close()
		r.held = nil
		delete(r.session.open, r)
	}
}

func resultSetMembers() []javalib.Member {
	return []javalib.Member{
		member("void close()", javalib.Void(func(a javalib.Args) { javalib.To[*resultSet](a.Values[0]).close() })),
	}
}

// describedRow is Kettle's RowMetaAndData.
type describedRow struct {
	meta  *javalib.RowMeta
	cells javalib.Value // null if the query gave no row
}

func (*describedRow) JavaClass() string { return "RowMetaAndData" }

func describedRowMembers() []javalib.Member {
	self := func(a javalib.Args) *describedRow { return javalib.To[*describedRow](a.Values[0]) }
	// cell finds a field by its position or name, and gives the last argument for a null.
	cell := func(a javalib.Args, to row.Type) (*javalib.ValueMeta, javalib.Value) {
		r, n := self(a), a.Int(1)
		if a.Values[1].Kind() == javalib.KindString {
			n = r.meta.Index(a.Text(1))
		}
		if n < 0 || n >= len(r.meta.Fields) {
			javalib.Throw("KettleValueException", "there is no field %s among %s", a.Values[1], r.meta)
		}
		if value := javalib.To[*javalib.Array](r.cells).Get(n); !value.IsNull() || !a.Has(2) {
			return r.meta.Fields[n], value
		}
		return &javalib.ValueMeta{Field: row.NewField("", to)}, a.Values[2]
	}
	members := []javalib.Member{
		member("Object[] getData()", func(a javalib.Args) javalib.Value { return self(a).cells }),
		member("RowMetaInterface getRowMeta()", func(a javalib.Args) javalib.Value { return javalib.Ref(self(a).meta) }),
		member("int size()", func(a javalib.Args) javalib.Value { return javalib.Int(len(self(a).meta.Fields)) }),
	}
	for signature, to := range map[string]row.Type{
		"String getString(int|String, String)": row.String, "Long getInteger(int|String)": row.Integer,
		"long getInteger(int|String, long)": row.Integer, "double getNumber(int|String, double)": row.Number,
		"Date getDate(int|String, Date)": row.Date, "boolean getBoolean(int|String, boolean)": row.Boolean,
		"BigDecimal getBigNumber(int|String, BigDecimal)": row.BigNumber,
	} {
		members = append(members, member(signature, func(a javalib.Args) javalib.Value {
			meta, value := cell(a, to)
			return meta.Convert(value, to)
		}))
	}
	return members
}
