// Package option declares the options of the programs, and reads a command line in any of Kettle's spellings.
package option

import (
	"errors"

	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// Program is the name of a command.
type Program string

// The programs.
const (
	Pan     Program = "pan"
	Kitchen Program = "kitchen"
	Carte   Program = "carte"
)

// Values is what a command line asks for. The table below binds each field to its option.
type Values struct {
	File, InitialDir string
	Params           params.Values
	PathMap          []string

	Repository, Dir, Name, Password                string
	NoRepository, ListRepositories, ListDirs, List bool

	Level, LogFile string
	LogFormat      runlog.Format

	Check, JSON, ListParams, ListVariables, ListKinds bool
	Preview, Capture                                  string
	PreviewRows                                       int

	MaxMemory  int64
	BatchSize  int
	CPUProfile string

	Outside     Outside
	Overrides   Overrides
	Package     Package
	Move        Move
	Replication Replication
	Recovery    Recovery
	Policies    Policies
	Optimiser   Optimiser
	Seeing      Seeing
	Server      Server
	Cluster     Cluster

	Help, Version bool

	// Entries has, under the names of job entries, the run's values with those that the configuration gives the entry.
	Entries map[string]*Values
	// Own has, in an item of Entries, only what the configuration gives that entry.
	Own *Values
	// Arguments are the words that are no options.
	Arguments []string
	// Lasting names the options given that a resumed run needs again.
	Lasting []string
	// Warnings are about words that were probably meant otherwise.
	Warnings []string

	layers  []*layer // that the values come from
	reading *layer   // the layer that is being stored, for the options that need to know
}

// Groups gives the table that has a program's options. Pan and kitchen share theirs, and carte has its own.
func Groups(program Program) []Group { return new(Values).groups(program) }

func (v *Values) groups(program Program) []Group {
	if program == Carte {
		return v.carteGroups()
	}
	return []Group{
		{Title: "What to run", Options: []Option{
			{Name: "file", otherKeys: []string{"entrypoint"}, Value: "FILE", path: unlessBased, cluster: stays, into: text(&v.File), Usage: "the transformation or job, as a path or a URL"},
			{Name: "param", Value: assignment, PerEntry: true, otherKeys: []string{"parameters", "params"}, times: merged, role: variable, cluster: travels, into: parameter(&v.Params), Usage: "set a named parameter; give it once for each"},
			{Name: "initialDir", Value: "DIR", path: always, cluster: stays, into: text(&v.InitialDir), Usage: "the folder of a relative -file"},
			{Name: "pathmap", Value: "FROM=TO", Own: true, times: merged, cluster: travels, into: mapping(&v.PathMap), Usage: "where a folder of a Windows drive or share is here; give it once for each"},
		}},
		v.outsideGroup(),
		v.overridesGroup(),
		v.Package.group(),
		v.moveGroup(),
		v.Replication.group(),
		v.Recovery.group(),
		v.Cluster.group(),
		v.Policies.group(),
		{Title: "File repositories", Options: []Option{
			{Name: "rep", Value: "NAME", lasting: true, cluster: travels, into: text(&v.Repository), Usage: "a repository of repositories.xml, unless KETTLE_REPOSITORY names one"},
			{Name: "dir", Value: "DIR", cluster: stays, into: text(&v.Dir), Usage: "the folder in the repository (default /)"},
			{Name: "trans", Value: "NAME", Only: pan, into: text(&v.Name), Usage: "the transformation in that folder"},
			{Name: "job", Value: "NAME", Only: kitchen, cluster: stays, into: text(&v.Name), Usage: "the job in that folder"},
			{Name: "norep", cluster: travels, into: toggle(&v.NoRepository), Usage: "use no repository, even if one is named"},
			{Name: "listrep", into: toggle(&v.ListRepositories), Usage: "list the repositories"},
			{Name: "listdir", into: toggle(&v.ListDirs), Usage: "list the folders in -dir"},
			{Name: "listtrans", Only: pan, into: toggle(&v.List), Usage: "list the transformations in -dir"},
			{Name: "listjobs", Only: kitchen, into: toggle(&v.List), Usage: "list the jobs in -dir"},
		}},
		{Title: "The log", Options: []Option{
			{Name: "level", Value: "LEVEL", PerEntry: true, strict: level(new(string)), cluster: travels, into: text(&v.Level), Usage: "Nothing, Error, Minimal, Basic (default), Detailed, Debug or Rowlevel"},
			{Name: "logfile", Aliases: []string{"log"}, Value: "FILE", path: always, cluster: stays, into: text(&v.LogFile), Usage: "also append the log to a file"},
			{Name: "logformat", Value: "FORMAT", Own: true, cluster: stays, into: logFormat(&v.LogFormat), Usage: "text (default) or json"},
		}},
		v.Seeing.group(),
		{Title: "Looking before running", conflict: lookingConflict, Options: []Option{
			{Name: "check", Own: true, operand: true, into: toggle(&v.Check), Usage: "check the files and folders given as arguments, and run nothing"},
			{Name: "json", Own: true, into: toggle(&v.JSON), Usage: "with -check, print one line of JSON for each file"},
			{Name: "listparam", Aliases: []string{"listparams"}, into: toggle(&v.ListParams), Usage: "list the file's parameters"},
			{Name: "listvars", Own: true, into: toggle(&v.ListVariables), Usage: "list each variable's value, its origin and what it hides"},
			{Name: "liststeps", Own: true, into: toggle(&v.ListKinds), Usage: "list the types of step and job entry"},
			{Name: "preview", Value: "STEP", Bare: "target", takesNext: true, Only: pan, Own: true, into: required(&v.Preview), Usage: "show a step's first rows, running only the steps before it; a move needs no name"},
			{Name: "previewrows", Value: "N", Only: pan, Own: true, into: count(&v.PreviewRows), Usage: "how many rows -preview shows (default 20)"},
			{Name: "capture", Value: "FILE", Only: pan, Own: true, path: always, into: text(&v.Capture), Usage: "write the rows that leave the last steps to a file, as JSON Lines"},
		}},
		{Title: "Memory and speed", Options: []Option{
			{Name: "maxmem", Value: "SIZE", Own: true, Env: "GOOSENECK_MAXMEM", cluster: travels, into: size(&v.MaxMemory), Usage: "memory for the rows that steps hold, such as 512M (default half of all)"},
			{Name: "batchsize", Value: "N", Own: true, Env: "GOOSENECK_BATCH_SIZE", cluster: travels, into: count(&v.BatchSize), Usage: "the most rows that travel together; it changes no result"},
			{Name: "cpuprofile", Value: "FILE", Own: true, path: always, cluster: stays, into: text(&v.CPUProfile), Usage: "write a profile for go tool pprof"},
		}},
		v.Optimiser.group(),
		{Title: "About the program", Options: []Option{
			{Name: "version", cluster: stays, into: toggle(&v.Version), Usage: "print the version"},
			{Name: "help", Aliases: []string{"h", "?"}, Own: true, into: toggle(&v.Help), Usage: "print the options"},
		}},
		{Title: "Accepted, with no effect", Options: []Option{
			{Name: "user", Value: "NAME", Usage: "a file repository has no users"},
			{Name: "pass", Value: "PASSWORD", cluster: stays, into: text(&v.Password), Usage: "a file repository has no passwords; the value is kept out of the log"},
			{Name: "trustuser", Value: "Y", Usage: "a file repository has no users"},
			{Name: "safemode", Only: pan, Usage: "the layouts of streams that meet are always compared"},
			{Name: "metrics", Only: pan, Usage: "every run ends with the rows and time of each step"},
			{Name: "maxloglines", Value: "N", Usage: "the log is not kept in memory"},
			{Name: "maxlogtimeout", Value: "MINUTES", Usage: "the log is not kept in memory"},
			{Name: "stepname", Value: "STEP", Only: pan, Usage: "it hands rows to a calling Java program; see -capture"},
			{Name: "copynum", Value: "N", Only: pan, Usage: "it belongs to -stepname"},
			{Name: "uuid", Value: "ID", Usage: "it names the run to a calling Java program"},
			{Name: "custom", Value: assignment, Only: kitchen, times: merged, Usage: "only Java plugins read it"},
		}},
		{Title: "Refused", Options: []Option{
			{Name: "exprep", Only: pan, Refused: true, Usage: "copy the repository's folder instead"},
			{Name: "jarfile", Value: "FILE", Only: pan, Refused: true, Usage: "unpack the archive and use -file"},
			{Name: "zip", Value: "BASE64", Refused: true, Usage: "unpack the archive and use -file"},
		}},
	}
}

func lookingConflict(v *Values) error {
	switch {
	case v.JSON && !v.Check:
		return errors.New("-json belongs to -check; for a log in JSON write -logformat=json")
	case v.PreviewRows != 0 && v.Preview == "":
		return errors.New("-previewrows belongs to -preview=STEP")
	case v.Preview != "" && (v.Capture != "" || v.Check):
		return errors.New("-preview goes with neither -capture nor -check")
	default:
		return nil
	}
}
