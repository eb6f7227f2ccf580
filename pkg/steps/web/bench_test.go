package web_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

// BenchmarkRequests sets the step beside a plain loop of the same requests.
func BenchmarkRequests(b *testing.B) {
	const rows = 2000
	server := httptest.NewServer(http.HandlerFunc(serve))
	defer server.Close()
	b.Run("Rest", func(b *testing.B) {
		c := steptest.Case{Type: "Rest", Input: steptest.Table("v" + strings.Repeat("\n1", rows)),
			Settings: steptest.Tags("method=GET|url="+server.URL) + results}
		for b.Loop() {
			if err := c.Outcome(steptest.Mode{}).Err; err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("loop", func(b *testing.B) {
		request, _ := http.NewRequestWithContext(b.Context(), http.MethodGet, server.URL, nil)
		for b.Loop() {
			for range rows {
				reply, err := server.Client().Do(request)
				if err != nil {
					b.Fatal(err)
				}
				_, _ = io.ReadAll(reply.Body)
				_ = reply.Body.Close()
			}
		}
	})
}
