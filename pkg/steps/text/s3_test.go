package text_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	_ "github.com/gooseneck/gooseneck/internal/remote/s3"
	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestS3StepsWriteAndReadBack(t *testing.T) {
	store := s3mem.New()
	if err := store.CreateBucket("bucket"); err != nil {
		t.Fatal(err)
	}
	objects := gofakes3.New(store).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.Header.Get("Authorization"), "Credential=OWNKEY/") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		objects.ServeHTTP(w, r)
	}))
	defer server.Close()
	vars := map[string]string{"AWS_ENDPOINT_URL_S3": server.URL, "AWS_ACCESS_KEY_ID": "OTHER", "AWS_SECRET_ACCESS_KEY": "other"}
	const rows = "a|b\n1|x;y"
	input := func(more string) string {
		return steptest.Tags("bucket=bucket|separator=;|enclosure=\"|header=Y|"+more) + "<fields><field><name>b</name><type>String</type></field>" +
			"<field><name>c</name><type>String</type></field></fields>"
	}
	steptest.Run(t,
		steptest.Case{
			Name: "write", Type: "S3FileOutputPlugin", Vars: vars, Input: rows, Want: rows,
			Settings: "<file><name>s3n://s3n/bucket/out/a</name><extention>csv</extention></file>" +
				steptest.Tags("access_key=OWNKEY|secret_key=se/cr+et|separator=;|enclosure=\"|header=Y"),
		},
		steptest.Case{
			Name: "read in order", Type: "S3CSVINPUT", Vars: vars, Want: "b|c\n1|x;y",
			Settings: input("aws_access_key=OWNKEY|aws_secret_key=secret|filename=out/a.csv"),
		},
		steptest.Case{
			Name: "no object", Type: "S3CSVINPUT", Vars: vars, WantErr: "does not exist",
			Settings: input("aws_access_key=OWNKEY|aws_secret_key=secret|filename=none"),
		},
		steptest.Case{Name: "the variables' key", Type: "S3CSVINPUT", Vars: vars, Settings: input("filename=out/a.csv"), WantErr: "Access Denied"},
	)
}
