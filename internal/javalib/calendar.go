package javalib

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// The fields of a Calendar, by Java's numbers.
const (
	fieldEra = iota
	fieldYear
	fieldMonth
	fieldWeekOfYear
	fieldWeekOfMonth
	fieldDay
	fieldDayOfYear
	fieldWeekday
	fieldWeekdayInMonth
	fieldHalfDay
	fieldHour
	fieldHourOfDay
	fieldMinute
	fieldSecond
	fieldMilli
	fieldZoneOffset
	fieldSummerOffset
)

// gregorian is a GregorianCalendar.
type gregorian struct {
	zone   *calendar.Calendar
	weeks  calendar.WeekRule
	strict bool
	millis int64
	// pending holds the fields that were set since the time was last worked out. They roll over only then, so that
	// setting the month and then the day passes through no impossible date.
	pending *calendar.Civil
}

func (*gregorian) JavaClass() string { return "GregorianCalendar" }
func (g *gregorian) identity() any   { return gregorian{zone: g.zone, millis: g.time()} }
func (g *gregorian) hash() int32     { return hash(Long(g.time())) }
func (g *gregorian) compare(other Value) int {
	return cmp.Compare(g.time(), To[*gregorian](other).time())
}

func (g *gregorian) time() int64 {
	if g.pending != nil {
		if g.strict {
			throwAs("IllegalArgumentException", g.pending.Check())
		}
		g.setTime(g.zone.Join(*g.pending))
	}
	return g.millis
}

func (g *gregorian) setTime(millis int64) { g.millis, g.pending = millis, nil }

func (g *gregorian) fields() *calendar.Civil {
	if g.pending == nil {
		g.pending = new(g.zone.Split(g.millis))
	}
	return g.pending
}

func (g *gregorian) get(field int) int {
	checkRange("ArrayIndexOutOfBoundsException", 0, field, fieldSummerOffset)
	t := g.zone.Split(g.time())
	day := t.EpochDay()
	_, week := g.weeks.Week(day)
	offset, summer := int(g.zone.Offset(g.millis)), 0
	if field >= fieldZoneOffset && g.zone.InSummerTime(g.millis) {
		summer = calendar.Hour
	}
	return [...]int{
		min(max(t.Year, 0), 1), max(t.Year, 1-t.Year), t.Month - 1, week, g.weeks.WeekOfMonth(day), t.Day, day.YearDay(),
		int(day.Weekday()) + 1, (t.Day + 6) / 7, t.Hour / 12, t.Hour % 12, t.Hour, t.Minute, t.Second, t.Milli,
		offset - summer, summer,
	}[field]
}

func (g *gregorian) set(field, value int) {
	switch t := g.fields(); field {
	case fieldYear:
		t.Year = value
	case fieldMonth:
		t.Month = value + 1
	case fieldDay:
		t.Day = value
	case fieldDayOfYear:
		t.Year, t.Month, t.Day = (calendar.DayOf(t.Year, 1, 1) + calendar.EpochDay(value-1)).Date()
	case fieldWeekday:
		t.Year, t.Month, t.Day = (g.weeks.Start(t.EpochDay()) + calendar.EpochDay((value+6-int(g.weeks.FirstDay))%7)).Date()
	case fieldWeekOfYear:
		t.Year, t.Month, t.Day = g.weeks.Day(calendar.DayOf(t.Year, 1, 1), value, t.EpochDay().Weekday()).Date()
	case fieldWeekOfMonth:
		t.Year, t.Month, t.Day = g.weeks.Day(calendar.DayOf(t.Year, t.Month, 1), value, t.EpochDay().Weekday()).Date()
	case fieldHalfDay:
		t.Hour = t.Hour%12 + 12*value
	case fieldHour:
		t.Hour = t.Hour/12*12 + value
	case fieldHourOfDay:
		t.Hour = value
	case fieldMinute:
		t.Minute = value
	case fieldSecond:
		t.Second = value
	case fieldMilli:
		t.Milli = value
	default:
		Raise(unsupportedField("set", field))
	}
}

