package files

import (
	"fmt"
	"path"
	"strings"
)

// PathMapVariable is the variable of kettle.properties that holds mappings, with ";" between them.
const PathMapVariable = "GOOSENECK_PATHMAP"

// PathMap says where the folders of a Windows machine are on this one. The zero value maps nothing.
type PathMap struct{ mappings []mapping }

type mapping struct{ from, to string } // from has "/" between its parts, and none at its end

// ParsePathMap reads mappings such as `C:\etl=/srv/etl`. Of two for one folder, the later counts.
func ParsePathMap(texts ...string) (PathMap, error) {
	var m PathMap
	for _, text := range texts {
		if strings.TrimSpace(text) == "" {
			continue
		}
		from, to, _ := strings.Cut(text, "=")
		from, to = strings.TrimSpace(from), strings.TrimSpace(to)
		folder, isWindows := windowsName(strings.ReplaceAll(from, `\`, "/"))
		if !isWindows {
			return m, fmt.Errorf(`%q is not a folder on a Windows drive or share, such as C:/etl or //server/share`, from)
		}
		if to == "" {
			return m, fmt.Errorf("%s is mapped to nothing: write %[1]s=FOLDER", from)
		}
		m.mappings = append(m.mappings, mapping{folder, strings.TrimRight(to, `/\`)})
	}
	return m, nil
}

// windowsName cleans a name on a drive or a share, so that ".." cannot lead out of the folder that it is mapped to.
func windowsName(name string) (string, bool) {
	var clean string
	switch {
	case hasDrive(name):
		clean = name[:2] + path.Clean("/"+name[2:])
	case len(name) > 2 && name[:2] == "//" && name[2] != '/':
		clean = "/" + path.Clean(name)
	}
	return strings.TrimSuffix(clean, "/"), clean != ""
}

// apply finds the longest mapped folder that holds name, in any letter case, as Windows would.
func (m PathMap) apply(name string) (folder, rest string, mapped bool) {
	if len(m.mappings) == 0 {
		return "", "", false
	}
	name, _ = windowsName(name)
	longest := 0
	for _, one := range m.mappings {
		n := len(one.from)
		if n >= longest && n <= len(name) && strings.EqualFold(name[:n], one.from) && (n == len(name) || name[n] == '/') {
			folder, rest, longest = one.to+"/", name[n:], n
		}
	}
	return folder, rest, longest > 0
}

func unmappedDrive(name, drive string) error {
	return fmt.Errorf(`%s names the Windows drive %s, which this system does not have: map it with -pathmap='%[2]s\=/some/folder'`,
		name, drive)
}

func unmappedShare(name string) error {
	parts := strings.FieldsFunc(name, func(c rune) bool { return c == '\\' || c == '/' })
	return fmt.Errorf(`%s is a Windows network (UNC) path: mount the share and map it with -pathmap='\\%s=/some/folder'`,
		name, strings.Join(parts[:min(2, len(parts))], `\`))
}
