package javalib

import (
	"cmp"
	"time"

	"github.com/gooseneck/gooseneck/internal/mask"
)

// DefaultDateMask is that of a SimpleDateFormat that is given none.
const DefaultDateMask = "M/d/yy h:mm a"

type dateKey struct {
	pattern string
	mask.DateOptions
}

func (e *Env) dateMask(key dateKey) *mask.Date {
	m, err := e.compiled.Date(key.pattern, key.DateOptions)
	throwAs("IllegalArgumentException", err)
	return m
}

// dateFormat is a SimpleDateFormat.
type dateFormat struct {
	dateKey
	compiled *mask.Date
}

func (*dateFormat) JavaClass() string { return "SimpleDateFormat" }

func dateFormatMembers() []Member {
	self := func(a Args) *dateFormat { return To[*dateFormat](a.Values[0]) }
	set := func(change func(f *dateFormat, a Args)) func(Args) Value {
		return Void(func(a Args) {
			change(self(a), a)
			self(a).compiled = a.dateMask(self(a).dateKey)
		})
	}
	return []Member{
		{"String format(Date|Object)", func(a Args) Value {
			if a.Values[1].Kind().IsNumeric() {
				return a.Freeze(self(a).compiled.Append(a.Buffer(), a.Values[1].As(KindLong).bits, 0))
			}
			return a.Freeze(self(a).compiled.Append(a.Buffer(), a.date(1).Millis, 0))
		}},
		{"Date parse/parseObject(String)", func(a Args) Value {
			millis, _, err := self(a).compiled.Parse(a.Text(1))
			if err != nil {
				Throw("ParseException", "Unparseable date: \"%s\"", a.Text(1))
			}
			return a.newDate(millis)
		}},
		{"void setLenient(boolean)", set(func(f *dateFormat, a Args) { f.Lenient = a.Bool(1) })},
		{"void setTimeZone(TimeZone)", set(func(f *dateFormat, a Args) { f.Zone = To[*timeZone](a.Values[1]).Location })},
		{"void applyPattern(String)", set(func(f *dateFormat, a Args) { f.pattern = a.Text(1) })},
		{"TimeZone getTimeZone()", func(a Args) Value { return Ref(&timeZone{cmp.Or(self(a).Zone, time.Local)}) }},
		{"String toPattern()", func(a Args) Value { return Text(self(a).pattern) }},
	}
}

func simpleDateFormatMembers() []Member {
	return []Member{{"new(String?, Locale?)", func(a Args) Value {
		key := dateKey{a.TextOr(0, DefaultDateMask), mask.DateOptions{Locale: a.TextOr(1, ""), Lenient: true}}
		return Ref(&dateFormat{key, a.dateMask(key)})
	}}}
}