func unsupportedField(method string, field int) error {
	return run.Unsupportedf("java.util.Calendar.%s is not supported for field %d", method, field)
}

func (g *gregorian) add(field, amount int) {
	switch now, n := g.time(), int64(amount); field {
	case fieldYear:
		g.millis = g.zone.AddMonths(now, 12*amount)
	case fieldMonth:
		g.millis = g.zone.AddMonths(now, amount)
	case fieldWeekOfYear, fieldWeekOfMonth, fieldWeekdayInMonth:
		g.millis = g.zone.AddDays(now, 7*n)
	case fieldDay, fieldDayOfYear, fieldWeekday:
		g.millis = g.zone.AddDays(now, n)
	case fieldHour, fieldHourOfDay, fieldMinute, fieldSecond, fieldMilli:
		g.millis += n * [...]int64{calendar.Hour, calendar.Hour, calendar.Minute, calendar.Second, 1}[field-fieldHour]
	default:
		Raise(unsupportedField("add", field))
	}
}

// bounds gives the least and the greatest value that a field can take at the calendar's date.
func (g *gregorian) bounds(field int) (least, greatest int) {
	switch t := g.zone.Split(g.time()); field {
	case fieldMonth, fieldHour:
		return 0, 11
	case fieldDay:
		return 1, calendar.LastDay(t.Year, t.Month)
	case fieldDayOfYear:
		return 1, calendar.DayOf(t.Year, 12, 31).YearDay()
	case fieldWeekOfYear:
		_, last := g.weeks.Week(g.weeks.Day(calendar.DayOf(t.Year+1, 1, 1), 1, g.weeks.FirstDay) - 1)
		return 1, last
	case fieldWeekOfMonth:
		return g.weeks.WeekOfMonth(calendar.DayOf(t.Year, t.Month, 1)), g.weeks.WeekOfMonth(calendar.DayOf(t.Year, t.Month+1, 0))
	case fieldWeekday:
		return 1, 7
	case fieldHourOfDay:
		return 0, 23
	case fieldMinute, fieldSecond:
		return 0, 59
	case fieldMilli:
		return 0, 999
	}
	Raise(unsupportedField("getActualMaximum", field))
	return 0, 0
}

// newCalendar reads a TimeZone and a Locale, each optional.
func newCalendar(a Args) Value {
	g := &gregorian{zone: calendar.In(nil), weeks: calendar.USWeeks(), millis: time.Now().UnixMilli()}
	for _, arg := range a.Values {
		switch arg := NotNull(arg).ref.(type) {
		case *timeZone:
			g.zone = calendar.In(arg.Location)
		case *locale:
			g.weeks = must(mask.Weeks(arg.name))
		}
	}
	return Ref(g)
}

