package calendar_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/calendar"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
)

func in(t testing.TB, id string) *calendar.Calendar {
	zone, err := calendar.Zone(id)
	if err != nil {
		t.Fatal(err)
	}
	return calendar.In(zone)
}

func instant(t testing.TB, text string) int64 {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return at.UnixMilli()
}

func TestEachDayFollowsTheOneBefore(t *testing.T) {
	day := calendar.DayOf(-500, 1, 1)
	for year := -500; year <= 2500; year++ {
		for month := 1; month <= 12; month++ {
			for date := 1; date <= calendar.LastDay(year, month); date++ {
				if (calendar.Civil{Year: year, Month: month, Day: date}).Check() != nil {
					continue // the ten days that October 1582 lacks
				}
				if y, m, d := day.Date(); y != year || m != month || d != date || calendar.DayOf(y, m, d) != day {
					t.Fatalf("day %d is %d-%d-%d, want %d-%d-%d", day, y, m, d, year, month, date)
				}
				day++
			}
		}
	}
}

func TestAgreesWithPackageTimeSince1900(t *testing.T) {
	for _, id := range []string{"UTC", "Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia"} {
		c := in(t, id)
		rapid.Check(t, func(t *rapid.T) {
			millis := rapid.Int64Range(-25000, 60000).Draw(t, "day")*calendar.Day +
				rapid.Int64Range(0, calendar.Day).Draw(t, "time")
			at, got := time.UnixMilli(millis).In(c.Location()), c.Split(millis)
			want := calendar.Civil{
				Year: at.Year(), Month: int(at.Month()), Day: at.Day(),
				Hour: at.Hour(), Minute: at.Minute(), Second: at.Second(), Milli: at.Nanosecond() / 1e6,
			}
			back, err := c.InstantStrict(got.Wall())
			if got != want || got.Check() != nil || err != nil || back < millis || c.Split(back) != got {
				t.Fatalf("%v splits into %v and joins to %d, %v", at, got, back, err)
			}
			day := got.EpochDay()
			year, week := calendar.ISOWeeks().Week(day)
			y, w := at.ISOWeek()
			if y != year || w != week || day.Weekday() != at.Weekday() || day.YearDay() != at.YearDay() {
				t.Fatalf("%v is %v in week %d of %d, and day %d", at, day.Weekday(), week, year, day.YearDay())
			}
		})
	}
}

func TestArithmetic(t *testing.T) {
	c := in(t, "Europe/Berlin")
	for _, test := range []struct {
		from         string
		months, days int
		want         string
	}{
		{"2024-01-31T10:00:00+01:00", 1, 0, "2024-02-29T10:00:00+01:00"},
		{"2024-01-31T10:00:00+01:00", -7, 0, "2023-06-30T10:00:00+02:00"},
		{"2024-03-30T12:00:00+01:00", 0, 1, "2024-03-31T12:00:00+02:00"},
		{"2024-03-30T02:30:00+01:00", 0, 1, "2024-03-31T01:30:00+01:00"},
		{"2024-09-27T02:30:00+02:00", 1, 0, "2024-10-27T02:30:00+01:00"},
	} {
		got := c.AddDays(c.AddMonths(instant(t, test.from), test.months), int64(test.days))
		if got != instant(t, test.want) {
			t.Errorf("%v gives %v", test, time.UnixMilli(got).In(c.Location()))
		}
	}
}

func TestZoneIDs(t *testing.T) {
	summer, longAgo := instant(t, "2024-07-01T00:00:00Z"), instant(t, "1800-07-01T00:00:00Z")
	for id, minutes := range map[string][2]int64{
		"GMT+2": {120, 120}, "GMT-0330": {-210, -210}, "GMT+05:45": {345, 345}, "EST": {-300, -300},
		"PST": {-420, -480}, "IST": {330, 330}, "Europe/Dublin": {60, 0}, "Etc/GMT+3": {-180, -180},
	} {
		c := in(t, id)
		if got := [2]int64{c.Offset(summer) / calendar.Minute, c.Offset(longAgo) / calendar.Minute}; got != minutes {
			t.Errorf("%s has the offsets %v, want %v", id, got, minutes)
		}
		if got := c.InSummerTime(summer); got != (minutes[0] != minutes[1]) {
			t.Errorf("%s in summer time: %v", id, got)
		}
	}
	for _, id := range []string{"Berlin", "GMT+24", "GMT+", "GMT+1:5", "Local"} {
		if _, err := calendar.Zone(id); err == nil {
			t.Errorf("%s is accepted", id)
		}
	}
}

func BenchmarkSplitAndJoin(b *testing.B) {
	for _, id := range []string{"UTC", "Europe/Berlin"} {
		c := in(b, id)
		b.Run(id, func(b *testing.B) {
			for i := range int64(b.N) {
				c.Join(c.Split(i & 0xffff * 30_000_001))
			}
		})
	}
}
