package web

import (
	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/httpclient"
	"github.com/gooseneck/gooseneck/internal/perrow"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// HTTPClient sends a GET for each row. Of all statuses only 401 fails the row.
type HTTPClient struct {
	exchange
	timeouts
	Encoding   string     `kettle:"encoding,vars"` // character set of a reply that names none; empty means UTF-8
	Parameters []argument `kettle:"lookup>arg"`    // added to the query
	Headers    []argument `kettle:"lookup>header"` // headers of the request
}

func init() { trans.Register[HTTPClient]("HTTP", "HTTP client") }

// Plan implements [trans.Step].
func (h *HTTPClient) Plan(p *trans.Planner) (engine.Operator, error) {
	set, err := charset.Lookup(h.Encoding)
	if err != nil {
		return nil, err
	}
	s := perrow.New(p, "HTTP001")
	query, headers := pairs(s, h.Parameters), pairs(s, h.Headers)
	fill := func(_ *httpclient.Client, r perrow.Row, request *httpclient.Request) error {
		request.Query, request.Headers = query(r), headers(r)
		return nil
	}
	return h.operator(s, caller{options: h.options(), charset: set, needsLogin: true, fill: fill}), nil
}
