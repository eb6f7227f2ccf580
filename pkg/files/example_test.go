package files_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/gooseneck/gooseneck/pkg/files"
)

func Example() {
	work, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(work)
	report, _ := files.System{WorkingDir: work}.Resolve(`out\report.csv`)

	// The header is written only to a file that has no content yet.
	options := files.WriteOptions{Append: true, MakeFolders: true, Header: []byte("city\n")}
	fmt.Println(report.WriteAll(options, []byte("Oslo\n")))
	fmt.Println(report.WriteAll(options, []byte("Lagos\n")))

	// A write that fails leaves the file as it was.
	fmt.Println(report.Write(files.WriteOptions{}, func(w io.Writer) error {
		fmt.Fprint(w, "Mum")
		return errors.New("the source broke off")
	}))

	content, _ := report.ReadAll(1 << 20)
	fmt.Printf("%s has %q\n", report.Base(), content)
	// Output:
	// <nil>
	// <nil>
	// the source broke off
	// report.csv has "city\nOslo\nLagos\n"
}
