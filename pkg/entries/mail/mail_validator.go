package mail

import (
	"context"
	"errors"
	"strings"

	"github.com/gooseneck/gooseneck/internal/mail"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// Validator succeeds if all of some mail addresses are valid.
type Validator struct {
	mail.Validation
	Addresses string `kettle:"emailAddress,vars"` // the addresses, with spaces between them
}

func init() {
	job.Register[Validator]("MAIL_VALIDATOR,JobCategory.Category.Mail_VALIDATOR", "Mail validator")
}

// Run implements [job.Entry].
func (v *Validator) Run(ctx context.Context, _ *job.Turn) (bool, error) {
	addresses := strings.Fields(v.Addresses)
	if len(addresses) == 0 {
		return false, errors.New("no address is given")
	}
	for _, address := range addresses {
		if err := v.Validate(ctx, address); err != nil {
			return false, err
		}
	}
	return true, nil
}
