package script

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gooseneck/gooseneck/internal/java"
	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// classHost is the part of Kettle that a Java class sees.
var classHost = sync.OnceValue(func() java.Host {
	const di, own = "org.pentaho.di.", "org.pentaho.di.trans.steps.userdefinedjavaclass."
	return java.Host{
		Base: "TransformClassBase", Prelude: "boolean first = true;",
		Imports: []string{
			di + "trans.steps.userdefinedjavaclass", own + "TransformClassBase",
			di + "trans.step", di + "core.row", di + "core", di + "core.exception",
		},
		Library: javalib.Standard().With(
			javalib.Definition{Name: di + "core.variables.VariableSpace", Members: variableSpaceMembers},
			javalib.Definition{Name: di + "core.logging.LogChannelInterface", Members: logMembers},
			javalib.Definition{Name: di + "trans.Trans " + di + "trans.TransMeta " + di + "job.Job", Supers: "VariableSpace", Members: frameMembers},
			javalib.Definition{Name: di + "core.database.DatabaseMeta", Members: connectionMembers},
			javalib.Definition{Name: di + "core.database.Database", Members: sessionMembers},
			javalib.Definition{Name: "java.sql.ResultSet", Members: resultSetMembers},
			javalib.Definition{Name: di + "core.RowMetaAndData", Members: describedRowMembers},
			javalib.Definition{Name: di + "core.RowSet", Members: rowSetMembers},
			javalib.Definition{Name: di + "trans.step.StepMetaInterface " + own + "UserDefinedJavaClassMeta", Members: stepMetaMembers},
			javalib.Definition{
				Name: di + "trans.step.StepDataInterface " + own + "UserDefinedJavaClassData", Supers: "StepMetaInterface",
				Members: stepDataMembers,
			},
			javalib.Definition{Name: own + "FieldHelper", Members: fieldHelperMembers},
			javalib.Definition{Name: own + "TransformClassBase.Fields", Members: javalib.Enum("Fields", "In Out Info")},
			javalib.Definition{
				Name: own + "TransformClassBase " + own + "UserDefinedJavaClass", Supers: "VariableSpace LogChannelInterface",
				Members: func() []javalib.Member { return slices.Concat(classRowMembers(), classStateMembers()) },
			},
		),
	}
})

func classOf(a javalib.Args) *classRun { return javalib.To[*classRun](a.Values[0]) }

func member(signature string, call func(a javalib.Args) javalib.Value) javalib.Member {
	return javalib.Member{Signature: signature, Call: call}
}

// stepMember declares a method of the step.
func stepMember(signature string, call func(c *classRun, a javalib.Args) javalib.Value) javalib.Member {
	return member(signature, func(a javalib.Args) javalib.Value { return call(classOf(a), a) })
}

func stepAction(signature string, do func(c *classRun, a javalib.Args)) javalib.Member {
	return member("void "+signature, javalib.Void(func(a javalib.Args) { do(classOf(a), a) }))
}

func rowMetaAt(a javalib.Args, n int) *javalib.RowMeta {
	return javalib.To[*javalib.RowMeta](a.Values[n])
}

