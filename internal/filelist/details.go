package filelist

import (
	"path/filepath"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// RootURI is the root of every local file, as Kettle spells it.
const RootURI = "file:///"

// Details names the fields that describe the file from which a row was read. Embed it.
type Details struct {
	ShortNameField string `kettle:"shortFileFieldName,vars" inject:"FILE_SHORT_FILE_FIELDNAME"`                   // field for the name without its folder
	ExtensionField string `kettle:"extensionFieldName,vars" inject:"FILE_EXTENSION_FIELDNAME"`                    // field for the extension
	FolderField    string `kettle:"pathFieldName,vars" inject:"FILE_PATH_FIELDNAME"`                              // field for the folder
	SizeField      string `kettle:"sizeFieldName,vars" inject:"FILE_SIZE_FIELDNAME"`                              // field for the size in bytes
	HiddenField    string `kettle:"hiddenFieldName,vars" inject:"FILE_HIDDEN_FIELDNAME"`                          // field for whether the file is hidden
	ModifiedField  string `kettle:"lastModificationTimeFieldName,vars" inject:"FILE_LAST_MODIFICATION_FIELDNAME"` // field for the time of the last change
	URIField       string `kettle:"uriNameFieldName,vars" inject:"FILE_URI_FIELDNAME"`                            // field for the URI
	RootURIField   string `kettle:"rootUriNameFieldName,vars" inject:"FILE_ROOT_URI_FIELDNAME"`                   // field for the URI of the root
}

type detail struct {
	name   string
	typ    row.Type
	length int
}

func (d *Details) all() [8]detail {
	return [...]detail{
		{d.ShortNameField, row.String, 100}, {d.ExtensionField, row.String, 100}, {d.FolderField, row.String, 100},
		{d.SizeField, row.Integer, 9}, {d.HiddenField, row.Boolean, -1}, {d.ModifiedField, row.Date, -1},
		{d.URIField, row.String, 100}, {d.RootURIField, row.String, 100},
	}
}

// DetailFields gives the fields that have a name, in Kettle's order.
func (d *Details) DetailFields(rules *row.Rules) row.Fields {
	var fields row.Fields
	for _, one := range d.all() {
		if one.name != "" {
			f := rules.NewField(one.name, one.typ)
			f.Length = one.length
			fields = append(fields, f)
		}
	}
	return fields
}

// DetailValues gives the values of [Details.DetailFields] for a file.
func (d *Details) DetailValues(path files.Path) ([]row.Value, error) {
	if *d == (Details{}) {
		return nil, nil
	}
	info, err := path.Stat()
	if err != nil {
		return nil, err
	}
	all := [...]row.Value{
		row.Text(path.Base()), row.Text(path.Ext()), row.Text(path.Dir().String()),
		row.Int(info.Size()), row.Bool(IsHidden(path)), row.Int(info.ModTime().UnixMilli()),
		row.Text(URI(path)), row.Text(RootURI),
	}
	var values []row.Value
	for n, one := range d.all() {
		if one.name != "" {
			values = append(values, all[n])
		}
	}
	return values, nil
}

// Columns gives a column of n rows for each of the fields, which repeats the value of the same position.
func Columns(fields row.Fields, values []row.Value, n int) []*row.Vector {
	columns := make([]*row.Vector, len(fields))
	for c := range fields {
		columns[c] = row.Repeat(fields[c].Type, values[c], n)
	}
	return columns
}

// IsHidden reports whether the name of a file starts with a dot.
func IsHidden(path files.Path) bool { return strings.HasPrefix(path.Base(), ".") }

// URI gives the value of a file's URI field, in which Kettle escapes nothing.
func URI(path files.Path) string {
	return RootURI + strings.TrimPrefix(filepath.ToSlash(path.String()), "/")
}
