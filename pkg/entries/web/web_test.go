package web_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/gooseneck/gooseneck/internal/jobtest"
	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/entries/web"
)

func TestEntries(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, secret, _ := r.BasicAuth(); {
		case r.URL.Path == "/missing":
			http.NotFound(w, r)
		case r.URL.Path == "/broken":
			w.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(w, "half")
		case r.URL.Path == "/private" && secret != "password":
			w.Header().Set("WWW-Authenticate", "Basic realm=x")
			w.WriteHeader(http.StatusUnauthorized)
		default:
			body, _ := io.ReadAll(r.Body)
			_, _ = io.WriteString(w, r.Method+r.URL.Path+r.Header.Get("X-Tag")+string(body))
		}
	}))
	defer server.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "proxied")
	}))
	defer proxy.Close()
	proxyURL, _ := url.Parse(proxy.URL)
	viaProxy := "|proxy_host=127.0.0.1|proxy_port=" + proxyURL.Port()
	get := func(rest string) string { return steptest.Tags("targetfilename=out|url=" + server.URL + rest) }
	type files = map[string]string
	old := files{"out": "old"}

	jobtest.Run(t,
		jobtest.Case{Name: "download", Type: "HTTP", WantFiles: files{"out": "GET/a!"}, WantResultFiles: []string{"out"},
			Settings: get("/a") + "<headers>" + steptest.Items("header", "header_name=X-Tag|header_value=!") + "</headers>"},
		jobtest.Case{Name: "append", Type: "HTTP", Settings: get("/a|file_appended=Y|addfilenameresult=N"), Files: old,
			WantFiles: files{"out": "oldGET/a"}, WantResultFiles: []string{}},
		jobtest.Case{Name: "upload after a demand for the login", Type: "HTTP", Files: files{"in": "\xff\x00"},
			Settings:  get("/private|uploadfilename=in|username=u|password=Encrypted 2be98afc86aa7f2e4bb18bd63c99dbdde"),
			WantFiles: files{"in": "\xff\x00", "out": "POST/private\xff\x00"}},
		jobtest.Case{Name: "bad status", Type: "HTTP", Settings: get("/missing"), Files: old, WantFiles: old, WantErr: "404"},
		jobtest.Case{Name: "broken off", Type: "HTTP", Settings: get("/broken"), Files: old, WantFiles: old, WantErr: "broke off"},
		jobtest.Case{Name: "proxy", Type: "HTTP", Settings: get("/a" + viaProxy), WantFiles: files{"out": "proxied"}},
		jobtest.Case{Name: "past the proxy", Type: "HTTP", Settings: get("/a" + viaProxy + "|non_proxy_hosts=127.*"),
			WantFiles: files{"out": "GET/a"}},
		jobtest.Case{Name: "every row", Type: "HTTP", Settings: steptest.Tags("run_every_row=Y"),
			Rows:      steptest.Table("URL | DESTINATION\n" + server.URL + "/1 | a\n" + server.URL + "/2 | b"),
			WantFiles: files{"a": "GET/1", "b": "GET/2"}},
		jobtest.Case{Name: "available", Type: "WEBSERVICE_AVAILABLE", Settings: steptest.Tags("url=" + server.URL)},
		jobtest.Case{Name: "not available", Type: "WEBSERVICE_AVAILABLE", WantErr: "404",
			Settings: steptest.Tags("url=" + server.URL + "/missing")},
	)
}
