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

type timeZone struct{ *time.Location }

func (*timeZone) JavaClass() string { return "TimeZone" }
func (z *timeZone) String() string  { return calendar.Name(z.Location) }
func (z *timeZone) identity() any   { return *z }
func (z *timeZone) hash() int32     { return hashText(z.String()) }

func timeZoneMembers() []Member {
	in := func(a Args) *calendar.Calendar { return calendar.In(To[*timeZone](a.Values[0]).Location) }
	return []Member{
		{"static This getDefault()", Constant(Ref(&timeZone{time.Local}))},
		{"static This getTimeZone(String)", func(a Args) Value { return Ref(&timeZone{must(calendar.Zone(a.Text(0)))}) }},
		{"String getID()", valueOf},
		{"int getOffset(long)", func(a Args) Value { return Int(in(a).Offset(a.Long(1))) }},
		{"int getRawOffset()", func(a Args) Value { return Int(in(a).StandardOffset()) }},
		{"boolean inDaylightTime(Date)", func(a Args) Value { return Bool(in(a).InSummerTime(a.date(1).Millis)) }},
	}
}

// locale is a Locale, by its name such as pt_BR.
type locale struct{ name string }

func (*locale) JavaClass() string { return "Locale" }
func (l *locale) String() string  { return l.name }
func (l *locale) identity() any   { return *l }
func (l *locale) hash() int32     { return hashText(l.name) }

func localeMembers() []Member {
	named := func(language, country string) Value {
		return Ref(&locale{strings.TrimSuffix(strings.ToLower(language)+"_"+strings.ToUpper(country), "_")})
	}
	part := func(n int) func(Args) Value {
		return func(a Args) Value { return Text(strings.Split(a.Text(0)+"_", "_")[n]) }
	}
	members := []Member{
		{"new(String, String?)", func(a Args) Value { return named(a.Text(0), a.TextOr(1, "")) }},
		{"static This forLanguageTag(String)", func(a Args) Value { return Ref(&locale{strings.ReplaceAll(a.Text(0), "-", "_")}) }},
		{"static This getDefault()", Constant(named("en", "US"))},
		{"String getLanguage()", part(0)}, {"String getCountry()", part(1)},
	}
	for pair := range strings.FieldsSeq(`ROOT= ENGLISH=en US=en_US UK=en_GB CANADA=en_CA FRENCH=fr FRANCE=fr_FR GERMAN=de
		GERMANY=de_DE ITALIAN=it ITALY=it_IT JAPANESE=ja JAPAN=ja_JP KOREAN=ko KOREA=ko_KR CHINESE=zh CHINA=zh_CN
		SIMPLIFIED_CHINESE=zh_CN TAIWAN=zh_TW CANADA_FRENCH=fr_CA`) {
		field, name, _ := strings.Cut(pair, "=")
		members = append(members, Member{"static This " + field, Constant(Ref(&locale{name}))})
	}
	return members
}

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
		key := dateKey{a.TextOr(0, "M/d/yy h:mm a"), mask.DateOptions{Locale: a.TextOr(1, ""), Lenient: true}}
		return Ref(&dateFormat{key, a.dateMask(key)})
	}}}
}
