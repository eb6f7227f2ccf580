package web

import (
	"context"
	"errors"

	"github.com/gooseneck/gooseneck/internal/httpclient"
	"github.com/gooseneck/gooseneck/internal/perrow"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Availability tells for each row whether a GET of its URL is answered with a status below 400.
type Availability struct {
	URLField       string `kettle:"urlField"`            // field with the address
	ConnectTimeout int    `kettle:"connectTimeOut,vars"` // milliseconds to wait for a connection; 0 is no limit
	ReadTimeout    int    `kettle:"readTimeOut,vars"`    // milliseconds to wait for the reply; 0 is no limit
	Result         string `kettle:"resultfieldname"`     // new Boolean field
}

func init() {
	trans.Register[Availability]("WebServiceAvailable", "Check if webservice is available")
}

// Plan implements [trans.Step].
func (w *Availability) Plan(p *trans.Planner) (engine.Operator, error) {
	if w.Result == "" {
		return nil, trans.StartError(errors.New("the result field has no name"))
	}
	s := perrow.New(p, "WebServiceAvailable001")
	s.FaultField = w.Result
	address := s.Required("URL", w.URLField)
	s.Results(row.NewField(w.Result, row.Boolean))
	client := httpclient.New(timeouts{Connect: w.ConnectTimeout, Socket: w.ReadTimeout}.options(), p.Log.Secrets())
	return closing(client, s.Operator(func(ctx context.Context, r perrow.Row) ([]row.Value, error) {
		if address(r) == "" {
			return nil, errors.New("the URL is empty")
		}
		err := client.Probe(ctx, address(r))
		if err != nil {
			p.Log.Detailedf("%v", err)
		}
		return []row.Value{row.Bool(err == nil)}, nil
	})), nil
}
