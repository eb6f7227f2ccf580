//go:build !windows

package spill

import "os"

func createNameless(folder string) (*os.File, error) {
	file, err := os.CreateTemp(folder, "gooseneck-spill-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
