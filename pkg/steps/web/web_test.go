package web_test

import (
	"bytes"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/web"
)

func serve(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/private":
		w.WriteHeader(http.StatusUnauthorized)
	case "/slow":
		<-r.Context().Done()
	case "/latin":
		w.Header()["Content-Type"], w.Header()["Date"], w.Header()["X-Two"] = nil, nil, []string{"a", "<b>"}
		_, _ = io.WriteString(w, "caf\xe9")
	default:
		body, _ := io.ReadAll(r.Body)
		_, secret, _ := r.BasicAuth()
		text := fmt.Sprintln(r.Method, r.RequestURI, r.Header.Get("Content-Type"), r.Header.Get("X-Tag"), secret, string(body))
		_, _ = io.WriteString(w, strings.Join(strings.Fields(text), " "))
	}
}

const results = "<result><name>body</name><code>status</code></result>"

func list(outer, inner string, items ...string) string {
	return "<" + outer + ">" + steptest.Items(inner, items...) + "</" + outer + ">"
}

func TestRequests(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(serve))
	defer server.Close()
	to := func(rest string) string { return steptest.Tags("url="+server.URL+rest) + results }
	const in, out = "v\né &/;", "v | body | status:Integer\né &/; | "
	const escaped = "%C3%A9%20%26%2F%3B"
	urls := func(text string) steptest.Table { return steptest.Table(strings.ReplaceAll(text, "@", server.URL)) }

	steptest.Run(t,
		steptest.Case{Name: "rest", Type: "Rest", Input: in,
			Settings: to("/a?x=1 2|method=PUT|bodyField=v|applicationType=JSON|httpLogin=u|httpPassword=pw") +
				list("parameters", "parameter", "field=v|name=q") + list("matrixParameters", "matrixParameter", "field=v|name=m"),
			Want: out + "PUT /a;m=" + escaped + "?x=1%202&q=" + escaped + " application/json pw é &/; | 200"},
		steptest.Case{Name: "rest passes 401 on", Type: "Rest", Input: in, Settings: to("/private|method=GET"),
			Want: out + "\"\" | 401"},
		steptest.Case{Name: "method in a field", Type: "Rest", Input: "m\npost\nFETCH\nGET",
			Settings: to("/|method=GET|dynamicMethod=Y|methodFieldName=m|bodyField=m"),
			Want:     "m | body | status:Integer\npost | POST / text/plain post | 200\nGET | GET / | 200",
			Rejected: "m | field | code\nFETCH | null | Rest001"},
		steptest.Case{Name: "a value cannot add a header", Type: "Rest", Input: "v\n\"a\\r\\nX-Evil: 1\"",
			Settings: to("/|method=GET") + list("headers", "header", "field=v|name=X-Tag"), WantErr: "invalid header"},
		steptest.Case{Name: "get", Type: "HTTP", Input: in, Want: out + "GET /?q=" + escaped + " é &/; | 200",
			Settings: to("/") + "<lookup>" + steptest.Items("arg", "name=v|parameter=q") +
				steptest.Items("header", "name=v|parameter=X-Tag") + "</lookup>"},
		steptest.Case{Name: "get fails on 401", Type: "HTTP", Input: in, Settings: to("/private"), WantErr: "401"},
		steptest.Case{Name: "time-out", Type: "HTTP", Input: in, Settings: to("/slow|socketTimeout=20"), WantErr: "timeout"},
		steptest.Case{Name: "encoding and headers", Type: "HTTP", Input: "v\n1",
			Settings: steptest.Tags("encoding=ISO-8859-1|url="+server.URL+"/latin") +
				"<result><name>body</name><response_header>h</response_header></result>",
			Want: "v | body | h\n1 | café | " + `{"Content-Length":"4","X-Two":["a","<b>"]}`},
		steptest.Case{Name: "post a form", Type: "HTTPPOST", Input: in,
			Settings: to("/|encoding=ISO-8859-1") + list("lookup", "arg", "name=v|parameter=p"),
			Want:     out + "POST / text/xml; charset=ISO-8859-1 p=%E9+%26%2F%3B | 200"},
		steptest.Case{Name: "post a file", Type: "HTTPPOST", Input: "f\nin", Files: map[string]string{"in": "data"},
			Settings: to("/|requestEntity=f|postafile=Y") + list("lookup", "query", "name=f|parameter=q"),
			Want:     "f | body | status:Integer\nin | POST /?q=in text/xml data | 200"},
		steptest.Case{Name: "available", Type: "WebServiceAvailable", Settings: steptest.Tags("urlField=u|resultfieldname=up"),
			Input: urls("u\n@/\nnull\n@/private\nnonsense"), Want: urls("u | up:Boolean\n@/ | Y\n@/private | N\nnonsense | N"),
			Rejected: "u | field | code\nnull | up | WebServiceAvailable001"},
	)
}

func TestTrustStores(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(serve))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	store, jks := keystore.New(), new(bytes.Buffer)
	entry := keystore.TrustedCertificateEntry{Certificate: keystore.Certificate{Type: "X509", Content: server.Certificate().Raw}}
	p12, err := pkcs12.Modern.EncodeTrustStore([]*x509.Certificate{server.Certificate()}, "changeit")
	if err != nil || store.SetTrustedCertificateEntry("a", entry) != nil || store.Store(jks, []byte("changeit")) != nil {
		t.Fatal("cannot make the trust stores")
	}
	trusting := func(name, tags string) steptest.Case {
		return steptest.Case{Name: name, Type: "Rest", Input: "v\n1", Want: "v | body | status:Integer\n1 | GET / | 200",
			Files:    map[string]string{"jks": jks.String(), "p12": string(p12)},
			Settings: steptest.Tags("method=GET|url="+server.URL+tags) + results}
	}
	unknown, wrong := trusting("none", ""), trusting("wrong password", "|trustStoreFile=jks|trustStorePassword=something")
	unknown.Want, unknown.WantErr, wrong.Want, wrong.WantErr = "", "certificate", "", "is the password right?"
	steptest.Run(t, unknown, wrong, trusting("JKS", "|trustStoreFile=jks|trustStorePassword=changeit"),
		trusting("PKCS12", "|trustStoreFile=p12|trustStorePassword=changeit"))
}
