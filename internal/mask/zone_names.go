package mask

import (
	_ "embed" // the table of names
	"strconv"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/calendar"
)

// zoneTable has a line for each set of zones with the same English names. Its columns are the offset and the summer
// offset in minutes, the short and long name of each, and the zones. Where two lines share a name, the first has it.
// The names are those that Java 17 prints with -Djava.locale.providers=COMPAT.
//
//go:embed zones.tsv
var zoneTable string

// zoneNames holds the names and offsets of standard time, then of summer time.
type zoneNames struct {
	names
	offsets [2]int64
}

type zoneIndex struct {
	all  []*zoneNames
	byID map[string]*zoneNames
}

var knownZones = sync.OnceValue(func() zoneIndex {
	index := zoneIndex{byID: map[string]*zoneNames{}}
	for line := range strings.Lines(zoneTable) {
		columns := strings.Split(line, "\t")
		zone := &zoneNames{names: names{short: columns[2:4], long: columns[4:6]}}
		for i := range zone.offsets {
			minutes, _ := strconv.Atoi(columns[i])
			zone.offsets[i] = int64(minutes) * calendar.Minute
		}
		index.all = append(index.all, zone)
		for id := range strings.FieldsSeq(columns[6]) {
			index.byID[id] = zone
		}
	}
	return index
})

func appendZoneName(dst []byte, c *calendar.Calendar, millis int64, long bool) []byte {
	zone := knownZones().byID[calendar.Name(c.Location())]
	if zone == nil {
		return appendOffset(append(dst, "GMT"...), c.Offset(millis), 3)
	}
	summer := 0
	if c.InSummerTime(millis) {
		summer = 1
	}
	return append(dst, zone.name(summer, long)...)
}

// ownZone says whether a text names the mask's own zone, whose offsets of the past are known, and which time of it.
type ownZone uint8

const (
	notOwnZone ownZone = iota
	ownStandard
	ownSummer
)

// matchZoneName finds the zone name that s starts with, and its offset today. The calendar's own names come first,
// since IST and CST mean several zones.
func matchZoneName(s string, c *calendar.Calendar) (offset int64, own ownZone, size int) {
	index := knownZones()
	isWord := func(size int) bool { return size > 0 && (size == len(s) || !isLetter(s[size])) }
	if zone := index.byID[calendar.Name(c.Location())]; zone != nil {
		if summer, size := zone.match(s); isWord(size) {
			return zone.offsets[summer], ownStandard + ownZone(summer), size
		}
	}
	for _, zone := range index.all {
		if summer, size := zone.match(s); isWord(size) {
			return zone.offsets[summer], notOwnZone, size
		}
	}
	return 0, notOwnZone, 0
}
