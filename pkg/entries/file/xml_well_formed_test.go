package file_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/jobtest"
)

func TestXMLWellFormed(t *testing.T) {
	folder := lines(`source_filefolder=d wildcard=.*\.xml`)
	cases := []jobtest.Case{
		{Name: "good", Settings: folder, WantResultFiles: []string{"d/a.xml"}},
		{
			Name: "bad", Settings: folder + tags("include_subfolders", "resultfilenames=only_bad_formed_filenames"),
			WantErr: "b.xml line 2: this is not well-formed XML", WantResultFiles: []string{"d/s/b.xml"},
		},
		{
			Name: "too few", WantFalse: true, WantResultFiles: []string{"d/a.xml"},
			Settings: folder + tags("success_condition=success_when_at_least", "nr_errors_less_than=2"),
		},
		{Name: "missing", Settings: lines("source_filefolder=x"), WantErr: "x does not exist"},
	}
	for n := range cases {
		cases[n].Type, cases[n].Files = "XML_WELL_FORMED", tree{"d/a.xml": "<a/>", "d/n.txt": "", "d/s/b.xml": "<a>\n</b>"}
	}
	jobtest.Run(t, cases...)
}
