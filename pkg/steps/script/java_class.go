package script

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/java"
	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// JavaClass runs the processRow method of a Java class until that returns false.
type JavaClass struct {
	Classes []struct {
		Type   string `kettle:"class_type" oneof:"TRANSFORM_CLASS,NORMAL_CLASS" default:"TRANSFORM_CLASS"` // the main class, or another
		Name   string `kettle:"class_name" inject:"CLASS_NAME" default:"Processor"`                        // its name
		Source string `kettle:"class_source" inject:"CLASS_SOURCE"`                                        // its imports and members
	} `kettle:"definitions>definition"`
	Fields []struct {
		Name      string   `kettle:"field_name" inject:"FIELD_NAME"`                        // new field
		Type      row.Type `kettle:"field_type" inject:"FIELD_TYPE"`                        // its type
		Length    int      `kettle:"field_length" inject:"FIELD_LENGTH" default:"-1"`       // its length
		Precision int      `kettle:"field_precision" inject:"FIELD_PRECISION" default:"-1"` // its precision
	} `kettle:"fields>field"`
	Clear bool `kettle:"clear_result_fields" inject:"CLEAR_RESULT_FIELDS" default:"Y"` // drop the input's fields
	Infos []struct {
		Tag  string `kettle:"step_tag" inject:"INFO_TAG"`        // what findInfoRowSet takes
		Step string `kettle:"step_name" inject:"INFO_STEP_NAME"` // step to read from
		Note string `kettle:"step_description,inert" inject:"INFO_DESCRIPTION"`
	} `kettle:"info_steps>info_step"`
	Targets []struct {
		Tag  string `kettle:"step_tag" inject:"TARGET_TAG"`        // what findTargetRowSet takes
		Step string `kettle:"step_name" inject:"TARGET_STEP_NAME"` // step to send to
		Note string `kettle:"step_description,inert" inject:"TARGET_DESCRIPTION"`
	} `kettle:"target_steps>target_step"`
	Parameters []struct {
		Tag   string `kettle:"parameter_tag" inject:"TAG"`     // what getParameter takes
		Value string `kettle:"parameter_value" inject:"VALUE"` // its value; variables are replaced when it is read
		Note  string `kettle:"parameter_description,inert" inject:"DESCRIPTION"`
	} `kettle:"usage_parameters>usage_parameter"`
}

func init() { trans.Register[JavaClass]("UserDefinedJavaClass", "User defined Java class") }

// ComputesInBinaryFloat implements [trans.BinaryFloatStep].
func (*JavaClass) ComputesInBinaryFloat() {}

// Plan implements [trans.Step].
func (s *JavaClass) Plan(p *trans.Planner) (engine.Operator, error) {
	c := &classRun{settings: s, p: p, env: &javalib.Env{Run: &p.Call}, sessions: map[*session]bool{}}
	c.env.Host, c.connections = c, map[string]*connection{}
	p.MakesRows()
	c.planRows()
	program, err := s.compile()
	if err != nil {
		return nil, trans.StartError(run.Definite(err))
	}
	c.env.Transient = !slices.ContainsFunc(program.Keeps, mayHoldRows)
	if program.Writes {
		p.Writes()
	}
	p.OnStart(func(ctx context.Context) error { return c.start(ctx, program) })
	p.OnEnd(c.end)
	return func(t *engine.Task) error { return c.run(t, program) }, nil
}

func (s *JavaClass) compile() (*java.Program, error) {
	var main *java.Source
	var others []java.Source
	for _, class := range s.Classes {
		if source := (java.Source{Name: class.Name, Text: class.Source}); class.Type == "NORMAL_CLASS" {
			others = append(others, source)
		} else {
			main = &source
		}
	}
	if main == nil {
		return nil, errors.New("no class is marked as the transform class")
	}
	program, err := java.Compile(classHost(), *main, others...)
	switch {
	case err != nil:
		return nil, err
	case stepEntry(program, "boolean", "processRow") == nil:
		return nil, fmt.Errorf("class %s has no method boolean processRow(StepMetaInterface, StepDataInterface)", main.Name)
	}
	for _, name := range []string{"getFields", "getInfoSteps", "initBeforeStart", "cleanup", "stopRunning"} {
		if program.Declares(name) {
			return nil, run.Unsupportedf("class %s has its own %s, which is not supported", main.Name, name)
		}
	}
	return program, nil
}

func (s *JavaClass) mentions(name string) bool {
	for _, class := range s.Classes {
		if strings.Contains(class.Source, name) {
			return true
		}
	}
	return false
}

