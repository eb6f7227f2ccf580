package builtin

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func dateFunctions() map[string]Function {
	return map[string]Function{
		"year":    datePart(func(_ *Context, day calendar.EpochDay) int { y, _, _ := day.Date(); return y }),
		"month":   datePart(func(_ *Context, day calendar.EpochDay) int { _, m, _ := day.Date(); return m - 1 }),
		"quarter": datePart(func(_ *Context, day calendar.EpochDay) int { _, m, _ := day.Date(); return (m + 2) / 3 }),
		"week": datePart(func(c *Context, day calendar.EpochDay) int {
			_, week := mask.LocalWeeks(c.Vars.Get).Week(day)
			return week
		}),
		"isDate": takes(1, 1, func(_ *Context, args []Value) (Value, error) {
			return Bool(args[0].Kind == Date), nil
		}).orNull(1),
		"isWorkingDay": dated(1, 1, func(c *Context, millis int64, _ []Value) (Value, error) {
			return Bool(c.Calendar.EpochDay(millis).IsWorkingDay()), nil
		}).orNull(1),
		"getNextWorkingDay": dated(1, 1, func(c *Context, millis int64, _ []Value) (Value, error) {
			return Millis(c.addWorkingDays(millis, 1)), nil
		}).orNull(1),
		"getDayNumber":  dated(2, 2, dayNumber).orNaN(1),
		"getFiscalDate": dated(2, 2, fiscalDate).orNull(2),
		"dateAdd":       dated(3, 3, dateAdd).orNull(3),
		"dateDiff":      dated(3, 3, dateDiff).orNaN(3),
		"truncDate":     dated(2, 2, truncDate).orNull(1),
		"date2str":      dated(1, 4, date2str).orNull(4),
		"str2date":      takes(1, 4, str2date).orNull(4),
	}
}

func (c *Context) millis(v Value) (int64, error) {
	if v.Kind != Date || math.IsNaN(v.Num) {
		return 0, fmt.Errorf("%s is not a date", row.Quote(c.String(v)))
	}
	return int64(v.Num), nil
}

// dated declares a function whose first argument is a date.
func dated(least, most int, b func(c *Context, millis int64, args []Value) (Value, error)) Function {
	return takes(least, most, func(c *Context, args []Value) (Value, error) {
		millis, err := c.millis(args[0])
		if err != nil {
			return Value{}, err
		}
		return b(c, millis, args)
	})
}

func datePart(part func(*Context, calendar.EpochDay) int) Function {
	return dated(1, 1, func(c *Context, millis int64, _ []Value) (Value, error) {
		return Int(part(c, c.Calendar.EpochDay(millis))), nil
	}).orNaN(1)
}

func (c *Context) unit(v Value) string { return strings.ToLower(c.String(v)) }

// addWorkingDays leaves the date as it is for a count below 1, as Kettle does.
func (c *Context) addWorkingDays(millis int64, count int) int64 {
	weeks := max(count-1, 0) / 5
	first := c.Calendar.EpochDay(millis)
	day := first + calendar.EpochDay(7*weeks)
	for count -= 5 * weeks; count > 0; {
		if day++; day.IsWorkingDay() {
			count--
		}
	}
	return c.Calendar.AddDays(millis, int64(day-first))
}

func dayNumber(c *Context, millis int64, args []Value) (Value, error) {
	day := c.Calendar.EpochDay(millis)
	_, _, ofMonth := day.Date()
	switch c.unit(args[1]) {
	case "m":
		return Int(ofMonth), nil
	case "w":
		return Int(day.Weekday() + 1), nil
	case "wm":
		return Int((ofMonth + 6) / 7), nil
	default:
		return Int(day.YearDay()), nil
	}
}

// fiscalDate moves a date so that the day given as "dd.MM." becomes the next 1 January.
func fiscalDate(c *Context, millis int64, args []Value) (Value, error) {
	year := c.Calendar.Split(millis).Year
	start, err := str2date(c, []Value{Text(c.String(args[1]) + strconv.Itoa(year)), Text("dd.MM.yyyy")})
	newYear := c.Calendar.Join(calendar.Civil{Year: year + 1, Month: 1, Day: 1})
	return Millis(c.Calendar.AddDays(newYear, (millis-int64(start.Num))/calendar.Day)), err
}

