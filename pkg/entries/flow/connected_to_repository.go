package flow

import (
	"context"
	"errors"
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/job"
)

// ConnectedToRepository succeeds if the run is connected to a repository.
type ConnectedToRepository struct {
	Specific bool   `kettle:"isspecificrep"` // it must be a certain one
	Name     string `kettle:"repname,vars"`  // that one's name

	_ bool   `kettle:"isspecificuser,inert"` // a file repository has no users
	_ string `kettle:"username,inert"`
}

func init() {
	job.Register[ConnectedToRepository]("CONNECTED_TO_REPOSITORY", "Check if connected to repository")
}

// Run implements [job.Entry].
func (c *ConnectedToRepository) Run(_ context.Context, t *job.Turn) (bool, error) {
	switch repository := t.Env.Repository; {
	case repository == nil:
		return false, errors.New("the run is not connected to a repository")
	case c.Specific && c.Name != repository.Name:
		return false, fmt.Errorf("the run is connected to the repository %q, not to %q", repository.Name, c.Name)
	}
	return true, nil
}
