package mask

import (
	_ "embed" // the table of names
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
)

// zoneTable has a line for each set of zones with the same English names. Its columns are the offset and the summer
// offset in minutes, the short and long name of each, and the zones. Where two lines share a name, the first has it.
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

// matchZoneName finds the zone name that s starts with. The calendar's own names come first, since IST and CST
// mean several zones.
func matchZoneName(s string, c *calendar.Calendar) (offset int64, size int) {
	index := knownZones()
	try := func(zone *zoneNames) {
		if summer, n := zone.match(s); n > size {
			offset, size = zone.offsets[summer], n
		}
	}
	for _, location := range [...]*time.Location{c.Location(), time.Local} {
		if zone := index.byID[calendar.Name(location)]; zone != nil {
			try(zone)
		}
	}
	if size > 0 && (size == len(s) || !isLetter(s[size])) {
		return offset, size
	}
	for _, zone := range index.all {
		try(zone)
	}
	return offset, size
}
