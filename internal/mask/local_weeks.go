package mask

import "github.com/gooseneck/gooseneck/internal/calendar"

// LocalWeeks returns the week rule of the locale that Java's variables name, or that of en_US if it is not known.
func LocalWeeks(get func(variable string) (string, bool)) calendar.WeekRule {
	locale, _ := get("user.language")
	if country, _ := get("user.country"); country != "" {
		locale += "_" + country
	}
	if weeks, err := Weeks(locale); err == nil {
		return weeks
	}
	return calendar.USWeeks()
}