func calendarMembers() []Member {
	self := func(a Args) *gregorian { return To[*gregorian](a.Values[0]) }
	return slices.Concat(orderMembers(),
		numbered(0, `ERA YEAR MONTH WEEK_OF_YEAR WEEK_OF_MONTH DATE/DAY_OF_MONTH DAY_OF_YEAR DAY_OF_WEEK
			DAY_OF_WEEK_IN_MONTH AM_PM HOUR HOUR_OF_DAY MINUTE SECOND MILLISECOND ZONE_OFFSET DST_OFFSET`),
		numbered(0, "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER"),
		numbered(1, "SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY"), numbered(0, "AM PM"), []Member{
			{"static This getInstance(TimeZone|Locale?, Locale?)", newCalendar},
			{"int get(int)", func(a Args) Value { return Int(self(a).get(a.Int(1))) }},
			{"void set(int, int)", Void(func(a Args) { self(a).set(a.Int(1), a.Int(2)) })},
			{"void set(int, int, int, int?, int?, int?)", Void(func(a Args) {
				for n, field := range []int{fieldYear, fieldMonth, fieldDay, fieldHourOfDay, fieldMinute, fieldSecond}[:len(a.Values)-1] {
					self(a).set(field, a.Int(n+1))
				}
			})},
			{"void add(int, int)", Void(func(a Args) { self(a).add(a.Int(1), a.Int(2)) })},
			{"void clear()", Void(func(a Args) { self(a).pending = &calendar.Civil{Year: 1970, Month: 1, Day: 1} })},
			{"Date getTime()", func(a Args) Value { return a.newDate(self(a).time()) }},
			{"void setTime(Date)", Void(func(a Args) { self(a).setTime(a.date(1).Millis) })},
			{"long getTimeInMillis()", func(a Args) Value { return Long(self(a).time()) }},
			{"void setTimeInMillis(long)", Void(func(a Args) { self(a).setTime(a.Long(1)) })},
			{"TimeZone getTimeZone()", func(a Args) Value { return Ref(&timeZone{self(a).zone.Location()}) }},
			{"void setTimeZone(TimeZone)", Void(func(a Args) { self(a).zone = calendar.In(To[*timeZone](a.Values[1]).Location) })},
			{"void setLenient(boolean)", Void(func(a Args) { self(a).strict = !a.Bool(1) })},
			{"int getFirstDayOfWeek()", func(a Args) Value { return Int(self(a).weeks.FirstDay + 1) }},
			{"void setFirstDayOfWeek(int)", Void(func(a Args) { self(a).weeks.FirstDay = time.Weekday(a.Int(1)%7+6) % 7 })},
			{"void setMinimalDaysInFirstWeek(int)", Void(func(a Args) { self(a).weeks.MinDays = a.Int(1) })},
			{"int getWeekYear()", func(a Args) Value {
				year, _ := self(a).weeks.Week(self(a).zone.EpochDay(self(a).time()))
				return Int(year)
			}},
			{"static int SHORT", Constant(Int(1))}, {"static int LONG", Constant(Int(2))},
			{"String getDisplayName(int, int, Locale)", func(a Args) Value {
				letters := map[int]string{fieldEra: "G", fieldMonth: "M", fieldWeekday: "E", fieldHalfDay: "a"}[a.Int(1)]
				options := mask.DateOptions{Locale: a.Text(3), Zone: self(a).zone.Location()}
				name := a.dateMask(dateKey{strings.Repeat(letters, 3+a.Int(2)/2&1), options}).Append(nil, self(a).time(), 0)
				return TextIf(string(name), letters != "")
			}},
			{"int getActualMinimum/getMinimum(int)", func(a Args) Value { return Int(min(self(a).bounds(a.Int(1)))) }},
			{"int getActualMaximum(int)", func(a Args) Value { return Int(max(self(a).bounds(a.Int(1)))) }},
			{"Object clone()", func(a Args) Value {
				self(a).time()
				return Ref(new(*self(a)))
			}},
		})
}

func gregorianMembers() []Member {
	return []Member{
		{"new(TimeZone|Locale?, Locale?)", newCalendar},
		{"new(int, int, int, int?, int?, int?)", func(a Args) Value {
			return Ref(&gregorian{zone: calendar.In(nil), weeks: calendar.USWeeks(), pending: new(a.civil(0))})
		}},
		{"boolean isLeapYear(int)", func(a Args) Value { return Bool(calendar.LastDay(a.Int(1), 2) == 29) }},
	}
}

// parseXMLTime reads an xsd:dateTime or an xsd:date.
func parseXMLTime(s string) Value {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02Z07:00", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, s, time.Local); err == nil {
			zone := time.Local
			if layout[len(layout)-3:] == ":00" {
				zone = must(calendar.Zone(t.Format("GMT-07:00")))
			}
			return Ref(&gregorian{zone: calendar.In(zone), weeks: calendar.USWeeks(), millis: t.UnixMilli()})
		}
	}
	Throw("IllegalArgumentException", "%q is not a date and time of XML", s)
	return Value{}
}
