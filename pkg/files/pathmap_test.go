//go:build unix

package files_test

import (
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/pkg/files"
)

func TestPathMap(t *testing.T) {
	pathMap, err := files.ParsePathMap(`C:\etl=/old`, `c:/ETL/ = /srv/etl/`, `C:\etl\big=/big`, `D:=/`, `\\nas\in=/mnt/in`, "")
	must(t, err)
	for name, want := range map[string]string{
		`C:\etl`:                    "/srv/etl",
		`c:\Etl\Data\a.csv`:         "/srv/etl/Data/a.csv",
		`C:\\etl\\big\a`:            "/big/a",
		`file:///C:/etl/my%20a.csv`: "/srv/etl/my a.csv",
		`D:\a`:                      "/a",
		`\\NAS\in\a`:                "/mnt/in/a",
		`/etl/a`:                    "/etl/a",
		`C:\etl2\a`:                 `-pathmap='C:\=`,
		`C:\etl\..\a`:               `-pathmap='C:\=`,
		`\\nas\out\a`:               `-pathmap='\\nas\out=`,
	} {
		path, err := files.System{PathMap: pathMap}.Resolve(name)
		if err == nil && path.String() != want || err != nil && (want[0] != '-' || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gives %s, %v; want %s", name, path, err, want)
		}
	}
	for _, bad := range []string{"/a=/b", `C:\etl`, "C:etl=/b", "=/b"} {
		if _, err := files.ParsePathMap(bad); err == nil {
			t.Errorf("%s is accepted", bad)
		}
	}
}
