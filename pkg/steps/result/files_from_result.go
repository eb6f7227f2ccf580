package result

import (
	"net/url"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// FilesFromResult gives a row for each file of the job's result, with the fields type, filename, path, parentorigin,
// origin, comment and timestamp.
type FilesFromResult struct{}

func init() { trans.Register[FilesFromResult]("FilesFromResult", "Get files from result") }

// Plan implements [trans.Step].
func (*FilesFromResult) Plan(p *trans.Planner) (engine.Operator, error) {
	var fields row.Fields
	for _, name := range [...]string{"type", "filename", "path", "parentorigin", "origin", "comment"} {
		fields = append(fields, row.NewField(name, row.String))
	}
	fields = append(fields, row.NewField("timestamp", row.Date))
	p.Output(fields)
	return func(t *engine.Task) error {
		out := t.NewRowWriter(fields)
		for _, file := range p.Previous.Files.All() {
			address, err := url.PathUnescape(file.Path.URL())
			if err != nil {
				return err
			}
			t.Counters.Read.Add(1)
			comment := row.TextOrNull(file.Comment)
			if err := out.Write(row.Text(file.Type.String()), row.Text(file.Path.Base()), row.Text(address),
				row.Text(file.Parent), row.Text(file.Origin), comment, row.Int(file.Added.UnixMilli())); err != nil {
				return err
			}
		}
		return nil
	}, nil
}
