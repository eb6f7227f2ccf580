package calendar

import "time"

// IsWorkingDay reports whether the day is one of Monday to Friday.
func (d EpochDay) IsWorkingDay() bool {
	return d.Weekday() != time.Saturday && d.Weekday() != time.Sunday
}

// WorkingDays counts those among some days, of which d is the first.
func (d EpochDay) WorkingDays(days int64) int64 {
	count := days / 7 * 5
	for n := range EpochDay(days % 7) {
		if (d + n).IsWorkingDay() {
			count++
		}
	}
	return count
}
