package outfile

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/gooseneck/gooseneck/pkg/files"
)

// NeedFolder gives an error unless a folder is there or, with create, can be made.
func NeedFolder(folder files.Path, create bool) error {
	switch info, err := folder.Stat(); {
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is a file, and a folder is needed", folder)
	case err != nil && create:
		return folder.MkdirAll()
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the folder %s does not exist, and the setting to make it is off", folder)
	default:
		return err
	}
}
