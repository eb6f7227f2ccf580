package calc

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/xmldoc"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// mostLoaded is the most bytes of files that one batch may hold.
const mostLoaded = 1 << 30

func fileFunctions() map[string]function {
	return map[string]function{
		"MD5":     digest(md5.New),
		"SHA1":    digest(sha1.New),
		"CRC32":   checksum(crc32.NewIEEE),
		"ADLER32": checksum(adler32.New),
		"LOAD_FILE_CONTENT_BINARY": {row.Binary, func(c *Call) term {
			names := c.plain(c.A)
			return names.then(row.Binary, func(v *row.Vector, bad *row.Faults) *row.Vector {
				room := int64(mostLoaded)
				return c.readEach(v, row.Binary, row.Value{}, bad, func(r cancellable) (row.Value, error) {
					var content bytes.Buffer
					var err error
					size := r.file.Size() // -1 for a pipe
					if size <= room {
						content.Grow(int(size) + 1 + bytes.MinRead)
						size, err = content.ReadFrom(io.LimitReader(r, room+1))
					}
					if size > room {
						return row.Value{}, errors.New("this file and those of the rows just before it hold more than 1 GiB")
					}
					room -= size
					return row.Text(row.Freeze(content.Bytes())), err
				})
			})
		}},
		"GET_FILE_ENCODING": {row.String, func(c *Call) term {
			usual, _ := c.Planner.Vars.Get("file.encoding")
			return ofFile(row.String, row.Value{}, func(r cancellable) (row.Value, error) {
				start, err := io.ReadAll(io.LimitReader(r, 4096))
				return row.Text(cmp.Or(evidentEncoding(start), usual, "UTF-8")), err
			}).compile(c)
		}},
		"CHECK_XML_FILE_WELL_FORMED": ofFile(row.Boolean, row.Bool(false), func(r cancellable) (row.Value, error) {
			return row.Bool(isWellFormed(r)), nil
		}),
		"CHECK_XML_WELL_FORMED": {row.Boolean, func(c *Call) term {
			return c.as(c.A, row.Binary).then(row.Boolean, func(v *row.Vector, _ *row.Faults) *row.Vector {
				verdicts := row.NewBuilder(row.Boolean, v.Len())
				for i := range v.Len() {
					verdicts.Append(row.Bool(isWellFormed(strings.NewReader(v.Text(i)))))
				}
				return verdicts.Vector()
			})
		}},
	}
}

func digest(newHash func() hash.Hash) function {
	return ofFile(row.String, row.Value{}, func(r cancellable) (row.Value, error) {
		h := newHash()
		_, err := io.Copy(h, r)
		return row.Text(hex.EncodeToString(h.Sum(nil))), err
	})
}

func checksum(newHash func() hash.Hash32) function {
	return ofFile(row.Integer, row.Int(0), func(r cancellable) (row.Value, error) {
		h := newHash()
		_, err := io.Copy(h, r)
		return row.Int(int64(h.Sum32())), err
	})
}

func isWellFormed(document io.Reader) bool {
	text, err := xmldoc.Decode(document, charset.Charset{})
	for scanner := xmldoc.NewScanner(text); err == nil; {
		err = scanner.Next()
	}
	return errors.Is(err, io.EOF)
}

// evidentEncoding names the encoding that the start of a file shows, if it shows one.
func evidentEncoding(start []byte) string {
	switch {
	case bytes.HasPrefix(start, []byte{0xff, 0xfe}):
		return "UTF-16LE"
	case bytes.HasPrefix(start, []byte{0xfe, 0xff}):
		return "UTF-16BE"
	case bytes.ContainsFunc(start, func(r rune) bool { return r >= 0x80 && r != '\uFFFD' }):
		return "UTF-8"
	}
	return ""
}

// ofFile makes a function of the content of the file that A names. It gives absent for no name or no file.
func ofFile(result row.Type, absent row.Value, read func(cancellable) (row.Value, error)) function {
	return function{result, func(c *Call) term {
		return c.plain(c.A).then(result, func(names *row.Vector, bad *row.Faults) *row.Vector {
			return c.readEach(names, result, absent, bad, read)
		})
	}}
}

func (c *Call) readEach(
	names *row.Vector, result row.Type, absent row.Value, bad *row.Faults, read func(cancellable) (row.Value, error),
) *row.Vector {
	values := row.NewBuilder(result, names.Len())
	for i := range names.Len() {
		value, err := absent, error(nil)
		if names.Text(i) != "" {
			value, err = c.readFile(names.Text(i), read)
		}
		if errors.Is(err, fs.ErrNotExist) && !c.NeedsFiles {
			value = absent
		} else if err != nil {
			bad.Add(i, c.A, err)
			value = row.Value{}
		}
		values.Append(value)
	}
	return values.Vector()
}

func (c *Call) readFile(name string, read func(cancellable) (row.Value, error)) (row.Value, error) {
	path, err := c.Planner.Env.Files.Resolve(name)
	if err != nil {
		return row.Value{}, err
	}
	file, err := path.Open()
	if err != nil {
		return row.Value{}, err
	}
	defer file.Close()
	return read(cancellable{c.Planner.Task().Context(), file})
}

// cancellable stops a long read when the run ends.
type cancellable struct {
	ctx  context.Context
	file *files.Input
}

func (r cancellable) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.file.Read(p)
}
