package archive

import (
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/files"
)

// Folder is where archives are unpacked. It gives no path that leads out of it, by name or through a link.
type Folder struct {
	path, real files.Path
	made       map[files.Path]bool
}

// In gives the Folder at path, which must exist.
func In(path files.Path) (*Folder, error) {
	resolved, err := path.Real()
	return &Folder{path: path, real: resolved, made: map[files.Path]bool{path: true}}, err
}

// File gives the path of the file that has a relative name, and makes the folders above it.
func (f *Folder) File(name string) (files.Path, error) {
	path := f.path.Join(name)
	if err := f.ensure(path.Dir()); err != nil {
		return path, err
	}
	return path, f.checkLink(path)
}

// Subfolder makes the folder that has a relative name, and gives its path.
func (f *Folder) Subfolder(name string) (files.Path, error) {
	path := f.path.Join(name)
	return path, f.ensure(path)
}

func (f *Folder) ensure(folder files.Path) error {
	if f.made[folder] {
		return nil
	}
	if _, inside := folder.Rel(f.path); !inside {
		return fmt.Errorf("%s is outside the target folder %s", folder, f.path)
	}
	if err := f.ensure(folder.Dir()); err != nil {
		return err
	}
	if err := f.checkLink(folder); err != nil {
		return err
	}
	err := folder.MkdirAll()
	f.made[folder] = err == nil
	return err
}

func (f *Folder) checkLink(path files.Path) error {
	if !path.IsLink() {
		return nil
	}
	resolved, err := path.Real()
	if _, inside := resolved.Rel(f.real); err != nil || !inside {
		return fmt.Errorf("%s is a link that leads out of the target folder %s, or nowhere", path, f.path)
	}
	return nil
}