func classRowMembers() []javalib.Member {
	return []javalib.Member{
		stepMember("Object[] getRow/getRowImpl()", func(c *classRun, _ javalib.Args) javalib.Value { return c.getRow(c.input) }),
		stepMember("Object[] getRowFrom(RowSet)", func(c *classRun, a javalib.Args) javalib.Value { return c.getRow(javalib.To[*rowSet](a.Values[1])) }),
		stepAction("putRow/putRowImpl(RowMetaInterface, Object[])", func(c *classRun, a javalib.Args) {
			if !a.Values[2].IsNull() {
				c.putRow(rowMetaAt(a, 1), a.Array(2), nil)
			}
		}),
		stepAction("putRowTo(RowMetaInterface, Object[], RowSet)", func(c *classRun, a javalib.Args) {
			c.putRow(rowMetaAt(a, 1), a.Array(2), javalib.To[*rowSet](a.Values[3]))
		}),
		stepAction("putError(RowMetaInterface, Object[], long, String, String, String)", func(c *classRun, a javalib.Args) {
			c.putError(rowMetaAt(a, 1), a.Array(2), a.Int(3), row.Fault{Err: errors.New(a.TextOr(4, "")), Field: a.TextOr(5, ""), Code: a.TextOr(6, "")})
		}),
		stepMember("Object[] createOutputRow(Object[], int)", func(c *classRun, a javalib.Args) javalib.Value {
			if c.settings.Clear || a.Values[1].IsNull() {
				return javalib.Resize(javalib.Value{}, a.Int(2))
			}
			copied := c.arrays.next(max(a.Array(1).Len(), a.Int(2)))
			copy(copied.Values, a.Array(1).Values)
			return javalib.Ref(copied)
		}),
		stepMember("RowMetaInterface getInputRowMeta()", func(c *classRun, _ javalib.Args) javalib.Value { return javalib.Ref(c.input.meta) }),
		stepMember("FieldHelper get(Fields, String)", func(c *classRun, a javalib.Args) javalib.Value {
			return c.data.helper(javalib.Ordinal(a.Values[1]), a.Text(2))
		}),
		stepMember("RowSet findInputRowSet(String)", func(c *classRun, a javalib.Args) javalib.Value {
			if slices.Contains(c.input.in.From, a.Text(1)) {
				if len(c.input.in.From) > 1 {
					javalib.Raise(run.Unsupportedf("to read %q apart from the other steps, list it as an info step", a.Text(1)))
				}
				return javalib.Ref(c.input)
			}
			return javalib.Ref(findRowSet(c.infos, a.Text(1)))
		}),
		stepMember("RowSet findOutputRowSet(String)", func(c *classRun, a javalib.Args) javalib.Value { return javalib.Ref(findRowSet(c.outputs, a.Text(1))) }),
		stepMember("RowSet findInfoRowSet(String)", func(c *classRun, a javalib.Args) javalib.Value {
			for _, info := range c.settings.Infos {
				if set := findRowSet(c.infos, info.Step); set != nil && info.Tag == a.Values[1].Text() {
					return javalib.Ref(set)
				}
			}
			return noRowSet("info", a.Values[1])
		}),
		stepMember("RowSet findTargetRowSet(String)", func(c *classRun, a javalib.Args) javalib.Value {
			for _, target := range c.settings.Targets {
				if set := findRowSet(c.outputs, target.Step); set != nil && target.Tag == a.Values[1].Text() {
					return javalib.Ref(set)
				}
			}
			return noRowSet("target", a.Values[1])
		}),
	}
}

func noRowSet(kind string, tag javalib.Value) javalib.Value {
	if !tag.IsNull() {
		javalib.Throw("KettleException", "no %s step with a hop has the tag %q", kind, tag.Text())
	}
	return javalib.Value{}
}

