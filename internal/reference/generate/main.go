// Generate writes docs/reference or, with -check, fails if that is stale.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gooseneck/gooseneck/internal/reference"
)

func main() {
	root := flag.String("root", ".", "the module's folder")
	check := flag.Bool("check", false, "write nothing, and fail if a page is stale")
	flag.Parse()
	if err := generate(*root, *check); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func generate(root string, check bool) error {
	pages, err := reference.Make(root)
	if err != nil {
		return err
	}
	folder := filepath.Join(root, "docs", "reference")
	if !check {
		return pages.Write(folder)
	}
	stale, err := pages.Stale(folder)
	if err == nil && len(stale) > 0 {
		return fmt.Errorf("%s is stale (%s): run go generate ./internal/reference", folder, strings.Join(stale, ", "))
	}
	return err
}
