package web

import (
	"errors"
	"net/http"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/httpclient"
	"github.com/gooseneck/gooseneck/internal/perrow"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// HTTPPost sends a POST for each row. Its body is the request entity, or else the body parameters, or else the query
// parameters, and has the type text/xml unless a header says otherwise. Of all statuses only 401 fails the row.
type HTTPPost struct {
	exchange
	timeouts
	Encoding  string         `kettle:"encoding,vars"`      // character set of the body, and of a reply that names none
	Entity    string         `kettle:"requestEntity,vars"` // field with the body
	IsFile    bool           `kettle:"postafile"`          // that field names a file to send
	Arguments []postArgument `kettle:"lookup>arg"`         // body parameters and headers
	Query     []argument     `kettle:"lookup>query"`       // query parameters
}

type postArgument struct {
	argument
	IsHeader bool `kettle:"header"` // send it as a header
}

func init() { trans.Register[HTTPPost]("HTTPPOST", "HTTP post") }

// Plan implements [trans.Step].
func (h *HTTPPost) Plan(p *trans.Planner) (engine.Operator, error) {
	set, err := charset.Lookup(h.Encoding)
	if err != nil {
		return nil, err
	}
	p.Writes()
	var inHeader, inBody []argument
	for _, a := range h.Arguments {
		if a.IsHeader {
			inHeader = append(inHeader, a.argument)
		} else {
			inBody = append(inBody, a.argument)
		}
	}
	inURL := h.Query
	if h.Entity == "" && inBody == nil {
		inBody, inURL = inURL, nil
	} else if h.Entity != "" && inBody != nil {
		p.Warn(errors.New("as in Kettle, the request entity is sent in place of the body parameters"))
	}
	contentType := "text/xml"
	if h.Encoding != "" {
		contentType += "; charset=" + h.Encoding
	}

	s := perrow.New(p, "HTTPPOST001")
	headers, form, query, entity := pairs(s, inHeader), pairs(s, inBody), pairs(s, inURL), s.Optional(h.Entity)
	fill := func(client *httpclient.Client, r perrow.Row, request *httpclient.Request) (err error) {
		request.Method, request.ContentType = http.MethodPost, contentType
		request.Headers, request.Query = headers(r), query(r)
		switch {
		case h.Entity == "":
			parameters := form(r)
			client.Hide(parameters)
			request.Body, err = encodeForm(parameters, set)
		case h.IsFile:
			request.File, err = p.Env.Files.Resolve(entity(r))
		default:
			var body []byte
			body, err = set.Encode(entity(r))
			request.Body = string(set.Mark()) + string(body)
		}
		return err
	}
	return h.operator(s, caller{options: h.options(), charset: set, needsLogin: true, fill: fill}), nil
}

func encodeForm(parameters []httpclient.Pair, set charset.Charset) (string, error) {
	for i, p := range parameters {
		name, nameErr := set.Encode(p.Name)
		value, valueErr := set.Encode(p.Value)
		if err := errors.Join(nameErr, valueErr); err != nil {
			return "", err
		}
		parameters[i] = httpclient.Pair{Name: string(name), Value: string(value)}
	}
	return httpclient.Form(parameters), nil
}
