package move

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/internal/workbook"
	"github.com/gooseneck/gooseneck/internal/xmldoc"
	"github.com/gooseneck/gooseneck/pkg/row"
)

type fileTarget struct {
	*Move
	*end
	// old is the file as it is, if it keeps its columns.
	old *source
}

func (m *Move) fileTarget(ctx context.Context, e *end, from *source) (target, error) {
	t, kind, modes := &fileTarget{Move: m, end: e}, e.format.names[0], "replace"
	if e.format.appends {
		modes += " or -mode=append"
	}
	switch {
	case e.format.write == nil:
		return nil, fmt.Errorf("a file of type %s can only be read: -listtargets lists what can be written", kind)
	case e.gzipped && !e.format.isText():
		return nil, fmt.Errorf("a file of type %s cannot be written with gzip", kind)
	case strings.HasPrefix(kind, "xls") && !strings.EqualFold(e.path.Ext(), kind):
		return nil, fmt.Errorf("a workbook must be a file whose name ends in .%s", kind)
	case m.Mode == Upsert || len(m.Keys) > 0:
		return nil, errors.New("-mode=upsert and -keys are for a table, and this is a file")
	case m.Mode == Append && !e.format.appends:
		return nil, fmt.Errorf("rows cannot be appended to a file of type %s", kind)
	case m.To == Standard || e.name == "/dev/stdout":
		return t, nil
	}
	info, err := e.path.Stat()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return t, nil
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder", e.label)
	case !info.Mode().IsRegular():
		return t, nil
	}
	if err := m.mayChange(e.label, modes); err != nil || m.Map == Duplicate || info.Size() == 0 {
		return t, err
	}
	return t, t.readOld(ctx, from)
}

// readOld finds the columns of the file. By default, one that shares none with the source is simply replaced.
func (t *fileTarget) readOld(ctx context.Context, from *source) (err error) {
	t.old, err = t.format.read(ctx, &sourceFile{end: t.end, warn: t.Call.Log.Detailedf})
	switch {
	case err == nil && t.Mode == Append && t.old.isUTF16:
		return fmt.Errorf("%s is in UTF-16, and rows are written in UTF-8: save it as that", t.label)
	case errors.Is(err, errEmpty), err == nil && len(t.old.columns) == 0:
	case t.Mode != Append && t.Map == "" && (err != nil || !slices.ContainsFunc(from.columns, func(c column) bool { return indexOf(t.old.columns, c.Name) >= 0 })):
	default:
		return err
	}
	t.old = nil
	return nil
}

func (t *fileTarget) layout() (columns []column) {
	if t.old != nil {
		for _, c := range t.old.columns {
			columns = append(columns, textColumn(c.Name))
		}
	}
	return columns
}

func (t *fileTarget) needsTypes() bool { return t.format.values != nil }

func (t *fileTarget) plan(_ *source, links []link) error {
	if t.format.values == nil {
		asText(links)
	}
	for n, l := range links {
		if l.from != nil && t.format.values != nil {
			links[n].take(t.format.values(*l.from))
		}
	}
	if t.format.values == nil || strings.HasPrefix(t.format.names[0], "json") {
		t.spellDates(links)
	}
	return nil
}

func (t *fileTarget) addSteps(links []link) {
	if blanks := slices.DeleteFunc(slices.Clone(links), func(l link) bool { return l.from != nil }); len(blanks) > 0 {
		t.add("blanks", step("Constant").With(fields(blanks, func(l link) []string { return []string{"name", l.to.Name, "type", "String"} })))
	}
	t.add("target", t.format.write(t, links))
}

// appended gives the file that rows are added to, or the zero source.
func (t *fileTarget) appended() source {
	if t.Mode == Append && t.old != nil {
		return *t.old
	}
	return source{}
}

func writtenText(l link) []string {
	if l.to.Type == row.String {
		return []string{"name", l.to.Name}
	}
	return []string{"name", l.to.Name, "format", row.StandardMask, "length", number(l.to.Length), "precision", number(l.to.Precision)}
}

func writeCSV(t *fileTarget, links []link) *settings.Node {
	name, compression, separator := t.name, "None", ","
	if t.gzipped {
		name, compression = name[:len(name)-len(".gz")], "GZip"
	}
	if t.format.names[0] == "tsv" {
		separator = "\t"
	} else if strings.HasSuffix(strings.ToLower(name), ".psv") && t.ToType == "" {
		separator = "|"
	}
	old := t.appended()
	return step("TextFileOutput", "file>name", name, "file>append", yes(t.Mode == Append), "separator", cmp.Or(old.separator, separator),
		"enclosure", `"`, "header", "Y", "keep_empty", "Y", "format", cmp.Or(old.lineEnd, "UNIX"), "encoding", "UTF-8", "compression", compression).With(
		fields(links, writtenText))
}

