// Library runs a transformation through pkg/ alone, as a user's program would, for speedbench to time.
package main

import (
	"context"
	"log"
	"os"

	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/spill"
	_ "github.com/gooseneck/gooseneck/pkg/steps"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func main() {
	spill.TuneCollector(0)
	if err := runFile(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func runFile(name string) error {
	global, err := variables.Root(variables.Options{})
	if err != nil {
		return err
	}
	env := run.NewEnv(global)
	path, err := env.Files.Resolve(name)
	if err != nil {
		return err
	}
	t, err := trans.Load(env, run.Source{Path: path})
	if err != nil {
		return err
	}
	_, err = t.Run(context.Background(), env.Call(runlog.New(runlog.Options{Output: os.Stdout, Level: runlog.Basic})))
	return err
}
