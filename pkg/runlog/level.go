package runlog

import (
	"strconv"
	"strings"
)

// Level says how much is logged. Each level includes those before it.
type Level uint8

// Kettle's log levels.
const (
	Nothing Level = iota
	Error
	Minimal
	Basic
	Detailed
	Debug
	Rowlevel
)

var levelNames = [...]string{"Nothing", "Error", "Minimal", "Basic", "Detailed", "Debug", "Rowlevel"}

// ParseLevel finds a level by its name, in any letter case. For any other text it returns Basic and false.
func ParseLevel(name string) (Level, bool) {
	name = strings.TrimSpace(name)
	for level, known := range levelNames {
		if strings.EqualFold(name, known) {
			return Level(level), true
		}
	}
	return Basic, false
}

// String returns the level's name as Kettle spells it.
func (l Level) String() string {
	if int(l) >= len(levelNames) {
		return "Level(" + strconv.Itoa(int(l)) + ")"
	}
	return levelNames[l]
}

// MarshalText returns the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a level as .ktr and .kjb files spell it: "Basic" or "log_level_basic".
// Any other text means Basic, as in Kettle, whose old versions saved translated descriptions here.
func (l *Level) UnmarshalText(text []byte) error {
	name := strings.ToLower(strings.TrimSpace(string(text)))
	*l, _ = ParseLevel(strings.TrimPrefix(name, "log_level_"))
	return nil
}