// forJSON leaves a date that is text as it is spelt.
func forJSON(c column) column {
	if c.Type == row.String && c.holds.Kind.HasDate() {
		return c
	}
	if c = c.withItsDigits().typed(); c.Type == row.Binary {
		return c.in(row.String)
	}
	return c.writtenWithPoint()
}

func writeJSON(t *fileTarget, links []link) *settings.Node {
	layout := "lines"
	if t.format.names[0] == "json" {
		layout = "array"
	}
	return step("JsonOutput", "operation_type", "writetofile", "file>name", t.name, "file>append", yes(t.Mode == Append),
		"file>create_parent_folder", "Y", "encoding", "UTF-8", "nrRowsInBloc", "0", "layout", layout).With(
		fields(links, func(l link) []string { return []string{"name", l.to.Name, "is_json", yes(l.to.isJSON)} }))
}

func writeXML(t *fileTarget, links []link) *settings.Node {
	taken := map[string]bool{}
	for _, l := range links {
		taken[l.to.Name] = true
	}
	element := func(field string) string {
		name := elementName(field)
		if name != field {
			for taken[name] {
				name += "_"
			}
			taken[name] = true
			t.Call.Log.Warnf("no XML element can be named %q, so it is %q", field, name)
		}
		return name
	}
	return step("XMLOutput", "file>name", t.name, "encoding", "UTF-8", "xml_main_element", "rows", "xml_repeat_element", "row",
		"file>omit_null_values", "Y", "file>create_parent_folder", "Y").With(
		fields(links, func(l link) []string { return append(writtenText(l), "element", element(l.to.Name)) }))
}

// elementName puts _ for what cannot stand in the name of an element.
func elementName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '.' {
			return r
		}
		return '_'
	}, name)
	if !xmldoc.IsName(name) {
		return "_" + name
	}
	return name
}

// forSheet keeps as text what has more digits than a cell, or lies before its first day.
func forSheet(c column) column {
	switch c = c.typed(); {
	case c.before1900:
		return c.in(row.String)
	case c.Type == row.Timestamp && c.holds.Scale <= 3:
		return c.in(row.Date)
	case c.Type == row.Timestamp, c.Type == row.BigNumber, c.Type == row.Binary:
		return c.in(row.String)
	}
	return c
}

func writeSheet(t *fileTarget, links []link) *settings.Node {
	old, ifExists := t.appended(), "new"
	if old.sheet != "" {
		ifExists = "reuse"
	}
	dot := strings.LastIndexByte(t.name, '.')
	return step("TypeExitExcelWriterStep", "file>name", t.name[:max(dot, 0)], "file>extention", t.name[dot+1:], "file>create_parent", "Y",
		"file>if_file_exists", ifExists, "file>if_sheet_exists", ifExists, "file>sheetname", old.sheet, "header", "Y",
		"startingCell", workbook.CellName(0, old.firstColumn), "appendLines", yes(old.sheet != ""), "appendOmitHeader", "Y").With(
		fields(links, func(l link) []string {
			format := ""
			switch {
			case l.to.holds.Kind == database.KindDate:
				format = "yyyy-mm-dd"
			case l.to.Type == row.Number && l.to.Precision > 0:
				format = "0." + strings.Repeat("0", l.to.Precision)
			case l.to.pointed:
				format = "0.0" + strings.Repeat("#", exactDigits)
			}
			return []string{"name", l.to.Name, "format", format}
		}))
}

// forParquet keeps as text a decimal that has no fixed size, or more digits than other programs read.
func forParquet(c column) column {
	if c.holds.Kind == database.KindDecimal && (c.holds.Size == 0 || c.holds.Size > 38) {
		return c.in(row.String)
	}
	return c.typed()
}

func writeParquet(t *fileTarget, links []link) *settings.Node {
	return step("ParquetOutput", "filename", t.name, "overrideOutput", "Y", "compression", "snappy", "enableDictionary", "Y", "dictPageSize", "64").With(
		fields(links, func(l link) []string {
			return []string{"name", l.to.Name, "type", parquetType(l.to), "nullable", "Y",
				"precision", number(max(l.to.Length, 0)), "scale", number(max(l.to.Precision, 0))}
		}))
}

func parquetType(c column) string {
	unit := "Micros"
	if c.holds.Scale > 6 {
		unit = "Nanos"
	}
	switch {
	case c.holds.Kind == database.KindInstant:
		return "Timestamp" + unit
	case c.Type == row.Timestamp:
		return "LocalTimestamp" + unit
	case c.Type == row.Number && c.Length > 0:
		return "ShortDecimal"
	case c.pointed:
		return "PointedDouble"
	}
	return c.Type.String()
}

// forCube makes a BigNumber of a decimal, since a Number would come back without its zeros.
func forCube(c column) column {
	if c = c.withItsDigits().typed(); c.holds.Kind == database.KindDecimal {
		c.Type = row.BigNumber
	}
	return c
}

func writeCube(t *fileTarget, _ []link) *settings.Node {
	return step("CubeOutput", "file>name", t.name, "file>create_parent_folder", "Y")
}
