package mask_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/mask"
)

func date(t fataler, pattern, zone string, o mask.DateOptions) *mask.Date {
	var err error
	if o.Zone, err = calendar.Zone(zone); err != nil {
		t.Fatal(err)
	}
	d, err := mask.CompileDate(pattern, o)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestAppendDate(t *testing.T) {
	at := time.Date(2021, time.March, 7, 0, 5, 9, 4_000_000, time.UTC).UnixMilli()
	for _, c := range []struct{ pattern, zone, locale, want string }{
		{"yyyy/MM/dd HH:mm:ss.SSS", "UTC", "", "2021/03/07 00:05:09.004"},
		{"d/M/yy h:m a S", "UTC", "", "7/3/21 12:5 AM 4"},
		{"k K D F u G SSSSS", "UTC", "", "24 0 66 1 7 AD 00004"},
		{"YYYY-'W'ww W", "UTC", "", "2021-W11 2"},
		{"YYYY-'W'ww W", "UTC", "de_DE", "2021-W09 1"},
		{"EEE d MMM ''yy", "UTC", "de", "So 7 Mär '21"},
		{"EEEE, MMMM", "UTC", "pt_BR", "Domingo, Março"},
		{"d MMMM", "UTC", "ru", "7 марта"},
		{"MMMM", "UTC", "ru", "Март"},
		{"dd HH:mm z Z X XXX", "America/Sao_Paulo", "", "06 21:05 BRT -0300 -03 -03:00"},
		{"zzzz", "Australia/Sydney", "", "Australian Eastern Daylight Time (New South Wales)"},
		{"z XX", "GMT+5:30", "", "GMT+05:30 +0530"},
		{"z X", "UTC", "", "UTC Z"},
	} {
		got := date(t, c.pattern, c.zone, mask.DateOptions{Locale: c.locale}).Append([]byte("="), at, 0)
		if string(got) != "="+c.want {
			t.Errorf("%s gives %s, want %s", c.pattern, got[1:], c.want)
		}
	}
}

func TestParseDate(t *testing.T) {
	const iso = "yyyy-MM-dd HH:mm"
	for _, c := range []struct {
		pattern, zone string
		lenient       bool
		text, want    string
	}{
		{"yyyy-MM-dd", "UTC", false, " 2024-2-9 and more", "2024-02-09 00:00:00"},
		{"yyyy-MM-dd", "UTC", false, "2023-02-30", "there is no day 30 in February 2023"},
		{"yyyy-MM-dd", "UTC", true, "2023-14-30", "2024-03-01 00:00:00"},
		{"yyyy-MM-dd", "UTC", false, "0000-01-01", "there is no year 0"},
		{"yyyy-MM-dd", "UTC", false, "1582-10-04", "1582-10-14 00:00:00"},
		{"yyyy-MM-dd", "UTC", false, "2023/01/02", `unexpected "/" at character 5, where the mask has "-"`},
		{"yyyy-MM-dd", "UTC", true, "99999999999-01-02", `the number for "y" is too large`},
		{"MM/dd/yyyy", "UTC", false, "25/12/2023", "there is no month 25; are the day and the month the other way round?"},
		{"yyyyMMdd", "UTC", false, "20231", "it ends too soon"},
		{"dMMMyyyy", "UTC", false, "12OCTOBER1996", "1996-10-12 00:00:00"},
		{"YYYY-MM-dd", "UTC", false, "2023-06-15", "2023-06-15 00:00:00"},
		{"YYYY-ww-u", "UTC", false, "2021-01-1", "2020-12-28 00:00:00"},
		{"yyyy DDD", "UTC", false, "2024 060", "2024-02-29 00:00:00"},
		{"yyyy-MM F EEE", "UTC", false, "2024-11 4 Thu", "2024-11-28 00:00:00"},
		{"EEE yyyy-MM-dd", "UTC", false, "Mon 2024-02-29", "29 February 2024 is a Thursday"},
		{"h:mm a", "UTC", false, "12:30 am", "1970-01-01 00:30:00"},
		{"hh:mm", "UTC", false, "13:30", `"h" counts the hours from 1 to 12; "H" counts them from 0 to 23`},
		{"ss.SSS", "UTC", false, "01.5", "1970-01-01 00:00:01.005"},
		{iso, "Europe/Berlin", false, "2024-03-31 02:30", "the clocks skip that time in the time zone Europe/Berlin"},
		{iso, "Europe/Berlin", true, "2024-03-31 02:30", "2024-03-31 01:30:00"},
		{iso, "Europe/Berlin", false, "2024-10-27 02:30", "2024-10-27 01:30:00"},
		{"yyyy-MM-dd", "America/Sao_Paulo", false, "2012-10-21", "2012-10-21 03:00:00"},
		{iso + " z", "Europe/Berlin", false, "2024-10-27 02:30 CEST", "2024-10-27 00:30:00"},
		{iso + " z", "Europe/Moscow", false, "2013-01-01 12:00 MSK", "2013-01-01 08:00:00"},
		{iso + " z", "UTC", false, "2024-01-01 12:00 PST", "2024-01-01 20:00:00"},
		{iso + " Z", "UTC", false, "2024-01-01 12:00 GMT+5:30", "2024-01-01 06:30:00"},
		{iso + "XXX", "UTC", false, "2024-01-01 12:00-03:00", "2024-01-01 15:00:00"},
		{iso + "XXX", "UTC", false, "2024-01-01 12:00-0300", "its time zone is not written as in +01:00"},
	} {
		millis, _, err := date(t, c.pattern, c.zone, mask.DateOptions{Lenient: c.lenient}).Parse(c.text)
		if got := outcome(time.UnixMilli(millis).UTC().Format(time.DateTime+".999"), err); got != c.want {
			t.Errorf("%q under %s gives %s, want %s", c.text, c.pattern, got, c.want)
		}
	}
}

func TestTwoDigitYearsFallInTheCenturyFromEightyYearsAgo(t *testing.T) {
	d := date(t, "dd/MM/yy", "UTC", mask.DateOptions{})
	for _, days := range []int{2, 400, 36400, 36522} {
		want := time.Now().UTC().AddDate(-80, 0, days).Truncate(24 * time.Hour)
		if got, _, err := d.Parse(want.Format("02/01/06")); err != nil || got != want.UnixMilli() {
			t.Errorf("%v comes back as %v, %v", want, time.UnixMilli(got), err)
		}
	}
}

func TestTimestampFraction(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{"ss.SSSSSS", "01.000001", "01.000001"},
		{"ss.SSSSSSSSS", "01.5", "01.500000000"},
		{"ss.SSSSSS'Z'", "01.123456789Z", "01.123456Z"},
		{"ss.SSS", "01.5", "01.500"},
		{"ss.S", "01.005", "01.005"},
	} {
		d := date(t, c.pattern, "UTC", mask.DateOptions{Timestamp: true})
		millis, nanos, err := d.Parse(c.text)
		if got := outcome(string(d.Append(nil, millis, nanos)), err); got != c.want {
			t.Errorf("%q under %s gives %s, want %s", c.text, c.pattern, got, c.want)
		}
	}
}

