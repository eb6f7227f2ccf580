package script

import (
	"strings"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// stepData stands for both the step's meta and its data.
type stepData struct {
	declared *javalib.RowMeta    // the step's output
	metas    [3]*javalib.RowMeta // for Fields.In, Out and Info
	helpers  [3]map[string]javalib.Value
}

func (*stepData) JavaClass() string { return "StepDataInterface" }

func (d *stepData) helper(kind int, name string) javalib.Value {
	helper, known := d.helpers[kind][name]
	if !known {
		if helper = newFieldHelper(d.metas[kind], name); d.helpers[kind] == nil {
			d.helpers[kind] = map[string]javalib.Value{}
		}
		d.helpers[kind][strings.Clone(name)] = helper
	}
	return helper
}

func stepMetaMembers() []javalib.Member {
	return []javalib.Member{
		member("void getFields(RowMetaInterface, String, Object, Object, Object, Object?, Object?)", javalib.Void(func(a javalib.Args) {
			*rowMetaAt(a, 1) = *javalib.To[*stepData](a.Values[0]).declared
		})),
	}
}

func stepDataMembers() (members []javalib.Member) {
	for kind, name := range []string{"inputRowMeta", "outputRowMeta"} {
		at := func(a javalib.Args) **javalib.RowMeta { return &javalib.To[*stepData](a.Values[0]).metas[kind] }
		members = append(members,
			member("RowMetaInterface "+name, func(a javalib.Args) javalib.Value { return javalib.Ref(*at(a)) }),
			member("void "+name+"=(RowMetaInterface)", javalib.Void(func(a javalib.Args) { *at(a) = rowMetaAt(a, 1) })))
	}
	return members
}

type fieldHelper struct {
	meta  *javalib.ValueMeta
	index int
}

func (*fieldHelper) JavaClass() string { return "FieldHelper" }

func newFieldHelper(meta *javalib.RowMeta, name string) javalib.Value {
	n := meta.Index(name)
	if n < 0 {
		javalib.Throw("KettleStepException", "there is no field %q among %s", name, meta)
	}
	return javalib.Ref(&fieldHelper{meta.Fields[n], n})
}

func fieldHelperMembers() []javalib.Member {
	self := func(a javalib.Args) *fieldHelper { return javalib.To[*fieldHelper](a.Values[0]) }
	return append(
		javalib.Getters("(Object[])", func(a javalib.Args, _ row.Type) (*javalib.ValueMeta, javalib.Value) {
			return self(a).meta, a.Array(1).Get(self(a).index)
		}),
		member("new(RowMetaInterface, String)", func(a javalib.Args) javalib.Value { return newFieldHelper(rowMetaAt(a, 0), a.Text(1)) }),
		member("Object getObject(Object[])", func(a javalib.Args) javalib.Value { return a.Array(1).Get(self(a).index) }),
		member("void setValue(Object[], Object)", javalib.Void(func(a javalib.Args) { a.Array(1).Set(self(a).index, a.Values[2]) })),
		member("ValueMetaInterface getValueMeta()", func(a javalib.Args) javalib.Value { return javalib.Ref(self(a).meta) }),
		member("int indexOfValue()", func(a javalib.Args) javalib.Value { return javalib.Int(self(a).index) }),
	)
}
