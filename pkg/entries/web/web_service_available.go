package web

import (
	"context"
	"time"

	"github.com/gooseneck/gooseneck/internal/httpclient"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// Availability succeeds if a GET of a URL is answered with a status below 400.
type Availability struct {
	URL            string `kettle:"url,vars"`            // the address
	ConnectTimeout int    `kettle:"connectTimeOut,vars"` // milliseconds to wait for a connection; 0 is no limit
	ReadTimeout    int    `kettle:"readTimeOut,vars"`    // milliseconds to wait for the reply; 0 is no limit
}

func init() {
	job.Register[Availability]("WEBSERVICE_AVAILABLE", "Check webservice availability")
}

// Run implements [job.Entry].
func (w *Availability) Run(ctx context.Context, t *job.Turn) (bool, error) {
	client := httpclient.New(httpclient.Options{
		ConnectTimeout: job.Duration(w.ConnectTimeout, time.Millisecond),
		ReadTimeout:    job.Duration(w.ReadTimeout, time.Millisecond),
	}, t.Log.Secrets())
	defer client.Close()
	err := client.Probe(ctx, w.URL)
	return err == nil, err
}
