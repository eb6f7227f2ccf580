package calendar

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for machines without a zone database
)

var zones sync.Map // id to *time.Location

// Zone returns the time zone with one of Java's ids, such as Europe/Berlin, GMT+02:00 or PST. The empty id is
// time.Local. An unknown id is an error, where Java takes GMT.
func Zone(id string) (*time.Location, error) {
	if id == "" {
		return time.Local, nil
	}
	if zone, ok := zones.Load(id); ok {
		return zone.(*time.Location), nil
	}
	zone, ok := offsetZone(id)
	if !ok {
		var err error
		if zone, err = time.LoadLocation(regionOf(id)); err != nil || id == "Local" {
			return nil, fmt.Errorf("there is no time zone %q; write it as in Europe/Berlin, UTC or GMT+02:00", id)
		}
	}
	kept, _ := zones.LoadOrStore(id, zone)
	return kept.(*time.Location), nil
}

// Name returns the id of a zone. For time.Local that is the id that the machine is set to, where it can be told.
func Name(zone *time.Location) string {
	if name := zone.String(); name != "Local" {
		return name
	}
	return localName()
}

var localName = sync.OnceValue(func() string {
	path, _ := os.Readlink("/etc/localtime")
	if _, id, ok := strings.Cut(path, "zoneinfo/"); ok {
		return id
	}
	abbreviation, _ := time.Now().Zone()
	return abbreviation
})

// offsetZone reads the ids with a fixed offset: GMT+2, GMT+0200, GMT+02:00, EST, MST and HST.
func offsetZone(id string) (*time.Location, bool) {
	switch id {
	case "EST":
		return time.FixedZone(id, -5*3600), true
	case "MST":
		return time.FixedZone(id, -7*3600), true
	case "HST":
		return time.FixedZone(id, -10*3600), true
	}
	if !strings.HasPrefix(id, "GMT+") && !strings.HasPrefix(id, "GMT-") {
		return nil, false
	}
	hh, mm, colon := strings.Cut(id[4:], ":")
	if !colon {
		if mm = "00"; len(hh) > 2 {
			hh, mm = hh[:len(hh)-2], hh[len(hh)-2:]
		}
	}
	hours, errHours := strconv.ParseUint(hh, 10, 8)
	minutes, errMinutes := strconv.ParseUint(mm, 10, 8)
	if errHours != nil || errMinutes != nil || len(hh) > 2 || len(mm) != 2 || hours > 23 || minutes > 59 {
		return nil, false
	}
	seconds := int(hours*3600 + minutes*60)
	if id[3] == '-' {
		seconds = -seconds
	}
	return time.FixedZone(fmt.Sprintf("%s%02d:%02d", id[:4], hours, minutes), seconds), true
}

// shortIDs are Java's three-letter ids that the zone database lacks.
const shortIDs = ` ACT=Australia/Darwin AET=Australia/Sydney AGT=America/Argentina/Buenos_Aires ART=Africa/Cairo` +
	` AST=America/Anchorage BET=America/Sao_Paulo BST=Asia/Dhaka CAT=Africa/Harare CNT=America/St_Johns` +
	` CST=America/Chicago CTT=Asia/Shanghai EAT=Africa/Addis_Ababa ECT=Europe/Paris IET=America/Indiana/Indianapolis` +
	` IST=Asia/Kolkata JST=Asia/Tokyo MIT=Pacific/Apia NET=Asia/Yerevan NST=Pacific/Auckland PLT=Asia/Karachi` +
	` PNT=America/Phoenix PRT=America/Puerto_Rico PST=America/Los_Angeles SST=Pacific/Guadalcanal VST=Asia/Ho_Chi_Minh`

func regionOf(id string) string {
	_, rest, ok := strings.Cut(shortIDs, " "+id+"=")
	if !ok {
		return id
	}
	region, _, _ := strings.Cut(rest, " ")
	return region
}
