package files

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

const onWindows = runtime.GOOS == "windows"

// System is the file system as one run sees it. The zero value is ready to use.
type System struct {
	WorkingDir string // the folder of relative names; empty means the process's, which is looked up each time
	PathMap    PathMap
	Mounts     *Mounts // nil refuses all URLs but file:
}

// Resolve turns a name whose variables have been replaced into a Path. The name is a relative or absolute
// path or a URL, and a backslash in it is a separator. Resolve does not look at the file, nor connect.
func (s System) Resolve(name string) (Path, error) {
	p, err := s.resolve(name, 0)
	if err == nil {
		p, err = s.Mounts.supplied(p)
	}
	return s.Mounts.withHeld(p), err
}

func (s System) resolve(name string, depth int) (Path, error) {
	if strings.TrimSpace(name) == "" {
		return Path{}, errors.New("the file name is empty")
	}
	local := strings.ReplaceAll(name, `\`, "/")
	switch scheme := schemeOf(local); {
	case strings.EqualFold(scheme, "file"):
		local = fromURL(local[len("file:"):])
	case scheme != "":
		return s.resolveURL(strings.ToLower(scheme), name[len(scheme)+1:], depth)
	}
	if folder, rest, mapped := s.PathMap.apply(local); mapped {
		s.PathMap = PathMap{}
		path, err := s.resolve(folder, depth)
		if err != nil {
			return path, err
		}
		return path.Join(rest), nil
	}
	if !onWindows {
		if hasDrive(local) {
			return Path{}, unmappedDrive(name, local[:2])
		}
		if strings.HasPrefix(name, `\\`) {
			return Path{}, unmappedShare(name)
		}
	}
	local = filepath.FromSlash(local)
	if s.WorkingDir != "" && !filepath.IsAbs(local) && !strings.HasPrefix(local, `\`) {
		local = filepath.Join(s.WorkingDir, local)
	}
	absolute, err := filepath.Abs(local)
	if err != nil {
		return Path{}, fmt.Errorf("cannot find the folder of %s: %w", name, err)
	}
	return Path{name: absolute}, nil
}

type unsupportedScheme string

func (s unsupportedScheme) Error() string {
	return fmt.Sprintf("%s: URLs are not supported: name a local file", string(s))
}

func (unsupportedScheme) Unwrap() error { return errors.ErrUnsupported }

// schemeOf returns the scheme of a URL, and "" for a plain name, even one such as "run:7.csv".
func schemeOf(name string) string {
	scheme, rest, found := strings.Cut(name, ":")
	if !found || len(scheme) < 2 || strings.ContainsAny(scheme, "/ ${%") {
		return ""
	}
	switch strings.ToLower(scheme) {
	case "file", "zip", "jar", "tar", "tgz", "tbz2", "gz", "bz2", "res", "ram", "mime":
		return scheme
	}
	if strings.HasPrefix(rest, "/") {
		return scheme
	}
	return ""
}

func hasDrive(name string) bool {
	return len(name) >= 2 && name[1] == ':' && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z' &&
		(len(name) == 2 || name[2] == '/')
}

// fromURL returns the path in what follows "file:". Kettle takes any number of slashes, and on Unix no host.
func fromURL(rest string) string {
	if after, found := strings.CutPrefix(rest, "//localhost/"); found {
		rest = "/" + after
	}
	bare := strings.TrimLeft(rest, "/")
	switch slashes := len(rest) - len(bare); {
	case slashes == 0 || hasDrive(bare):
		rest = bare
	case onWindows && slashes != 1 && slashes != 3:
		rest = "//" + bare
	}
	return unescape(rest)
}

// unescape decodes %XX. Unlike net/url it leaves any other "%" alone, because users add plain names to the
// URL in a directory variable, and it leaves %%NAME%% for the check on writing to find.
func unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) && (i == 0 || text[i-1] != '%') {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}
