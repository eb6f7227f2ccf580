package calendar

import "time"

// WeekRule says how a country numbers its weeks.
type WeekRule struct {
	FirstDay time.Weekday
	MinDays  int // the days of a year or month that its week 1 must hold
}

// USWeeks returns the rule of en_US: weeks start on Sunday, and week 1 holds 1 January.
func USWeeks() WeekRule { return WeekRule{time.Sunday, 1} }

// ISOWeeks returns the rule of ISO 8601: weeks start on Monday, and week 1 holds 4 January.
func ISOWeeks() WeekRule { return WeekRule{time.Monday, 4} }

// Start returns the first day of d's week.
func (r WeekRule) Start(d EpochDay) EpochDay { return d - EpochDay(d.Weekday()-r.FirstDay+7)%7 }

// Day returns a weekday in a numbered week of the year or month that starts on first.
func (r WeekRule) Day(first EpochDay, week int, weekday time.Weekday) EpochDay {
	return r.firstWeek(first) + EpochDay(week-1)*7 + EpochDay(weekday-r.FirstDay+7)%7
}

func (r WeekRule) firstWeek(first EpochDay) EpochDay { return r.Start(first + EpochDay(r.MinDays) - 1) }

// Week returns d's week, and the year that the week belongs to.
func (r WeekRule) Week(d EpochDay) (year, week int) {
	start := r.Start(d)
	year, _, _ = (start + EpochDay(7-r.MinDays)).Date()
	return year, int(start-r.firstWeek(DayOf(year, 1, 1)))/7 + 1
}

// WeekOfMonth returns d's week of the month, which is 0 before the month's week 1.
func (r WeekRule) WeekOfMonth(d EpochDay) int {
	year, month, _ := d.Date()
	return int(r.Start(d)-r.firstWeek(DayOf(year, month, 1)))/7 + 1
}