func dateAdd(c *Context, millis int64, args []Value) (Value, error) {
	switch count := args[2].whole(); c.unit(args[1]) {
	case "y":
		millis = c.Calendar.AddMonths(millis, 12*count)
	case "m":
		millis = c.Calendar.AddMonths(millis, count)
	case "w":
		millis = c.Calendar.AddDays(millis, 7*int64(count))
	case "d":
		millis = c.Calendar.AddDays(millis, int64(count))
	case "wd":
		millis = c.addWorkingDays(millis, count)
	case "hh":
		millis += int64(count) * calendar.Hour
	case "mi":
		millis += int64(count) * calendar.Minute
	case "ss":
		millis += int64(count) * calendar.Second
	}
	return Millis(millis), nil
}

func dateDiff(c *Context, from int64, args []Value) (Value, error) {
	to, err := c.millis(args[1])
	if err != nil {
		return Value{}, err
	}
	elapsed := c.Calendar.Wall(to) - c.Calendar.Wall(from)
	if elapsed != to-from && c.Vars.Enabled("KETTLE_DATEDIFF_DST_AWARE") {
		elapsed = to - from
	}
	switch c.unit(args[2]) {
	case "y":
		return Int(c.Calendar.Split(to).Year - c.Calendar.Split(from).Year), nil
	case "m":
		a, b := c.Calendar.Split(from), c.Calendar.Split(to)
		return Int(12*(b.Year-a.Year) + b.Month - a.Month), nil
	case "w":
		return Int(elapsed / (7 * calendar.Day)), nil
	case "wd":
		return Int(workingDaysBack(c.Calendar.EpochDay(to), elapsed)), nil
	case "hh":
		return Int(elapsed / calendar.Hour), nil
	case "mi":
		return Int(elapsed / calendar.Minute), nil
	case "ss":
		return Int(elapsed / calendar.Second), nil
	default:
		return Int(elapsed / calendar.Day), nil
	}
}

// workingDaysBack counts working days from the last day of a span towards its start, in either direction.
func workingDaysBack(day calendar.EpochDay, elapsed int64) int64 {
	days := (max(elapsed, -elapsed) + calendar.Day - 1) / calendar.Day
	if elapsed > 0 {
		day -= calendar.EpochDay(days - 1)
	}
	return day.WorkingDays(days)
}

func truncDate(c *Context, millis int64, args []Value) (Value, error) {
	level, t := args[1].whole(), c.Calendar.Split(millis)
	if level < 0 || level > 5 {
		return Value{}, fmt.Errorf("the level %d is not from 0 to 5", level)
	}
	for n, part := range [...]*int{&t.Milli, &t.Second, &t.Minute, &t.Hour, &t.Day, &t.Month} {
		if n <= level {
			*part = n / 4 // days and months count from 1
		}
	}
	return Millis(c.Calendar.Join(t)), nil
}

// dateMaskOf compiles the mask, language and zone that follow a function's first argument.
func (c *Context) dateMaskOf(args []Value) (*mask.Date, error) {
	zone, err := calendar.Zone(strings.Clone(c.optional(args, 3, ""))) // which keeps the name
	if err != nil {
		return nil, err
	}
	return c.compiled.Date(c.optional(args, 1, javalib.DefaultDateMask), mask.DateOptions{Locale: c.optional(args, 2, ""), Zone: zone, Lenient: true})
}

func date2str(c *Context, millis int64, args []Value) (Value, error) {
	layout, err := c.dateMaskOf(args)
	if err != nil {
		return Value{}, err
	}
	return c.Keep(layout.Append(c.Buffer(), millis, 0)), nil
}

func str2date(c *Context, args []Value) (Value, error) {
	layout, err := c.dateMaskOf(args)
	if err != nil {
		return Value{}, err
	}
	s := c.String(args[0])
	millis, _, err := layout.Parse(s)
	if err != nil {
		return Value{}, fmt.Errorf("%s is not a date under mask %s: %w", row.Quote(s), c.optional(args, 1, javalib.DefaultDateMask), err)
	}
	return Millis(millis), nil
}
