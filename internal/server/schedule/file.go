package schedule

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/server/catalogue"
	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/internal/yamlfile"
)

// Overlap is what becomes of a run that is due while the one before has not ended.
type Overlap string

// The overlaps.
const (
	Skip  Overlap = "skip"
	Queue Overlap = "queue"
	Allow Overlap = "allow"
)

// CatchUp is which of the runs that were due while carte was down are made.
type CatchUp string

// The ways to catch up.
const (
	None CatchUp = "none"
	Last CatchUp = "last"
	All  CatchUp = "all"
)

// Schedule is one item of the file. What may hold a secret is not exported.
type Schedule struct {
	Name         string
	File, Config string // as they are written, from the root
	Cron         string
	Zone         *time.Location
	Overlap      Overlap
	CatchUp      CatchUp
	Enabled      bool

	place                 string
	next                  times
	parameters, variables map[string]string
	mail, webhook         string
	smtp                  *smtp
}

// smtp is the server that takes the mails. Its texts may hold variables.
type smtp struct{ host, port, user, password, from, security string }

const (
	maxFileSize  = 16 << 20
	maxSchedules = 10_000
	maxValues    = 100 * maxSchedules
)

// reader reads one file, and keeps its first error.
type reader struct{ err error }

func (r *reader) failf(at *yamlfile.Value, format string, args ...any) {
	r.err = cmp.Or(r.err, at.Errorf(format, args...))
}

func (r *reader) pairs(n *yamlfile.Value) []yamlfile.Pair {
	pairs, err := n.Pairs()
	r.err = cmp.Or(r.err, err)
	return pairs
}

// keys says what to do with the value of each key that a mapping may have.
type keys map[string]func(value *yamlfile.Value)

func (r *reader) read(n *yamlfile.Value, known keys) {
	seen := map[string]bool{}
	for _, p := range r.pairs(n) {
		switch key, name := p.Key.Text, strings.ToLower(p.Key.Text); {
		case known[name] == nil:
			names := slices.Sorted(maps.Keys(known))
			r.failf(p.Key, "there is no key %q here%s", key, cmp.Or(suggest.Hint(key, names), ", only "+strings.Join(names, ", ")))
		case seen[name]:
			r.failf(p.Key, "%q is given twice", name)
		default:
			seen[name] = true
			known[name](p.Value)
		}
	}
}

func (r *reader) text(n *yamlfile.Value) string {
	if !n.IsSingle() {
		r.failf(n, "one value belongs here")
	}
	return n.Text
}

func (r *reader) into(text *string) func(*yamlfile.Value) {
	return func(n *yamlfile.Value) { *text = r.text(n) }
}

// over gives the values of a mapping on top of those that the defaults gave.
func (r *reader) over(defaults map[string]string, n *yamlfile.Value) map[string]string {
	values := map[string]string{}
	maps.Copy(values, defaults)
	for _, p := range r.pairs(n) {
		values[p.Key.Text] = r.text(p.Value)
	}
	return values
}

func choice[T ~string](r *reader, n *yamlfile.Value, among ...T) T {
	chosen := T(strings.ToLower(r.text(n)))
	if !slices.Contains(among, chosen) {
		r.failf(n, "%q is none of %q", r.text(n), among)
	}
	return chosen
}

// parse gives the schedules of a file, in the order of their names.
func parse(name string, data []byte) ([]*Schedule, error) {
	top, err := yamlfile.Parse(name, data, maxValues)
	if err != nil {
		// YAML takes these for its own signs, and says nothing that would help.
		if at := regexp.MustCompile(`(?m)^[^#\n]*\bcron: +(\*[/ ]|@)`).FindIndex(data); at != nil {
			err = fmt.Errorf("%s:%d: put a cron expression that starts with * or @ in quotes", name, 1+bytes.Count(data[:at[0]], []byte("\n")))
		}
		return nil, err
	}
	r, defaults := new(reader), Schedule{Zone: time.Local, Overlap: Skip, CatchUp: None, Enabled: true}
	var items []yamlfile.Pair
	r.read(top, keys{
		"defaults":  func(n *yamlfile.Value) { r.schedule(&defaults, n) },
		"schedules": func(n *yamlfile.Value) { items = r.pairs(n) },
		"smtp":      func(n *yamlfile.Value) { defaults.smtp = r.smtp(n) },
	})
	if len(items) > maxSchedules {
		return nil, items[maxSchedules].Key.Errorf("there are more schedules than the limit of %d", maxSchedules)
	}
	slices.SortFunc(items, func(a, b yamlfile.Pair) int { return cmp.Compare(a.Key.Text, b.Key.Text) })
	var schedules []*Schedule
	for _, item := range items {
		s := defaults
		s.Name, s.place = item.Key.Text, fmt.Sprintf("%s: schedule %q", item.Key.Place(), item.Key.Text)
		if r.schedule(&s, item.Value); r.err != nil {
			break
		}
		if err := s.complete(); err != nil {
			return nil, fmt.Errorf("%s: %w", s.place, err)
		}
		schedules = append(schedules, &s)
	}
	return schedules, r.err
}

func (r *reader) schedule(s *Schedule, n *yamlfile.Value) {
	r.read(n, keys{
		"file": r.into(&s.File), "config": r.into(&s.Config), "cron": r.into(&s.Cron), "webhook": r.into(&s.webhook),
		"parameters": func(n *yamlfile.Value) { s.parameters = r.over(s.parameters, n) },
		"variables":  func(n *yamlfile.Value) { s.variables = r.over(s.variables, n) },
		"overlap":    func(n *yamlfile.Value) { s.Overlap = choice(r, n, Skip, Queue, Allow) },
		"catchup":    func(n *yamlfile.Value) { s.CatchUp = choice(r, n, None, Last, All) },
		"enabled":    func(n *yamlfile.Value) { s.Enabled = choice(r, n, "true", "false") == "true" },
		"mail": func(n *yamlfile.Value) {
			var addresses []string
			for _, item := range n.Items {
				addresses = append(addresses, r.text(item))
			}
			if n.Kind != yamlfile.List {
				addresses = []string{r.text(n)}
			}
			s.mail = strings.Join(addresses, ", ")
		},
		"timezone": func(n *yamlfile.Value) {
			var err error
			if s.Zone, err = calendar.Zone(r.text(n)); err != nil {
				r.failf(n, "%w", err)
			}
		},
	})
}

func (r *reader) smtp(n *yamlfile.Value) *smtp {
	server := new(smtp)
	r.read(n, keys{
		"host": r.into(&server.host), "port": r.into(&server.port), "from": r.into(&server.from),
		"user": r.into(&server.user), "password": r.into(&server.password),
		"security": func(n *yamlfile.Value) { server.security = choice(r, n, "starttls", "ssl", "none") },
	})
	if server.host == "" || server.from == "" {
		r.failf(n, "smtp needs a host and a from")
	}
	return server
}

func (s *Schedule) complete() (err error) {
	switch {
	case s.File == "":
		return errors.New("it has no file to run")
	case catalogue.KindOf(s.File) == "":
		return fmt.Errorf("%q is neither a job (.kjb) nor a transformation (.ktr)", s.File)
	case s.Cron == "":
		return errors.New("it has no cron expression")
	case s.mail != "" && s.smtp == nil:
		return errors.New("mail needs a server, under smtp at the top of the file")
	}
	if s.next, err = parseTimes(s.Cron, s.Zone); err != nil {
		return fmt.Errorf("cron %q: %w", s.Cron, err)
	}
	return nil
}

// timing is what decides a schedule's due times.
func (s *Schedule) timing() string { return s.Cron + " " + s.Zone.String() }
