package override

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

var (
	extension = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.*[^/\\])\.(\w+)$`) })
	// A table's name goes into a query, so it is words, quoted words and variables, with dots between them.
	tableName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^([\\pL\\pN_.#]|\\$\\{[^}]+\\}|\"[^\"]+\"|`[^`]+`|\\[[^\\]]+\\])+$")
	})
)

// setFile makes one file the step's only one.
func (d *declared) setFile(name string) error {
	if d.isOn("accept_filenames", "filefield", "isinfields", "filenameinfield") ||
		d.has("filename") && (d.Value("filename_field") != "" || d.has("filenamefield")) && len(d.hops("to")) > 0 {
		return errors.New("it takes the names of its files from a field")
	}
	switch {
	case d.byPath["file/name"].List:
		d.Child("file").Remove("name", "filemask", "exclude_filemask", "file_required", "include_subfolders")
		d.Set(name, "file", "name")
		if d.has("file/file_required") {
			d.Set("Y", "file", "file_required")
		}
		return nil
	case d.has("file/extention"):
		added := map[string]string{"gzip": ".gz", "zip": ".zip"}[strings.ToLower(d.Value("compression"))]
		name = strings.TrimSuffix(name, added) // which the step puts back
		if parts := extension().FindStringSubmatch(name); parts != nil {
			name = parts[1]
			d.Set(parts[2], "file", "extention")
		}
	case d.has("specification_method"): // it calls another file
		CallByFile(d.Node)
	}
	return d.setFirst("file", name, "file/name", "filename", "file_dbf")
}

func (d *declared) setTable(name string) error {
	if d.isOn("tablename_in_field") {
		return errors.New("it takes the names of its tables from a field")
	}
	if !d.has("variables_active") { // which only Table input has
		return d.setFirst("table", name, "table", "lookup/table", "tablename")
	}
	if quoted, known := d.quoteTable(name); known {
		name = quoted
	} else if !tableName().MatchString(name) {
		return fmt.Errorf("%q is not the name of a table: put it in the database's quotes, or set the query", name)
	}
	return d.setQuery("SELECT * FROM " + name)
}

// quoteTable quotes the parts of a plain name as Table output would. Unquoted, user would be no table but a function.
func (d *declared) quoteTable(name string) (quoted string, known bool) {
	if strings.ContainsAny(name, "\"`[$%#") {
		return "", false
	}
	call := run.NewEnv(d.vars).Call(runlog.Discard())
	call.Env.Files.Mounts.Offline = true
	db, err := database.Find(&call, d.doc, d.Value("connection"))
	if err != nil {
		return "", false
	}
	return strings.Join(db.QuoteAll(strings.Split(name, ".")), "."), true
}

func (d *declared) setQuery(query string) error {
	if _, found := variables.FindReference(query); found {
		replaced := false
		for _, flag := range []string{"variables_active", "replace_variables", "replace_vars", "usevariablesubstitution"} {
			if d.has(flag) {
				d.Set("Y", flag)
				replaced = true
			}
		}
		if !replaced {
			var err error
			if query, err = d.expand(query); err != nil {
				return err
			}
		}
	}
	if d.has("sqlfromfile") {
		d.Set("F", "sqlfromfile")
	}
	if strings.TrimSpace(query) == "" {
		return errors.New("the query is empty")
	}
	return d.setFirst("query", query, "sql")
}
