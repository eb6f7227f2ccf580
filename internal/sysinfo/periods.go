package sysinfo

import (
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// period gives the first day of the day, week, month or the like that lies shift of them after today's.
type period func(p *trans.Planner, today calendar.EpochDay, shift int) calendar.EpochDay

func days(_ *trans.Planner, today calendar.EpochDay, shift int) calendar.EpochDay {
	return today + calendar.EpochDay(shift)
}

func localWeeks(p *trans.Planner, today calendar.EpochDay, shift int) calendar.EpochDay {
	return mask.LocalWeeks(p.Vars.Get).Start(today) + calendar.EpochDay(7*shift)
}

func usWeeks(_ *trans.Planner, today calendar.EpochDay, shift int) calendar.EpochDay {
	return calendar.USWeeks().Start(today) + calendar.EpochDay(7*shift)
}

// workingWeeks start on Saturday, so that they end with Friday. On a Saturday, this week's is the one just ended.
func workingWeeks(p *trans.Planner, today calendar.EpochDay, shift int) calendar.EpochDay {
	return usWeeks(p, today, shift) - 1
}

func months(length int) period {
	return func(_ *trans.Planner, today calendar.EpochDay, shift int) calendar.EpochDay {
		year, month, _ := today.Date()
		return calendar.DayOf(year, month-(month-1)%length+shift*length, 1)
	}
}

// edge gives the instant that lies some milliseconds after the start of a period.
func (of period) edge(shift int, millis int64) Item {
	return Item{row.Date, func(p *trans.Planner, now time.Time) row.Value {
		local := calendar.In(nil)
		first := of(p, local.EpochDay(now.UnixMilli()), shift)
		return row.Int(local.Instant(int64(first)*calendar.Day + millis))
	}, true}
}

func periodItems() map[string]Item {
	all := map[string]Item{}
	for n := range 3 {
		shift := n - 1
		add := func(name, suffix string, of period) {
			all[name+" start"+suffix], all[name+" end"+suffix] = of.edge(shift, 0), of.edge(shift+1, -1)
		}
		last, prev := [...]string{"last", "this", "next"}[n], [...]string{"prev", "this", "next"}[n]
		add([...]string{"yesterday", "today", "tomorrow"}[n], "", days)
		add(last+" week", "", localWeeks)
		add(last+" week", " us", usWeeks)
		add(last+" month", "", months(1))
		add(prev+" quarter", "", months(3))
		add(prev+" year", "", months(12))
		all[last+" week open end"] = period(workingWeeks).edge(shift+1, -1)
	}
	return all
}
