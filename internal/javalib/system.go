package javalib

import (
	"math"
	"os"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func systemMembers() []Member {
	return []Member{
		{"static PrintStream out/err", Constant(Ref(&stream{class: "PrintStream", console: true}))},
		{"static long currentTimeMillis()", func(Args) Value { return Long(time.Now().UnixMilli()) }},
		{"static long nanoTime()", func(Args) Value { return Long(time.Now().UnixNano()) }},
		{"static String lineSeparator()", Constant(Text("\n"))},
		{"static String getenv(String)", func(a Args) Value { return TextIf(os.LookupEnv(a.Text(0))) }},
		{"static String getProperty(String, String?)", property},
		{"static String setProperty(String, String)", func(a Args) Value {
			old := TextIf(a.Run.Env.Global.Get(a.Text(0)))
			a.Run.Assign(run.Assignment{Scope: a.Run.Env.Global, Name: strings.Clone(a.Text(0)), Value: strings.Clone(a.Text(1)), From: variables.Script})
			return old
		}},
		{"static Properties getProperties()", func(a Args) Value {
			properties := newTable("Properties", a, 0)
			for name, value := range a.Run.Env.Global.All() {
				properties.put(Text(name), Text(value))
			}
			return Ref(properties)
		}},
		{"static void gc()", Constant(Value{})},
		{"static void arraycopy(Object, int, Object, int, int)", Void(func(a Args) {
			from, start, to, at, n := a.Array(0), a.Int(1), a.Array(2), a.Int(3), a.Int(4)
			checkRange("ArrayIndexOutOfBoundsException", start, start+n, from.Len())
			checkRange("ArrayIndexOutOfBoundsException", at, at+n, to.Len())
			part := from.Copy(start, start+n)
			for i := range n {
				to.Set(at+i, part.Get(i))
			}
		})},
	}
}

func property(a Args) Value {
	if value, ok := a.Run.Env.Global.Get(a.Text(0)); ok || !a.Has(1) {
		return TextIf(value, ok)
	}
	return a.Values[1]
}

func propertiesMembers() []Member {
	names := func(a Args) *view { return &view{a.table(0), keys} }
	return append(mapConstructors("Properties")(), []Member{
		{"String getProperty(String, String?)", func(a Args) Value { return a.table(0).get(a.Values[1], TextIf(a.TextOr(2, ""), a.Has(2))) }},
		{"Object setProperty(String, String)", func(a Args) Value { return a.table(0).put(a.Values[1], a.Values[2]) }},
		{"Set stringPropertyNames()", func(a Args) Value { return Ref(names(a)) }},
		{"Iterator propertyNames/keys()", func(a Args) Value { return Ref(&iterator{values: names(a).elements()}) }},
	}...)
}

func threadMembers() []Member {
	return []Member{{"static void sleep(long)", Void(func(a Args) {
		select {
		case <-time.After(time.Duration(min(a.Long(0), math.MaxInt64/1_000_000)) * time.Millisecond):
		case <-a.context().Done():
			a.CheckStop()
		}
	})}}
}

func timeUnitMembers() []Member {
	units := []time.Duration{time.Nanosecond, time.Microsecond, time.Millisecond, time.Second, time.Minute, time.Hour, 24 * time.Hour}
	convert := func(n int64, from, to time.Duration) Value {
		if from > to {
			return Long(n * int64(from/to))
		}
		return Long(n / int64(to/from))
	}
	members := append(Enum("TimeUnit", "NANOSECONDS MICROSECONDS MILLISECONDS SECONDS MINUTES HOURS DAYS")(),
		Member{"long convert(long, This)", func(a Args) Value {
			return convert(a.Long(1), units[Ordinal(a.Values[2])], units[Ordinal(a.Values[0])])
		}})
	for n, name := range strings.Fields("Nanos Micros Millis Seconds Minutes Hours Days") {
		members = append(members, Member{"long to" + name + "(long)", func(a Args) Value { return convert(a.Long(1), units[Ordinal(a.Values[0])], units[n]) }})
	}
	return members
}
