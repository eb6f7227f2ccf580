package mail

import (
	"cmp"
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
	verdict, reason := row.NewField(v.Result, row.Boolean), row.NewField(v.Reason, row.String)
	if reason.Length = 100; v.AsText {
		verdict.Type, verdict.Length = row.String, 100
	}
	if v.AskServer {
		return v.asking(p, verdict, reason), nil
	}
	e := p.Edit()
	address := p.As(e.Column(v.Field), row.String)
	each := func(t row.Type, value func(address string) row.Value) trans.Kernel {
		return func(b row.Batch, bad *row.Faults) *row.Vector {
			in, out := address(b, bad), row.NewBuilder(t, b.Len)
			for i := range b.Len {
				out.Append(value(in.Text(i)))
			}
			return out.Vector()
		}
	}
	e.Add(verdict, each(verdict.Type, func(s string) row.Value { return v.verdict(mail.WellFormed(s)) }))
	if v.Reason != "" {
		e.Add(reason, each(row.String, func(s string) row.Value { return reasonOf(v.Validate(p.Context(), s)) }))
	}
	return e.Operator(), nil
}

func (v *Validator) asking(p *trans.Planner, verdict, reason row.Field) engine.Operator {
	s := perrow.New(p, "MailValidator001")
	address, server := s.Required("address", v.Field), perrow.Constant(v.Server)
	if v.ServerInField { // Kettle looks for the field's name in the server's own setting
		server = s.Required("server", cmp.Or(v.ServerField, v.Server))
	}
	s.Results(verdict, reason)
	return s.Operator(func(ctx context.Context, r perrow.Row) ([]row.Value, error) {
		validation := v.Validation
		validation.Server = server(r)
		why := validation.Validate(ctx, address(r))
		return []row.Value{v.verdict(why == nil), reasonOf(why)}, nil
	})
}

func (v *Validator) verdict(valid bool) row.Value {
	switch {
	case !v.AsText:
		return row.Bool(valid)
	case valid:
		return row.Text(v.Valid)
	default:
		return row.Text(v.NotValid)
	}
}

func reasonOf(err error) row.Value {
	if err == nil {
		return row.Value{}
	}
	return row.Text(err.Error())
}
