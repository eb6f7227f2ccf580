package database_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/dbtest"
	"github.com/gooseneck/gooseneck/internal/jobtest"
)

func TestMySQLBulkLoad(t *testing.T) {
	const all, name = "SELECT id, name FROM pets ORDER BY id", "it's.csv"
	local := tags("tablename", "pets", "filename", name, "localinfile", "Y")
	file := func(text string) map[string]string { return map[string]string{name: text} }
	runOn(t, dbtest.New(t, dbtest.MariaDB), "MYSQL_BULK_LOAD", dbCase{jobtest.Case{
		Name: "duplicates are passed over", Files: file("2\ttwin\n3\tcat\n"), WantResultFiles: []string{name},
		Settings: local + tags("separator", `\t`, "addfiletoresult", "Y", "prorityvalue", "1"),
	}, all, `1 | "ant"
		2 | "bee"
		3 | "cat"`}, dbCase{jobtest.Case{
		Name: "every setting", Files: file("title\r\n>'a;b';2\r\n>c^;;3\r\n"),
		Settings: local + tags("separator", ";", "enclosed", "'", "escaped", "^", "linestarted", "&gt;", "lineterminated", `\r\n`,
			"ignorelines", "1", "listattribut", "name, id", "replacedata", "Y", "prorityvalue", "2"),
	}, all, `1 | "ant"
		2 | "a;b"
		3 | "c;"`}, dbCase{jobtest.Case{
		Name: "a backslash alone, and a field that is not wanted", Files: file("3\t\\N\tmore\n"),
		Settings: local + tags("escaped", `\`, "listattribut", "id,name"),
	}, all, `1 | "ant"
		2 | "bee"
		3 | null`}, dbCase{jobtest.Case{
		Name: "a byte-order mark", Files: file("\ufeff3\tcat\n"), Settings: local,
	}, all, `1 | "ant"
		2 | "bee"
		3 | "cat"`}, dbCase{jobtest.Case{
		Name: "a cut value undoes the load", Files: file(strings.Repeat("1\ttwin\n", 100) + "3\tcat\n4\thippopotamus\n"), Settings: local,
		WantErr: "column 'name' at row 102",
	}, all, `1 | "ant"
		2 | "bee"`}, dbCase{Case: jobtest.Case{Name: "no file", Settings: local, WantErr: name}})
}

func TestMySQLFileAndBack(t *testing.T) {
	db := dbtest.New(t, dbtest.MariaDB)
	db.Exec(t, pets)
	folder, err := os.MkdirTemp("", "bulk") //nolint:usetesting // the server has to get at it
	if err != nil || os.Chmod(folder, 0o777) != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(folder)
	name := filepath.Join(folder, "pet's.csv")
	entry := func(kind, settings, wantErr string) {
		t.Helper()
		jobtest.Case{
			Type: kind, Vars: db.Vars(t, nil), WantErr: wantErr,
			Settings: settings + tags("connection", "db", "tablename", "pets", "filename", name, "separator", ",", "enclosed", `"`, "outdumpvalue", "0"),
		}.Check(t)
	}
	entry("MYSQL_BULK_FILE", tags("optionenclosed", "Y", "lineterminated", `;\n`, "limitlines", "1", "listcolumn", "id,name", "highpriority", "Y"), "")
	if text, err := os.ReadFile(name); string(text) != "1,\"ant\";\n" {
		t.Fatalf("the file has %q: %v", text, err)
	}
	entry("MYSQL_BULK_FILE", tags("iffileexists", "2"), "exists already")
	entry("MYSQL_BULK_FILE", tags("iffileexists", "1"), "")
	entry("MYSQL_BULK_FILE", tags("iffileexists", "0"), "")
	if more, _ := filepath.Glob(filepath.Join(folder, "pet's_*.csv")); len(more) != 1 {
		t.Errorf("the files with a time in their name are %q", more)
	}
	db.Exec(t, "DELETE FROM pets")
	entry("MYSQL_BULK_LOAD", tags("lineterminated", `;\n`), "")
	db.Want(t, "SELECT id, name FROM pets", `1 | "ant"`)
}