func classStateMembers() []javalib.Member {
	nothing := javalib.Constant(javalib.Value{})
	members := []javalib.Member{
		member("This parent", javalib.First), member("LogChannelInterface getLogChannel()", javalib.First),
		member("boolean init/initImpl(StepMetaInterface, StepDataInterface)", javalib.Constant(javalib.Bool(true))),
		member("void dispose/disposeImpl(StepMetaInterface, StepDataInterface)", nothing),
		member("void setOutputDone/setOutputDoneImpl()", nothing),
		member("boolean checkFeedback(long)", func(a javalib.Args) javalib.Value { return javalib.Bool(a.Long(1) > 0 && a.Long(1)%50_000 == 0) }),
		stepMember("StepDataInterface data/meta", func(c *classRun, _ javalib.Args) javalib.Value { return javalib.Ref(&c.data) }),
		stepMember("String getParameter(String)", func(c *classRun, a javalib.Args) javalib.Value {
			for _, parameter := range slices.Backward(c.settings.Parameters) {
				if parameter.Tag == a.Values[1].Text() {
					return expand(c.p.Vars, javalib.TextIf(parameter.Value, parameter.Value != ""))
				}
			}
			return javalib.Value{}
		}),
		stepMember("String getStepname()", func(c *classRun, _ javalib.Args) javalib.Value { return javalib.Text(c.p.Name) }),
		stepMember("String getPartitionID()", func(c *classRun, _ javalib.Args) javalib.Value {
			return javalib.TextIf(c.p.Partition, c.p.Partition != "")
		}),
		stepMember("int getCopy/getUniqueStepNrAcrossSlaves()", func(c *classRun, _ javalib.Args) javalib.Value { return javalib.Int(c.p.Copy) }),
		stepMember("int getUniqueStepCountAcrossSlaves()", func(c *classRun, _ javalib.Args) javalib.Value { return javalib.Int(c.p.Copies) }),
		stepMember("Trans getTrans/getTransMeta()", func(c *classRun, _ javalib.Args) javalib.Value { return c.frameObject(c.p.Caller) }),
		stepMember("long getLinesRead()", func(c *classRun, _ javalib.Args) javalib.Value { return javalib.Long(c.input.read) }),
		stepMember("long getLinesWritten()", func(c *classRun, _ javalib.Args) javalib.Value { return javalib.Long(c.written) }),
		stepMember("long getErrors()", func(c *classRun, _ javalib.Args) javalib.Value { return javalib.Long(c.errors) }),
		stepAction("setErrors(long)", func(c *classRun, a javalib.Args) { c.errors = a.Long(1) }),
		stepAction("stopAll()", func(c *classRun, _ javalib.Args) { c.stopped = true }),
		stepMember("boolean isStopped()", func(c *classRun, _ javalib.Args) javalib.Value {
			return javalib.Bool(c.stopped || c.env.Context.Err() != nil)
		}),
	}
	for name, counter := range map[string]func(*engine.Counters) *atomic.Int64{
		"Input": func(c *engine.Counters) *atomic.Int64 { return &c.Input }, "Output": func(c *engine.Counters) *atomic.Int64 { return &c.Output },
		"Updated": func(c *engine.Counters) *atomic.Int64 { return &c.Updated }, "Rejected": func(c *engine.Counters) *atomic.Int64 { return &c.Rejected },
	} {
		of := func(c *classRun) *atomic.Int64 { return counter(&c.p.Task().Counters) }
		members = append(members,
			stepMember("long getLines"+name+"()", func(c *classRun, _ javalib.Args) javalib.Value { return javalib.Long(of(c).Load()) }),
			stepMember("long incrementLines"+name+"()", func(c *classRun, _ javalib.Args) javalib.Value { return javalib.Long(of(c).Add(1)) }),
			stepAction("setLines"+name+"(long)", func(c *classRun, a javalib.Args) { of(c).Store(a.Long(1)) }))
	}
	return members
}

func logMembers() []javalib.Member {
	members := []javalib.Member{
		stepAction("logError(String, Throwable?)", func(c *classRun, a javalib.Args) {
			text := a.Values[1].String()
			if a.Has(2) {
				text += ": " + a.Values[2].String()
			}
			c.lastError = ", after logging: " + text
			c.p.Log.Errorf("%s", text)
		}),
	}
	for name, level := range map[string]runlog.Level{
		"Minimal": runlog.Minimal, "Basic": runlog.Basic, "Detailed": runlog.Detailed, "Debug": runlog.Debug, "Rowlevel": runlog.Rowlevel,
	} {
		members = append(members,
			stepAction("log"+name+"(String)", func(c *classRun, a javalib.Args) { c.p.Log.Printf(level, "%s", a.Values[1]) }),
			stepMember("boolean is"+strings.Replace(name, "level", "Level", 1)+"()", func(c *classRun, _ javalib.Args) javalib.Value {
				return javalib.Bool(c.p.Log.Enabled(level))
			}))
	}
	return members
}
