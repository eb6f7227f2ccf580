package javalib

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/mask"
)

// Date is a java.util.Date, or one of its subclasses in java.sql.
type Date struct {
	Millis int64
	Nanos  int32 // the part of a Timestamp below the millisecond
	class  string
}

const sqlDate = "java.sql.Date"

// NewDate gives a java.util.Date.
func NewDate(millis int64) Value { return Ref(&Date{Millis: millis, class: "Date"}) }

func (e *Env) newDate(millis int64) Value {
	d := cut(e, &e.dates)
	d.Millis = millis
	return Ref(d)
}

// NewTimestamp gives a java.sql.Timestamp.
func NewTimestamp(millis int64, nanos int32) Value { return Ref(&Date{millis, nanos, "Timestamp"}) }

// JavaClass implements [Object].
func (d *Date) JavaClass() string { return cmp.Or(d.class, "Date") }

func (d *Date) identity() any { return Date{Millis: d.Millis, Nanos: d.Nanos} }
func (d *Date) hash() int32   { return hash(Long(d.Millis)) }

func (d *Date) compare(other Value) int {
	o := To[*Date](other)
	return cmp.Or(cmp.Compare(d.Millis, o.Millis), cmp.Compare(d.Nanos, o.Nanos))
}

func (d *Date) civil() calendar.Civil { return calendar.In(nil).Split(d.Millis) }

func (d *Date) nanosOfSecond() int { return d.civil().Milli*1e6 + int(d.Nanos) }

func (d *Date) String() string {
	if d.JavaClass() == "Date" {
		return string(mask.AppendJavaDate(nil, d.Millis))
	}
	t := d.civil()
	day := fmt.Sprintf("%04d-%02d-%02d", t.Year, t.Month, t.Day)
	if d.class == sqlDate {
		return day
	}
	fraction := cmp.Or(strings.TrimRight(fmt.Sprintf("%09d", d.nanosOfSecond()), "0"), "0")
	return fmt.Sprintf("%s %02d:%02d:%02d.%s", day, t.Hour, t.Minute, t.Second, fraction)
}

func (a Args) date(n int) *Date { return To[*Date](a.Values[n]) }

// civil reads a year, a month from 0, a day and an optional time.
func (a Args) civil(yearZero int) calendar.Civil {
	return calendar.Civil{
		Year: yearZero + a.Int(0), Month: a.Int(1) + 1, Day: a.Int(2),
		Hour: a.IntOr(3, 0), Minute: a.IntOr(4, 0), Second: a.IntOr(5, 0),
	}
}

func orderMembers() []Member {
	return []Member{
		{"boolean before(Object)", func(a Args) Value { return Bool(Compare(a.Values[0], a.Values[1]) < 0) }},
		{"boolean after(Object)", func(a Args) Value { return Bool(Compare(a.Values[0], a.Values[1]) > 0) }},
	}
}

func dateMembers() []Member {
	members := append(orderMembers(), []Member{
		{"new()", func(Args) Value { return NewDate(time.Now().UnixMilli()) }},
		{"new(long)", func(a Args) Value { return a.newDate(a.Long(0)) }},
		{"new(int, int, int, int?, int?, int?)", func(a Args) Value { return NewDate(a.calendar().Join(a.civil(1900))) }},
		{"long getTime()", func(a Args) Value { return Long(a.date(0).Millis) }},
		{"void setTime(long)", Void(func(a Args) { a.date(0).Millis, a.date(0).Nanos = a.Long(1), 0 })},
		{"int getDay()", func(a Args) Value { return Int(a.calendar().EpochDay(a.date(0).Millis).Weekday()) }},
		{"int getTimezoneOffset()", func(a Args) Value { return Int(-a.calendar().Offset(a.date(0).Millis) / calendar.Minute) }},
		{"Object clone()", func(a Args) Value { return Ref(new(*a.date(0))) }},
	}...)
	// The parts of a date, in the order of Date's constructor.
	parts := func(a Args) [6]int {
		t := a.calendar().Split(a.date(0).Millis)
		return [...]int{t.Year - 1900, t.Month - 1, t.Day, t.Hour, t.Minute, t.Second}
	}
	for n, name := range []string{"Year", "Month", "Date", "Hours", "Minutes", "Seconds"} {
		members = append(members,
			Member{"int get" + name + "()", func(a Args) Value { return Int(parts(a)[n]) }},
			Member{"void set" + name + "(int)", Void(func(a Args) {
				p, d := parts(a), a.date(0)
				p[n] = a.Int(1)
				d.Millis = a.calendar().Join(calendar.Civil{
					Year: p[0] + 1900, Month: p[1] + 1, Day: p[2], Hour: p[3], Minute: p[4], Second: p[5], Milli: d.civil().Milli,
				})
			})})
	}
	return members
}

func sqlDateMembers() []Member {
	return []Member{
		{"new(long)", func(a Args) Value { return Ref(&Date{Millis: a.Long(0), class: sqlDate}) }},
		{"static This valueOf(String)", func(a Args) Value { return a.parseSQL(a.Text(0), "yyyy-MM-dd", sqlDate) }},
	}
}

func timestampMembers() []Member {
	return []Member{
		{"new(long)", func(a Args) Value { return NewTimestamp(a.Long(0), 0) }},
		{"static This valueOf(String)", func(a Args) Value {
			whole, fraction, _ := strings.Cut(trim(a.Text(0)), ".")
			return a.parseSQL(whole+"."+(fraction + "000000000")[:9], "yyyy-MM-dd HH:mm:ss.SSSSSSSSS", "Timestamp")
		}},
		{"int getNanos()", func(a Args) Value { return Int(a.date(0).nanosOfSecond()) }},
		{"void setNanos(int)", Void(func(a Args) {
			d := a.date(0)
			d.Millis, d.Nanos = d.Millis+int64(a.Int(1)/1e6-d.civil().Milli), int32(a.Int(1)%1e6)
		})},
	}
}

func (e *Env) parseSQL(s, pattern, class string) Value {
	millis, nanos, err := e.dateMask(dateKey{pattern, mask.DateOptions{Lenient: true, Timestamp: true}}).Parse(s)
	if err != nil {
		Throw("IllegalArgumentException", "%q does not have the form %s", s, pattern)
	}
	return Ref(&Date{millis, nanos, class})
}
