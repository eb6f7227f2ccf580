package text

import (
	"github.com/gooseneck/gooseneck/internal/compress"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// GzipCSVInput is CSV file input for files that are compressed with gzip. Its fields take the columns in order.
type GzipCSVInput struct{ CSVInput }

func init() { trans.Register[GzipCSVInput]("ParallelGzipCsvInput", "GZIP CSV input") }

// Plan implements [trans.Step].
func (s *GzipCSVInput) Plan(p *trans.Planner) (engine.Operator, error) {
	return s.plan(p, compress.PackGzip, false)
}
