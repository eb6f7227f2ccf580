package option

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gooseneck/gooseneck/internal/charset"
)

// maxFileSize is the size in bytes of the largest file of settings.
const maxFileSize = 16 << 20

// readFile gives the bytes of a file of settings, without a byte-order mark.
func (p *parser) readFile(name string) ([]byte, error) {
	if data, known := p.files[name]; known {
		return data, nil
	}
	if name == "" {
		return nil, errors.New("the name of the file is empty")
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxFileSize>>20)
	}
	p.files[name], _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return p.files[name], err
}

func (p *parser) readText(name string) (string, error) {
	data, err := p.readFile(name)
	if err != nil {
		return "", err
	}
	return charset.Charset{}.Decode(data)
}
