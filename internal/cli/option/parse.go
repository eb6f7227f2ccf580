package option

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"
)

// Parse reads a program's arguments, the files that they name, and the environment variables of the options that
// they leave out.
func Parse(program Program, args []string, getenv func(name string) string) (*Values, error) {
	p := newParser(program, getenv)
	if len(args) > 0 && strings.HasPrefix(args[0], "@") {
		saved, err := p.readArguments(args[0][1:])
		if err == nil {
			err = p.addCommandLine(saved)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", args[0], err)
		}
		args = args[1:]
	}
	if err := p.addCommandLine(args); err != nil {
		return nil, err
	}
	var c config
	if name, given := lastText(p.typed, "config"); given {
		data, err := p.readFile(name)
		if err != nil {
			return nil, fmt.Errorf("-config: %w", err)
		}
		if c, err = p.parseConfig(name, data); err != nil {
			return nil, err
		}
	}
	return p.values(c)
}

// parser gathers the layers of one call of a program.
type parser struct {
	speller
	getenv    func(name string) string
	typed     []*layer // @FILE, then the command line
	arguments []string
	files     map[string][]byte // each is read once, since it may be a pipe
}

func newParser(program Program, getenv func(name string) string) *parser {
	p := &parser{speller: speller{program: program}, getenv: getenv, files: map[string][]byte{}}
	for _, group := range Groups(program) {
		for n := range group.Options {
			if o := &group.Options[n]; o.In(program) {
				p.own = append(p.own, o)
			} else {
				p.foreign = append(p.foreign, o)
			}
		}
	}
	return p
}

func (p *parser) addCommandLine(args []string) error {
	respelt, err := p.respell(args)
	if err != nil {
		return err
	}
	typed := &layer{parser: p}
	p.typed = append(p.typed, typed)
	app := cli.App{
		Name: string(p.program), HideHelp: true, HideVersion: true, Writer: io.Discard, ErrWriter: io.Discard,
		Action: func(c *cli.Context) error {
			p.arguments = append(p.arguments, c.Args().Slice()...)
			return nil
		},
	}
	for _, o := range p.own {
		// The library matches each flag's name with each other's by a regular expression, so it gets only those in use.
		if !slices.ContainsFunc(respelt, func(word string) bool { return strings.HasPrefix(word, "--"+o.Name+"=") }) {
			continue
		}
		app.Flags = append(app.Flags, &cli.GenericFlag{Name: o.Name, Usage: o.Usage, Value: setter(func(text string) error {
			typed.settings = append(typed.settings, setting{option: o, text: text, place: "-" + o.Name})
			return nil
		})})
	}
	return app.Run(append([]string{app.Name}, respelt...))
}

// values stores all the layers, for the run and for each entry.
func (p *parser) values(c config) (*Values, error) {
	v, err := p.overlay(c.run)
	if err != nil {
		return nil, err
	}
	if v.Arguments, v.Warnings = p.arguments, append(p.warnings, v.Warnings...); len(v.Arguments) == 0 {
		v.Arguments = c.arguments
	}
	if err := v.conflict(p.program); err != nil {
		return nil, err
	}
	for _, entry := range c.entries {
		values, err := p.overlay(c.run, entry.layer)
		if err != nil {
			return nil, err
		}
		values.Arguments = v.Arguments
		if err := values.conflict(p.program); err != nil {
			return nil, fmt.Errorf("%s: %w", entry.place, err)
		}
		if values.Own, err = p.store(entry.layer); err != nil {
			return nil, err
		}
		if v.Entries == nil {
			v.Entries = map[string]*Values{}
		}
		values.Own.Outside.Place, v.Entries[entry.name] = entry.place, values
	}
	return v, nil
}

func (v *Values) conflict(program Program) error {
	for _, group := range v.groups(program) {
		if group.conflict != nil {
			if err := group.conflict(v); err != nil {
				return err
			}
		}
	}
	return nil
}

// Help gives the options of a program, group by group.
func Help(program Program) string {
	var help strings.Builder
	w := tabwriter.NewWriter(&help, 26, 0, 2, ' ', 0)
	for _, group := range Groups(program) {
		fmt.Fprintf(w, "\n%s:\n", group.Title)
		for _, o := range group.Options {
			if !o.In(program) {
				continue
			}
			if o.Env != "" {
				o.Usage += " [$" + o.Env + "]"
			}
			fmt.Fprintf(w, "  %s\t%s\n", o.Synopsis(), o.Usage)
		}
	}
	_ = w.Flush() // a strings.Builder does not fail
	return help.String()
}
