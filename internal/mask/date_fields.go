package mask

import (
	"fmt"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
)

// field is something that a date's text can state.
type field uint8

const (
	year field = iota
	month
	dayOfMonth
	hourOfDay
	minute
	second
	milli
	// The fields from here on can contradict others.
	era
	half
	hourOfHalf
	weekday // 1 is Monday
	weekdayInMonth
	dayOfYear
	weekOfMonth
	weekOfYear
	weekYear
	fieldCount
)

// fieldLetters holds the pattern letter of each field.
const fieldLetters = "yMdHmsSGaKuFDWwY"

func fieldOf(letter byte) field {
	switch letter {
	case 'L':
		return month
	case 'k':
		return hourOfDay
	case 'h':
		return hourOfHalf
	case 'E':
		return weekday
	}
	f := year
	for fieldLetters[f] != letter {
		f++
	}
	return f
}

// fields is what a date's text states. Where two fields could settle the same thing, the later one does.
type fields struct {
	values [fieldCount]int
	order  [fieldCount]int32 // when each was read, from 1
	count  int32

	nanos     int32
	offset    int64
	zoned     bool
	ownZone   ownZone
	redundant bool // a field from era on is set
	pivotYear bool // the year has two digits, and either of two centuries may be meant
}

func (f *fields) set(which field, v int) {
	f.count++
	f.values[which], f.order[which] = v, f.count
	f.redundant = f.redundant || which >= era
}

func (f *fields) has(which field) bool { return f.order[which] > 0 }

func (f *fields) get(which field, absent int) int {
	if f.has(which) {
		return f.values[which]
	}
	return absent
}

// orderOfBoth is when the later of two fields was read, or 0 if either is missing.
func (f *fields) orderOfBoth(a, b field) int32 {
	if f.has(a) && f.has(b) {
		return max(f.order[a], f.order[b])
	}
	return 0
}

// maxYear keeps an instant within an int64 of milliseconds, whatever the other fields add.
const maxYear = 100_000_000

func (d *Date) resolve(f *fields) (int64, error) {
	t := calendar.Civil{
		Year: f.get(year, 1970), Month: f.get(month, 1), Day: f.get(dayOfMonth, 1),
		Hour: f.values[hourOfDay], Minute: f.values[minute], Second: f.values[second], Milli: f.values[milli],
	}
	if t.Year < 1 && !d.lenient {
		return 0, fmt.Errorf("there is no year %d", t.Year)
	}
	if max(t.Year, -t.Year, f.values[weekYear], -f.values[weekYear], t.Month/12, -t.Month/12) > maxYear {
		return 0, fmt.Errorf("it lies more than %d years away", maxYear)
	}
	if f.redundant {
		d.settle(f, &t)
	}
	if !d.lenient {
		if err := d.check(f, &t); err != nil {
			return 0, err
		}
	}
	return d.instant(f, t.Wall())
}

func (d *Date) instant(f *fields, wall int64) (int64, error) {
	if f.zoned && f.ownZone == notOwnZone {
		return wall - f.offset, nil
	}
	millis, exists := d.calendar.Resolve(wall)
	switch {
	case f.zoned && (!exists || d.calendar.InSummerTime(millis) != (f.ownZone == ownSummer)):
		return wall - f.offset, nil
	case exists || d.lenient || !f.has(hourOfDay) && !f.has(hourOfHalf): // a day exists even if its midnight does not
		return millis, nil
	}
	return d.calendar.InstantStrict(wall)
}

// settle lets the less usual fields have their say in t.
func (d *Date) settle(f *fields, t *calendar.Civil) {
	if f.get(era, 1) == 0 {
		t.Year = 1 - t.Year
	}
	if !f.has(hourOfDay) || f.orderOfBoth(hourOfHalf, half) > f.order[hourOfDay] {
		t.Hour = f.values[hourOfHalf] + 12*f.values[half]
	}
	if day, ok := d.countedDay(f, t); ok {
		t.Year, t.Month, t.Day = day.Date()
	}
}

// countedDay returns the day that the text gives by weeks or by its number in the year, if it does.
func (d *Date) countedDay(f *fields, t *calendar.Civil) (calendar.EpochDay, bool) {
	day := time.Weekday((f.get(weekday, int(d.weeks.FirstDay))%7 + 7) % 7)
	if f.order[weekYear] > f.order[year] {
		return d.weeks.Day(calendar.DayOf(f.values[weekYear], 1, 1), f.get(weekOfYear, 1), day), true
	}
	inMonth, nth, inYear := f.orderOfBoth(weekOfMonth, weekday), f.orderOfBoth(weekdayInMonth, weekday),
		f.orderOfBoth(weekOfYear, weekday)
	latest := max(f.order[dayOfMonth], f.order[dayOfYear], inMonth, nth, inYear)
	if latest == 0 {
		inMonth, nth, inYear = f.order[weekOfMonth], max(f.order[weekdayInMonth], f.order[weekday]), f.order[weekOfYear]
		latest = max(inMonth, nth, inYear)
	}
	first := calendar.DayOf(t.Year, t.Month, 1)
	switch latest {
	case f.order[dayOfMonth]:
		return 0, false
	case f.order[dayOfYear]:
		return calendar.DayOf(t.Year, 1, 1) + calendar.EpochDay(f.values[dayOfYear]-1), true
	}
	switch {
	case latest == inMonth && f.order[weekOfMonth] >= max(f.order[weekOfYear], f.order[weekdayInMonth]):
		return d.weeks.Day(first, f.values[weekOfMonth], day), true
	case latest == nth && f.order[weekdayInMonth] >= f.order[weekOfYear]:
		n := f.get(weekdayInMonth, 1)
		if n < 0 { // counted from the month's end
			first, n = calendar.DayOf(t.Year, t.Month+1, 1), n+1
		}
		return calendar.WeekRule{FirstDay: day, MinDays: 7}.Day(first, n, day), true
	}
	return d.weeks.Day(calendar.DayOf(t.Year, 1, 1), f.values[weekOfYear], day), true
}

// check refuses a date that does not exist, or that some field of the text contradicts.
func (d *Date) check(f *fields, t *calendar.Civil) error {
	if err := t.Check(); err != nil {
		if t.Month > 12 && t.Month <= 31 && t.Day <= 12 && f.has(dayOfMonth) {
			return fmt.Errorf("%w; are the day and the month the other way round?", err)
		}
		return err
	}
	if !f.redundant {
		return nil
	}
	for which := range fieldCount {
		if !f.has(which) || which == weekYear && f.order[year] > f.order[weekYear] {
			continue
		}
		letter := fieldLetters[which]
		switch actual := d.fieldValue(letter, t); {
		case actual == f.values[which]:
		case which == weekday:
			return fmt.Errorf("%d %s %d is a %s", t.Day, time.Month(t.Month), t.Year, t.EpochDay().Weekday())
		case which == half:
			return fmt.Errorf("its AM or PM does not fit the hour %d", t.Hour)
		default:
			return fmt.Errorf("the %d for %q does not fit the rest, which gives %d", f.values[which], string(letter), actual)
		}
	}
	return nil
}
