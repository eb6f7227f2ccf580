package schemes_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/remote"
	"github.com/gooseneck/gooseneck/internal/remote/remotetest"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func TestASilentServerIsGivenUp(t *testing.T) {
	defer func(usual time.Duration) { remote.SilenceTimeout = usual }(remote.SilenceTimeout)
	remote.SilenceTimeout = 200 * time.Millisecond
	ftp, port := remotetest.Silent(t, "220 ready\r\n")
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/half" {
			_, _ = w.Write(make([]byte, 10_000)) // which sends the headers
		}
		<-r.Context().Done()
	}))
	defer web.Close()
	system := files.System{Mounts: &files.Mounts{Vars: variables.New()}}
	defer system.Mounts.Close()
	for url, want := range map[string]string{
		fmt.Sprintf("ftp://%s:%d/a", ftp, port): "silent for 200ms", web.URL + "/none": "timeout awaiting", web.URL + "/half": "200ms|timeout awaiting",
	} {
		path, err := system.Resolve(url)
		if err == nil {
			_, err = path.ReadAll(1 << 20)
		}
		if err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%s: %v", url, err)
		}
	}
}
