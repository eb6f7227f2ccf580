//go:build unix && slow

package cluster_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/jobtest"
)

func TestAnEntryPastThoseThatWorkersMayHoldWaitsItsTurn(t *testing.T) {
	const branches = 1001
	job := jobtest.XML(jobtest.Entry("say", "WRITE_TO_LOG", "<logmessage>at work</logmessage>"), slices.Repeat([]string{"Start > say"}, branches)...)
	s := startTemporal(t).site(t, files{
		"main.kjb": strings.Replace(job, "<start>Y</start>", "<start>Y</start><parallel>Y</parallel>", 1),
		"run.yaml": "entries: {say: {cluster: late}}",
	})
	s.worker()
	sent, pending := s.send("-config=run.yaml", "-lostafter=2m"), 0
	s.until("the entries to be sent", func() bool {
		if described, err := s.client.DescribeWorkflow(t.Context(), workflowID(sent.log()), ""); err == nil {
			pending = len(described.RawResponse.GetPendingActivities())
		}
		return pending >= 1000
	})
	s.worker("-queue=late")
	if done := strings.Count(sent.ends(0), "at work"); pending != 1000 || done != branches {
		t.Errorf("%d entries were out at once, and %d were done", pending, done)
	}
}
