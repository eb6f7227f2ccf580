package calc

import (
	"cmp"
	"fmt"
	"time"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/compiled"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// longestMove keeps a date within what 64 bits of milliseconds hold. It is three million years.
const longestMove = 1e17

func dateFunctions() map[string]function {
	type day = calendar.EpochDay
	return map[string]function{
		"YEAR_OF_DATE":         dayPart(func(d day) int { year, _, _ := d.Date(); return max(year, 1-year) }),
		"QUARTER_OF_DATE":      dayPart(func(d day) int { _, month, _ := d.Date(); return (month + 2) / 3 }),
		"MONTH_OF_DATE":        dayPart(func(d day) int { _, month, _ := d.Date(); return month }),
		"DAY_OF_MONTH":         dayPart(func(d day) int { _, _, number := d.Date(); return number }),
		"DAY_OF_YEAR":          dayPart(day.YearDay),
		"DAY_OF_WEEK":          dayPart(func(d day) int { return int(d.Weekday()) + 1 }),
		"WEEK_OF_YEAR_ISO8601": dayPart(func(d day) int { _, week := calendar.ISOWeeks().Week(d); return week }),
		"YEAR_OF_DATE_ISO8601": dayPart(func(d day) int { year, _ := calendar.ISOWeeks().Week(d); return year }),
		"WEEK_OF_YEAR": {row.Integer, func(c *Call) term {
			weeks := mask.LocalWeeks(c.Planner.Vars.Get)
			return dayPart(func(d day) int { _, week := weeks.Week(d); return week }).compile(c)
		}},
		"HOUR_OF_DAY":      {row.Integer, func(c *Call) term { return c.clockPart(c.zoneOfA(), calendar.Hour, 24) }},
		"MINUTE_OF_HOUR":   {row.Integer, func(c *Call) term { return c.clockPart(nil, calendar.Minute, 60) }},
		"SECOND_OF_MINUTE": {row.Integer, func(c *Call) term { return c.clockPart(nil, calendar.Second, 60) }},

		"ADD_SECONDS": moveBy(calendar.Second, nil),
		"ADD_MINUTES": moveBy(calendar.Minute, nil),
		"ADD_HOURS":   moveBy(calendar.Hour, nil),
		"ADD_DAYS":    moveBy(calendar.Day, (*calendar.Calendar).AddDays),
		"ADD_MONTHS": moveBy(31*calendar.Day, func(local *calendar.Calendar, millis, months int64) int64 {
			return local.AddMonths(millis, int(months))
		}),
		"ADD_TIME_TO_DATE": {row.Date, compileAddTime},
		"REMOVE_TIME_FROM_DATE": {row.Date, func(c *Call) term {
			local := calendar.In(nil)
			return mapInts(row.Date, c.as(c.A, row.Date), func(millis int64) int64 {
				return local.Instant(int64(local.EpochDay(millis)) * calendar.Day)
			})
		}},

		"DATE_DIFF":         spanIn(calendar.Day),
		"DATE_DIFF_HR":      spanIn(calendar.Hour),
		"DATE_DIFF_MN":      spanIn(calendar.Minute),
		"DATE_DIFF_SEC":     spanIn(calendar.Second),
		"DATE_DIFF_MSEC":    spanIn(1),
		"DATE_WORKING_DIFF": span(workingDays),
	}
}

func mapInts(result row.Type, x term, image func(int64) int64) term {
	return x.then(result, func(v *row.Vector, _ *row.Faults) *row.Vector {
		images := make([]int64, v.Len())
		for i, n := range v.Ints() {
			images[i] = image(n)
		}
		return arith.Ints(result, images, row.NullsOf(v))
	})
}

func dayPart(part func(calendar.EpochDay) int) function {
	return function{row.Integer, func(c *Call) term {
		local := calendar.In(nil)
		return mapInts(row.Integer, c.as(c.A, row.Date), func(millis int64) int64 { return int64(part(local.EpochDay(millis))) })
	}}
}

func (c *Call) clockPart(zone *time.Location, unit, count int) term {
	clock := calendar.In(zone)
	return mapInts(row.Integer, c.as(c.A, row.Date), func(millis int64) int64 {
		_, sinceMidnight := calendar.SplitDay(clock.Wall(millis))
		return int64(uint32(sinceMidnight) / uint32(unit) % uint32(count))
	})
}

// zoneOfA gives the zone of A's format, which counts for the hour alone.
func (c *Call) zoneOfA() *time.Location {
	if c.Planner.Vars.Enabled("KETTLE_COMPATIBILITY_CALCULATION_TIMEZONE_DECOMPOSITION") {
		return nil
	}
	zone, err := calendar.Zone(c.operand(c.A).Zone)
	c.Planner.Fail(err)
	return zone
}

// moveBy adds B units of about the given length to A: on the calendar, or without a way to do that, as elapsed time.
func moveBy(unit int64, onCalendar func(local *calendar.Calendar, millis, units int64) int64) function {
	return function{row.Date, func(c *Call) term {
		local, most := calendar.In(nil), longestMove/unit
		return combine(row.Date, c.as(c.A, row.Date), c.as(c.B, row.Integer), func(a, b *row.Vector, bad *row.Faults) *row.Vector {
			moved, dates, nulls := make([]int64, a.Len()), a.Ints(), row.NullsOf(a, b)
			for i, units := range b.Ints() {
				switch {
				case nulls.Has(i):
				case units > most || units < -most:
					bad.Add(i, "", fmt.Errorf("%s of %d leads beyond the dates that can be held", c.Function, units))
					nulls.Set(i)
				case onCalendar == nil:
					moved[i] = dates[i] + units*unit
				default:
					moved[i] = onCalendar(local, dates[i], units)
				}
			}
			return row.Ints(row.Date, moved, nulls.Marks())
		})
	}}
}

// compileAddTime adds the time of day that B spells, under the mask in C if there is one.
func compileAddTime(c *Call) term {
	dates, times, masks := c.as(c.A, row.Date), c.as(c.B, row.String), constant(row.String, row.Text(""))
	if c.C != "" {
		masks = c.as(c.C, row.String)
	}
	return term{row.Date, func(b row.Batch, bad *row.Faults) *row.Vector {
		a, texts, patterns := dates.kernel(b, bad), times.kernel(b, bad), masks.kernel(b, bad)
		sums, nulls := make([]int64, b.Len), row.NullsOf(a)
		var cache compiled.Cache
		for i, millis := range a.Ints() {
			if sums[i] = millis; nulls.Has(i) || texts.Text(i) == "" {
				continue
			}
			since, err := readTime(&cache, texts.Text(i), cmp.Or(patterns.Text(i), "HH:mm:ss"))
			if sums[i] += since; err != nil {
				bad.Add(i, c.B, err)
				nulls.Set(i)
			}
		}
		return arith.Ints(row.Date, sums, nulls)
	}}
}

func readTime(masks *compiled.Cache, text, pattern string) (millis int64, err error) {
	m, err := masks.Date(pattern, mask.DateOptions{Zone: time.UTC})
	if err != nil {
		return 0, err
	}
	if millis, _, err = m.Parse(text); err != nil {
		return 0, fmt.Errorf("%s is not a time under mask %s: %w", row.Quote(text), pattern, err)
	}
	return millis, nil
}

// span measures from B to A as the wall clock shows them, so that summer time does not count.
func span(measure func(from, to int64) int64) function {
	return function{row.Integer, func(c *Call) term {
		local := calendar.In(nil)
		return combine(row.Integer, c.as(c.A, row.Date), c.as(c.B, row.Date), func(a, b *row.Vector, _ *row.Faults) *row.Vector {
			spans, starts := make([]int64, a.Len()), b.Ints()
			for i, end := range a.Ints() {
				spans[i] = measure(local.Wall(starts[i]), local.Wall(end))
			}
			return arith.Ints(row.Integer, spans, row.NullsOf(a, b))
		})
	}}
}

func spanIn(unit int64) function {
	return span(func(from, to int64) int64 { return (to - from) / unit })
}

// workingDays counts Mondays to Fridays, at both ends too.
func workingDays(from, to int64) int64 {
	if from > to {
		return -workingDays(to, from)
	}
	first, _ := calendar.SplitDay(from)
	return first.WorkingDays((to-from)/calendar.Day + 1)
}
