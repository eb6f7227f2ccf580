// Package calendar is Java's calendar: Gregorian from 15 October 1582 and Julian before, on milliseconds since 1970.
//
// Years are astronomical, so that year 0 is 1 BC. Months count from 1.
package calendar

import "time"

// Lengths of time in milliseconds.
const (
	Second = 1000
	Minute = 60 * Second
	Hour   = 60 * Minute
	Day    = 24 * Hour
)

// EpochDay is a date, as the number of days since 1 January 1970.
type EpochDay int64

const firstGregorianDay EpochDay = -141427

// The arithmetic counts years from 1 March, so that the leap day comes last. These are that date in year 0.
const (
	gregorianOrigin = -719468
	julianOrigin    = -719470
)

// DayOf returns the day of a date. Months and days beyond their range roll over.
func DayOf(year, month, day int) EpochDay {
	if month < 1 || month > 12 {
		years := int(floorDiv(int64(month-1), 12))
		year, month = year+years, month-years*12
	}
	early := (month - 3) >> 8 // -1 in January and February; a branch here would often be guessed wrong
	year, month = year+early, month+early&12
	// Days since the origin if every fourth year were a leap year.
	days := int64(year)*365 + int64(year>>2) + int64((979*month-2919)>>5+day-1)
	centuries := floorDiv(int64(year), 100)
	if gregorian := EpochDay(days - centuries + centuries>>2 + gregorianOrigin); gregorian >= firstGregorianDay {
		return gregorian
	}
	return EpochDay(days + julianOrigin)
}

// Date returns the year, month and day of the month.
func (d EpochDay) Date() (year, month, day int) {
	var quarters int64 // quarter days since the origin of a Julian cycle
	if d >= firstGregorianDay {
		n := uint64(d-gregorianOrigin)*4 + 3
		year, quarters = int(n/146097)*100, int64(n%146097|3)
	} else {
		quarters = int64(d-julianOrigin)*4 + 3
		cycles := floorDiv(quarters, 4*1461)
		year, quarters = int(cycles)*4, quarters-cycles*4*1461
	}
	year += int(uint32(quarters) / 1461)
	packed := uint32(quarters)%1461/4*2141 + 197913 // Neri and Schneider's month and day in one product
	month, day = int(packed>>16), int(packed&0xffff/2141)+1
	early := (12 - month) >> 8 // -1 in January and February
	return year - early, month - early&12, day
}

// Weekday returns the day of the week.
func (d EpochDay) Weekday() time.Weekday {
	return time.Weekday((d%7 + 7 + EpochDay(time.Thursday)) % 7)
}

// YearDay returns the day of the year, from 1.
func (d EpochDay) YearDay() int {
	year, _, _ := d.Date()
	return int(d-DayOf(year, 1, 1)) + 1
}

// LastDay returns the number of the last day of a month from 1 to 12.
func LastDay(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month>>3)&1
	case year&3 == 0 && (year%100 != 0 || year%400 == 0 || year < 1582):
		return 29
	}
	return 28
}

// SplitDay splits a wall-clock time into its day and the milliseconds since that day's midnight.
func SplitDay(wall int64) (EpochDay, int) {
	day := floorDiv(wall, Day)
	return EpochDay(day), int(wall - day*Day)
}

func floorDiv(a, b int64) int64 {
	if a < 0 {
		return (a+1)/b - 1
	}
	return a / b
}
