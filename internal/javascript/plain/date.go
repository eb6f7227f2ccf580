package plain

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja/ast"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
)

// dateParts are the year, month from 0, day, hour, minute, second and millisecond of a JavaScript Date.
type dateParts [7]int

// usualDates bounds the milliseconds within which Java's calendar, which is quicker, agrees with JavaScript's.
const usualDates = 2e12

func (f *Frame) split(p *dateParts, millis int64) {
	if millis > -usualDates && millis < 2*usualDates {
		t := f.Calendar.Split(millis)
		p[0], p[1], p[2], p[3], p[4], p[5], p[6] = t.Year, t.Month-1, t.Day, t.Hour, t.Minute, t.Second, t.Milli
		return
	}
	t := time.UnixMilli(millis)
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	*p = dateParts{year, int(month) - 1, day, hour, minute, second, t.Nanosecond() / 1e6}
}

// set changes the parts from the first on, and gives the instant.
func (f *Frame) set(p *dateParts, first int, args []value) int64 {
	for n, arg := range args {
		if x := arg.Float(); arg.Kind <= builtin.Date && first+n < len(p) && math.Abs(x) < 100_000 {
			p[first+n] = int(x)
		} else {
			f.giveUp()
		}
	}
	wall := calendar.Civil{Year: p[0], Month: p[1] + 1, Day: p[2], Hour: p[3], Minute: p[4], Second: p[5], Milli: p[6]}.Wall()
	offset := f.Calendar.Offset(wall - calendar.Day)
	if wall > -usualDates && wall < 2*usualDates && offset == f.Calendar.Offset(wall+calendar.Day) {
		return wall - offset
	}
	return time.Date(p[0], time.Month(p[1]+1), p[2], p[3], p[4], p[5], p[6]*1e6, time.Local).UnixMilli()
}

// newDate gives a ScriptDate, which lasts for one row.
func newDate(f *Frame, args []value) value {
	var millis int64
	switch {
	case len(args) == 0:
		millis = time.Now().UnixMilli()
	case len(args) == 1 && args[0].Kind == builtin.Number && math.Abs(args[0].Num) < 1e15:
		millis = int64(args[0].Num)
	case len(args) == 1 && args[0].Kind == builtin.Date && args[0].Num >= 0 && args[0].Num < 2*usualDates && f.isUTC():
		millis = int64(args[0].Num) / 1000 * 1000 // it is read from its text
	case len(args) == 1 && args[0].Kind == builtin.ScriptDate:
		millis = int64(f.dates[args[0].Aux].Num)
	case len(args) > 1 && args[0].Float() >= 100:
		millis = f.set(&dateParts{2: 1}, 0, args)
	default:
		return f.giveUp()
	}
	f.dates = append(f.dates, builtin.Millis(millis))
	return value{Kind: builtin.ScriptDate, Aux: int32(len(f.dates) - 1)}
}

// isUTC reports whether the zone is one whose name in the text of a date is sure to be read back.
func (f *Frame) isUTC() bool { return f.Calendar.IsFixed() && f.Calendar.StandardOffset() == 0 }

// dateMethod gives a method of JavaScript's Date.
func dateMethod(name string) function {
	parts := []string{"FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"}
	millis := func(f *Frame, args []value) int64 { return int64(f.dates[args[0].Aux].Num) }
	if n := slices.Index(parts, strings.TrimPrefix(name, "get")); n >= 0 && name[0] == 'g' {
		return func(f *Frame, args []value) value {
			var p dateParts
			f.split(&p, millis(f, args))
			return builtin.Int(p[n])
		}
	} else if n := slices.Index(parts, strings.TrimPrefix(name, "set")); n >= 0 && name[0] == 's' {
		return func(f *Frame, args []value) value {
			var p dateParts
			f.split(&p, millis(f, args))
			changed := f.set(&p, n, args[1:])
			f.dates[args[0].Aux] = builtin.Millis(changed)
			// Beyond the year, month and day, the time of day is not set.
			return f.require(builtin.Int(changed), len(args) > 1 && (n > 2 || n+len(args) <= 4))
		}
	}
	switch name {
	case "getTime":
		return func(f *Frame, args []value) value { return builtin.Int(millis(f, args)) }
	case "setTime":
		return func(f *Frame, args []value) value {
			x := argument(args, 1).Float()
			f.dates[args[0].Aux] = builtin.Millis(int64(x))
			return f.require(builtin.Int(int64(x)), math.Abs(x) < 1e15)
		}
	case "getDay":
		return func(f *Frame, args []value) value { return builtin.Int(time.UnixMilli(millis(f, args)).Weekday()) }
	default:
		return nil
	}
}

// asDate compiles an operand for which a JavaScript Date is as good as a Java one.
func (c *compiler) asDate(node ast.Expression) expression {
	return c.narrowed(node, func(f *Frame, v value) value {
		if v.Kind == builtin.ScriptDate {
			return f.dates[v.Aux]
		}
		return f.giveUp()
	})
}
