package mail

import (
	"context"
	"errors"

	"github.com/gooseneck/gooseneck/internal/mail"
	"github.com/gooseneck/gooseneck/internal/perrow"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Validator tells for each row whether a mail address is valid.
type Validator struct {
	mail.Validation
	Field         string `kettle:"emailfield"`             // field with the address
	Result        string `kettle:"resultfieldname,vars"`   // new field for the verdict
	Reason        string `kettle:"errorsFieldName,vars"`   // new field for why it is not valid
	AsText        bool   `kettle:"ResultAsString"`         // the verdict is one of the next two, and not a Boolean
	Valid         string `kettle:"emailValideMsg,vars"`    // text for a valid address
	NotValid      string `kettle:"emailNotValideMsg,vars"` // text for any other
	ServerInField bool   `kettle:"isdynamicDefaultSMTP"`   // take the server from a field
	ServerField   string `kettle:"defaultSMTPField"`       // that field
}

func init() { trans.Register[Validator]("MailValidator", "Mail validator") }

// Plan implements [trans.Step].
func (v *Validator) Plan(p *trans.Planner) (engine.Operator, error) {
	if v.Result == "" {
		return nil, errors.New("the result field has no name")
	}
	s := perrow.New(p, "MailValidator001")
	address, server := s.Required("address", v.Field), perrow.Constant(v.Server)
	if v.AskServer && v.ServerInField {
		if v.ServerField == "" { // Kettle looks for the field's name in the server's own setting
			v.ServerField = v.Server
		}
		server = s.Required("server", v.ServerField)
	}
	verdict, reason := row.NewField(v.Result, row.Boolean), row.NewField(v.Reason, row.String)
	yes, no := row.Bool(true), row.Bool(false)
	if reason.Length = 100; v.AsText {
		verdict.Type, verdict.Length, yes, no = row.String, 100, row.Text(v.Valid), row.Text(v.NotValid)
	}
	s.Results(verdict, reason)
	valid := []row.Value{yes, {}}
	return s.Operator(func(ctx context.Context, r perrow.Row) ([]row.Value, error) {
		validation := v.Validation
		validation.Server = server(r)
		if err := validation.Validate(ctx, address(r)); err != nil {
			return []row.Value{no, row.Text(err.Error())}, nil //nolint:nilerr // the error is the verdict
		}
		return valid, nil
	}), nil
}
