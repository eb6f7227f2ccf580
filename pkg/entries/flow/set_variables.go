package flow

import (
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// SetVariables sets variables from a properties file, and then from a list.
type SetVariables struct {
	Resolve   bool         `kettle:"replacevars"`                                                                  // replace variables in names and values now, not at each use
	File      string       `kettle:"filename,vars"`                                                                // a properties file
	FileScope string       `kettle:"file_variable_type" oneof:"JVM,CURRENT_JOB,PARENT_JOB,ROOT_JOB" default:"JVM"` // where the file's variables hold
	Variables []assignment `kettle:"fields>field"`
}

type assignment struct {
	Name  string `kettle:"variable_name"`                                                           // name of the variable
	Value string `kettle:"variable_value"`                                                          // its value; none removes it
	Scope string `kettle:"variable_type" oneof:"JVM,CURRENT_JOB,PARENT_JOB,ROOT_JOB" default:"JVM"` // where it holds
}

func init() { job.Register[SetVariables]("SET_VARIABLES", "Set variables") }

// Run implements [job.Entry].
func (s *SetVariables) Run(_ context.Context, t *job.Turn) (bool, error) {
	properties, err := s.readFile(t)
	if err != nil {
		return false, err
	}
	for _, p := range properties {
		if err := s.assign(t, assignment{p.Key, p.Value, s.FileScope}, false); err != nil {
			return false, err
		}
	}
	for _, a := range s.Variables {
		if err := s.assign(t, a, a.Value == ""); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (s *SetVariables) readFile(t *job.Turn) ([]variables.Property, error) {
	if s.File == "" {
		return nil, nil
	}
	path, err := t.Path(s.File)
	if err != nil {
		return nil, err
	}
	file, err := path.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	properties, err := variables.ReadProperties(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Env.Label(path), err)
	}
	return properties, nil
}

func (s *SetVariables) assign(t *job.Turn, a assignment, remove bool) (err error) {
	if s.Resolve {
		if a.Name, err = t.Vars.Expand(a.Name); err != nil {
			return err
		}
		if a.Value, err = t.Vars.Expand(a.Value); err != nil {
			return err
		}
	}
	if remove {
		return t.UnsetVariable(a.Name, a.reach())
	}
	if err := t.SetVariable(a.Name, a.Value, a.reach(), variables.SetVariables); err != nil {
		return err
	}
	t.Log.Detailedf("Set variable %s to value [%s]", a.Name, variables.Shown(a.Name, a.Value))
	return nil
}

func (a *assignment) reach() run.Reach {
	switch a.Scope {
	case "CURRENT_JOB":
		return run.ThisJob
	case "PARENT_JOB":
		return run.ParentJob
	case "ROOT_JOB":
		return run.RootJob
	}
	return run.WholeRun
}