func TestEachLanguageReadsItsOwnNames(t *testing.T) {
	for locale := range strings.FieldsSeq("en de fr es pt it nl pl ru tr sv da fi nb no cs hu ja ko zh id en_GB zh_TW") {
		d := date(t, "EEEE; d; MMMM; yyyy G; hh a", "UTC", mask.DateOptions{Locale: locale})
		for month := time.January; month <= time.December; month++ {
			want := time.Date(2024, month, 3, 2*int(month)-1, 0, 0, 0, time.UTC).UnixMilli()
			text := string(d.Append(nil, want, 0))
			if got, _, err := d.Parse(text); err != nil || got != want {
				t.Errorf("%s: %q gives %d, %v, want %d", locale, text, got, err, want)
			}
		}
	}
}

func TestDateMaskRefusals(t *testing.T) {
	for _, c := range []struct{ pattern, locale, want string }{
		{"yyyy-MM-ddTHH", "", `unknown letter "T"`}, {"yyyy 'at", "", "not closed"}, {"XXXX", "", "letters X"},
		{"yyyy", "th_TH", `"th_TH" is not supported`},
	} {
		got := outcome(mask.CompileDate(c.pattern, mask.DateOptions{Locale: c.locale}))
		if !strings.Contains(got, c.want) {
			t.Errorf("%s gives %s, want %s", c.pattern, got, c.want)
		}
	}
}

func TestAppendJavaDate(t *testing.T) {
	at := time.Date(2024, time.July, 4, 9, 8, 7, 0, time.Local)
	got := string(mask.AppendJavaDate(nil, at.UnixMilli()))
	if !strings.HasPrefix(got, "Thu Jul 04 09:08:07 ") || !strings.HasSuffix(got, " "+strconv.Itoa(at.Year())) {
		t.Errorf("%v is %s", at, got)
	}
}
