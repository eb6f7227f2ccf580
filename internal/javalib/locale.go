package javalib

import (
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
)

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
