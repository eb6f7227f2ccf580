// Package metastore reads what Kettle's editor keeps in its metastore, such as named VFS connections.
package metastore

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Element is one thing that the metastore holds.
type Element struct {
	Kind, Name string
	Values     map[string]string
}

// Folders gives where a run looks, in order: in its file repository, which may be zero, and in the user's own.
func Folders(vars *variables.Scope, repository files.Path) []files.Path {
	var folders []files.Path
	if !repository.IsZero() && repository.IsLocal() {
		folders = append(folders, repository.Join(".meta"))
	}
	chosen, _ := vars.Get("PENTAHO_METASTORE_FOLDER")
	home, _ := vars.Get("user.home")
	if own, err := (files.System{}).Resolve(cmp.Or(chosen, os.Getenv("PENTAHO_METASTORE_FOLDER"), filepath.Join(home, ".pentaho"))); err == nil {
		folders = append(folders, own)
	}
	return folders
}

// Read gives the elements whose kinds are wanted.
func Read(folders []files.Path, wanted func(kind string) bool) ([]Element, error) {
	var elements []Element
	for _, folder := range folders {
		if folder = folder.Join("metastore/pentaho"); !folder.IsDir() {
			continue
		}
		for entry, err := range folder.Walk(true) {
			if err != nil {
				return nil, err
			}
			path := entry.Path
			if kind := path.Dir().Base(); wanted(kind) && !entry.IsDir && path.Ext() == "xml" && !strings.HasPrefix(path.Base(), ".") {
				element, err := read(path)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", path, err)
				}
				elements = append(elements, element)
			}
		}
	}
	return elements, nil
}

func read(path files.Path) (Element, error) {
	in, err := path.Open()
	if err != nil {
		return Element{}, err
	}
	defer in.Close()
	root, err := settings.Parse(in)
	if err != nil {
		return Element{}, err
	}
	element := Element{Kind: path.Dir().Base(), Values: map[string]string{}}
	element.Name = cmp.Or(root.Value("name"), strings.TrimSuffix(path.Base(), ".xml"))
	for child := range root.Child("children").All("child") {
		element.Values[child.Value("id")] = child.Value("value")
	}
	return element, nil
}
