package calendar

import (
	"fmt"
	"time"
)

// Civil is a date and time as a wall clock shows it.
type Civil struct {
	Year, Month, Day            int
	Hour, Minute, Second, Milli int
}

// EpochDay returns the day of t's date.
func (t Civil) EpochDay() EpochDay { return DayOf(t.Year, t.Month, t.Day) }

// Wall returns t as milliseconds on the wall clock since 1970. Fields beyond their range roll over.
func (t Civil) Wall() int64 {
	return int64(DayOf(t.Year, t.Month, t.Day))*Day +
		int64(t.Hour)*Hour + int64(t.Minute)*Minute + int64(t.Second)*Second + int64(t.Milli)
}

// Check says which field of t, if any, is beyond its range.
func (t Civil) Check() error {
	switch {
	case t.Month < 1 || t.Month > 12:
		return fmt.Errorf("there is no month %d", t.Month)
	case t.Day < 1 || t.Day > LastDay(t.Year, t.Month), t.Year == 1582 && t.Month == 10 && t.Day > 4 && t.Day < 15:
		return fmt.Errorf("there is no day %d in %s %d", t.Day, time.Month(t.Month), t.Year)
	case t.Hour < 0 || t.Hour > 23:
		return fmt.Errorf("there is no hour %d", t.Hour)
	case t.Minute < 0 || t.Minute > 59:
		return fmt.Errorf("there is no minute %d", t.Minute)
	case t.Second < 0 || t.Second > 59:
		return fmt.Errorf("there is no second %d", t.Second)
	case t.Milli < 0 || t.Milli > 999:
		return fmt.Errorf("there is no millisecond %d", t.Milli)
	}
	return nil
}

// Split returns what the zone's clocks show at an instant.
func (c *Calendar) Split(millis int64) Civil {
	epochDay, sinceMidnight := SplitDay(c.Wall(millis))
	year, month, day := epochDay.Date()
	ms := uint32(sinceMidnight)
	return Civil{year, month, day, int(ms / Hour), int(ms / Minute % 60), int(ms / Second % 60), int(ms % Second)}
}

// EpochDay returns the zone's date at an instant.
func (c *Calendar) EpochDay(millis int64) EpochDay { return EpochDay(floorDiv(c.Wall(millis), Day)) }

// Join returns the instant at which the zone's clocks show t. Fields beyond their range roll over; skipped and
// repeated times are read as by Instant.
func (c *Calendar) Join(t Civil) int64 { return c.Instant(t.Wall()) }

// AddDays moves an instant by whole days, keeping its time of day. As in Java, a time that the clocks skip moves
// back by the gap, unless that would change the day.
func (c *Calendar) AddDays(millis, days int64) int64 {
	moved := millis + days*Day
	adjusted := moved + c.Offset(millis) - c.Offset(moved)
	if adjusted != moved && c.EpochDay(adjusted) != c.EpochDay(millis)+EpochDay(days) {
		return moved
	}
	return adjusted
}

// AddMonths moves an instant by whole months, keeping its time of day, and its day unless the month ends sooner.
func (c *Calendar) AddMonths(millis int64, months int) int64 {
	if months == 0 {
		return millis
	}
	t := c.Split(millis)
	years := int(floorDiv(int64(t.Month-1+months), 12))
	t.Year, t.Month = t.Year+years, t.Month+months-years*12
	t.Day = min(t.Day, LastDay(t.Year, t.Month))
	return c.Join(t)
}