func stepEntry(program *java.Program, result, name string) *java.Entry {
	return program.Entry(result, name, "StepMetaInterface", "StepDataInterface")
}

// classRun is one copy of the step, and the object that its class extends.
type classRun struct {
	settings *JavaClass
	p        *trans.Planner
	env      *javalib.Env
	machine  *java.Machine
	task     *engine.Task // nil until rows may move

	input     *rowSet
	infos     []*rowSet
	outputs   []*rowSet // the ordinary hops as one, or else each by itself
	turn      int       // the output that gets the next row
	fields    row.Fields
	data      stepData
	arrays    rowArrays
	cells     []row.Cell
	written   int64
	errors    int64
	lastError string
	stopped   bool
	sessions  map[*session]bool // that are connected
	// connections are those that findDatabase has given, by their names in lower case.
	connections map[string]*connection
}

func (*classRun) JavaClass() string { return "TransformClassBase" }

func (c *classRun) planRows() {
	p, s := c.p, c.settings
	var infoFields row.Fields
	for _, info := range s.Infos {
		// A class that never asks for an info step's rows gets them from getRow, as in Kettle.
		if s.mentions("getRowFrom") && slices.Contains(p.PreviousSteps(), info.Step) && findRowSet(c.infos, info.Step) == nil {
			c.infos = append(c.infos, newReader(p, info.Step, p.InputFrom(info.Step)))
		}
	}
	if len(c.infos) > 0 {
		infoFields = c.infos[0].in.Fields()
	}
	c.input = newReader(p, "", p.Input())
	if !s.Clear {
		c.fields = slices.Clone(p.Input().Fields())
		for n := range c.fields {
			c.fields[n].Lazy = false
		}
	}
	for _, f := range s.Fields {
		field := p.Rules.NewField(f.Name, f.Type)
		field.Length, field.Precision, field.Cuts = f.Length, f.Precision, f.Length > 0
		c.fields = c.fields.With(field)
	}
	p.Output(c.fields)
	c.data.declared = javalib.NewRowMeta(c.fields, p.Rules)
	c.data.metas = [...]*javalib.RowMeta{c.input.meta, c.data.declared, javalib.NewRowMeta(infoFields, p.Rules)}
	for _, name := range p.NextSteps() {
		if s.mentions("putRowTo") && name != p.ErrorStep() {
			c.outputs = append(c.outputs, &rowSet{step: name, outlet: p.Target(name)})
		}
	}
	if c.outputs == nil {
		c.outputs = []*rowSet{{outlet: &p.Task().Main}}
	}
}

func (c *classRun) end(failed bool) error {
	for s := range c.sessions {
		s.close()
	}
	return c.env.Close(failed)
}

func (c *classRun) call(entry *java.Entry) (bool, error) {
	c.arrays.reuse(c.env.Transient)
	result, err := c.machine.Call(entry, javalib.Ref(&c.data), javalib.Ref(&c.data))
	return result.Bool(), err
}

func (c *classRun) start(ctx context.Context, program *java.Program) (err error) {
	c.env.Context = ctx
	if c.machine, err = program.Start(c.env, javalib.Ref(c)); err != nil {
		return err
	}
	if entry := stepEntry(program, "boolean", "init"); entry != nil {
		if ok, err := c.call(entry); err != nil {
			return err
		} else if !ok {
			return errors.New("its init method returned false")
		}
	}
	return nil
}

func (c *classRun) run(t *engine.Task, program *java.Program) (err error) {
	c.task, c.env.Context = t, t.Context()
	for _, out := range c.outputs {
		out.writer = t.NewReviser(out.outlet, c.fields)
	}
	if t.ErrorHop != nil {
		t.ErrorHop.Separator = new("")
	}
	processRow := stepEntry(program, "boolean", "processRow")
	for more := true; more && err == nil && !c.stopped; {
		if more, err = c.call(processRow); err != nil && c.input.read > 0 && t.Context().Err() == nil {
			err = fmt.Errorf("row %d: %w", c.input.read, err)
		}
	}
	if dispose := stepEntry(program, "void", "dispose"); dispose != nil {
		if _, late := c.call(dispose); err == nil {
			err = late
		}
	}
	if err == nil && c.errors == 0 {
		err = c.flush()
	}
	switch {
	case err != nil:
		return err
	case c.errors > 0:
		return fmt.Errorf("the class called setErrors(%d)%s", c.errors, c.lastError)
	case c.stopped:
		t.Abort()
		return nil
	}
	return c.env.Close(false)
}
