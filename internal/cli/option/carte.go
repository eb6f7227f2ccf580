package option

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"runtime"
	"strconv"
	"time"

	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// Server is the options that only carte has.
type Server struct {
	Root, Schedules string
	MaxRuns         int
	Drain           time.Duration

	Listen, Users   string
	TLSCert, TLSKey string
	Insecure        bool
}

// Places gives how many runs, or entries of a worker, go on at once.
func (s *Server) Places() int { return cmp.Or(s.MaxRuns, max(8, runtime.GOMAXPROCS(0))) }

// DrainTime gives how long they may go on once carte is told to stop.
func (s *Server) DrainTime() time.Duration { return cmp.Or(s.Drain, 5*time.Second) }

func (v *Values) carteGroups() []Group {
	s := &v.Server
	return []Group{
		{Title: "What to run", Options: []Option{
			{Name: "root", Value: "DIR", into: required(&s.Root), Usage: "the folder of the jobs and transformations, and the working folder of their runs"},
			{Name: "schedules", Value: "FILE", into: required(&s.Schedules), Usage: "the schedules (default schedules.yaml in -root)"},
			{Name: "check", into: toggle(&v.Check), Usage: "check the schedules, list their next times, and run nothing"},
			{Name: "maxruns", Value: "N", into: count(&s.MaxRuns), Usage: "how many runs go on at once, while others wait (default 8, or one for each core)"},
			{Name: "maxmem", Value: "SIZE", Env: "GOOSENECK_MAXMEM", into: size(&v.MaxMemory), Usage: "memory for rows, divided by -maxruns for each run (default half of all)"},
			{Name: "drain", Value: "TIME", into: timeSpan(&s.Drain), Usage: "how long runs may go on once carte is told to stop (default 5s)"},
		}},
		{Title: "Access", conflict: accessConflict, Options: []Option{
			{Name: "listen", Value: "HOST:PORT", into: address(&s.Listen), Usage: "the address to serve (default 127.0.0.1:8080)"},
			{Name: "users", Value: "FILE", into: required(&s.Users), Usage: "lines of NAME:ROLE:PASSWORD (default carte.users in .kettle, which the first start makes)"},
			{Name: "tlscert", Value: "FILE", into: required(&s.TLSCert), Usage: "serve HTTPS, with this certificate and its chain in PEM"},
			{Name: "tlskey", Value: "FILE", into: required(&s.TLSKey), Usage: "the certificate's private key in PEM"},
			{Name: "insecure", into: toggle(&s.Insecure), Usage: "listen beyond this machine without TLS, as behind a proxy that has it"},
		}},
		v.Cluster.workerGroup(),
		{Title: "Carte's own log", Options: []Option{
			{Name: "level", Value: "LEVEL", into: level(&v.Level), Usage: "Nothing, Error, Minimal, Basic (default) or Detailed, which names every run"},
			{Name: "logformat", Value: "FORMAT", into: logFormat(&v.LogFormat), Usage: "text (default) or json"},
		}},
		{Title: "About the program", Options: []Option{
			{Name: "version", into: toggle(&v.Version), Usage: "print the version"},
			{Name: "help", Aliases: []string{"h", "?"}, into: toggle(&v.Help), Usage: "print the options"},
		}},
	}
}

func accessConflict(v *Values) error {
	if (v.Server.TLSCert == "") != (v.Server.TLSKey == "") {
		return errors.New("-tlscert and -tlskey go together")
	}
	return nil
}

func address(into *string) setter {
	return func(text string) error {
		_, port, err := net.SplitHostPort(text)
		if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
			return fmt.Errorf("%q is not an address such as 127.0.0.1:8080", text)
		}
		*into = text
		return nil
	}
}

func level(into *string) setter {
	return func(text string) error {
		if _, known := runlog.ParseLevel(text); !known {
			return fmt.Errorf("there is no level %q", text)
		}
		*into = text
		return nil
	}
}

// IsPositional reports whether a program would take a word that follows its options as a positional argument.
func IsPositional(program Program, word string) bool {
	return word != "" && !newParser(program, nil).isOption(word)
}
