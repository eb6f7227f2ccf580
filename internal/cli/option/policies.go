package option

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/gooseneck/gooseneck/internal/collation"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Policies is the options under "Data policies".
type Policies struct {
	// Policy has all but its Rejects, which belong to one run of a file.
	run.Policy
	MaxErrors int64
	Reject    string
	Threads   int
}

func (p *Policies) group() Group {
	return Group{Title: "Data policies", Options: []Option{
		{Name: "maxerrors", Value: "N", Own: true, into: p.setMaxErrors, Usage: "reject up to N bad rows that have no error hop, and go on (default 0)"},
		{Name: "reject", Value: "FILE", Own: true, path: always, into: required(&p.Reject), Usage: "add the rejected rows to a file, or to CONNECTION?table=NAME"},
		{Name: "onnull", Value: "WAY", Own: true, PerEntry: true, cluster: travels, into: handling(&p.OnNull), Usage: "a null for a NOT NULL column: error (default), or leave the row out and warn or ignore"},
		{Name: "onoverflow", Value: "WAY", Own: true, PerEntry: true, cluster: travels, into: handling(&p.OnOverflow), Usage: "a number too big for its column: error (default), or write null and warn or ignore"},
		{Name: "ontruncate", Value: "WAY", Own: true, PerEntry: true, cluster: travels, into: handling(&p.OnTruncate), Usage: "a text too long for its column: error (default), or cut it and warn or ignore"},
		{Name: "sourcelayout", Value: "WAY", Own: true, PerEntry: true, lasting: true, cluster: travels, into: layout(&p.SourceLayout), Usage: "a file that differs from the declared fields: declared (default), error, position or name"},
		{Name: "targetlayout", Value: "WAY", Own: true, PerEntry: true, lasting: true, cluster: travels, into: layout(&p.TargetLayout), Usage: "the same for a table that is written"},
		{Name: "dateformat", Value: "MASK", Own: true, PerEntry: true, lasting: true, cluster: travels, into: p.setDateFormat, Usage: "the mask of dates that have none, as dd.MM.yyyy or as MM/DD/YYYY HH24:MI:SS"},
		{Name: "sortorder", Value: "ORDER", Own: true, PerEntry: true, lasting: true, cluster: travels, into: p.setSortOrder, Usage: "the order of text in sorts and merges: binary, or a locale such as sv or de_DE"},
		{Name: "highprecision", Own: true, PerEntry: true, lasting: true, cluster: travels, into: toggle(&p.HighPrecision), Usage: "make a BigNumber of every Number that is declared or read from a database"},
		{Name: "threads", Value: "N", Own: true, into: count(&p.Threads), Usage: "the most cores to use (default all)"},
	}}
}

// passesOverData reports whether rows or values may be left out or changed.
func (p *Policies) passesOverData() bool {
	return p.MaxErrors > 0 || p.Reject != "" || p.OnNull.GoesOn() || p.OnOverflow.GoesOn() || p.OnTruncate.GoesOn() || p.TargetLayout != run.AsDeclared
}

func (p *Policies) setMaxErrors(text string) (err error) {
	if p.MaxErrors, err = strconv.ParseInt(text, 10, 64); err != nil || p.MaxErrors < 0 {
		return fmt.Errorf("%q is not a whole number from 0 up", text)
	}
	return nil
}

func (p *Policies) setDateFormat(text string) (err error) {
	if text == "" {
		return errors.New("the value is empty")
	}
	p.DateMask, err = mask.JavaDatePattern(text)
	return err
}

func (p *Policies) setSortOrder(text string) (err error) {
	p.SortOrder, err = collation.Parse(text)
	return err
}

func handling(into *run.Handling) setter { return oneOf(into, run.AsError, run.AsWarning, run.Ignored) }

func layout(into *run.Layout) setter {
	return func(text string) error {
		err := oneOf(into, "declared", run.MustMatch, run.ByPosition, run.ByName)(text)
		if *into == "declared" {
			*into = run.AsDeclared
		}
		return err
	}
}
