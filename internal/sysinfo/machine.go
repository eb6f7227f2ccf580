package sysinfo

import (
	"cmp"
	"math"
	"net"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// What Kettle tells of the JVM is told of this process. What only Linux's /proc tells is null elsewhere.
func machineItems() map[string]Item {
	return map[string]Item{
		"hostname":             text(hostName),
		"hostname real":        text(hostName),
		"ip address":           text(func(*trans.Planner) string { return address() }),
		"current pid":          count(func(*trans.Planner) int64 { return int64(os.Getpid()) }),
		"available processors": count(func(*trans.Planner) int64 { return int64(runtime.GOMAXPROCS(0)) }),

		"jvm max memory":   gauge(mostMemory),
		"jvm total memory": gauge(func() row.Value { return row.Int(heap("objects") + heap("unused") + heap("free")) }),
		"jvm free memory":  gauge(func() row.Value { return row.Int(heap("unused") + heap("free")) }),
		"jvm available memory": gauge(func() row.Value {
			return row.Int(max(mostMemory().Int-heap("objects"), 0))
		}),
		"jvm cpu time": gauge(processorMillis),

		"total physical memory size":    sizeIn("/proc/meminfo", "MemTotal"),
		"free physical memory size":     sizeIn("/proc/meminfo", "MemFree"),
		"total swap space size":         sizeIn("/proc/meminfo", "SwapTotal"),
		"free swap space size":          sizeIn("/proc/meminfo", "SwapFree"),
		"committed virtual memory size": sizeIn("/proc/self/status", "VmSize"),
	}
}

func gauge(read func() row.Value) Item {
	return Item{row.Integer, func(*trans.Planner, time.Time) row.Value { return read() }, true}
}

func hostName(p *trans.Planner) string {
	given, _ := p.Vars.Get("KETTLE_SYSTEM_HOSTNAME")
	own, _ := os.Hostname()
	return cmp.Or(given, own, "localhost")
}

// address gives the first IPv4 address by which other machines could reach this one.
func address() string {
	all, _ := net.InterfaceAddrs()
	for _, a := range all {
		if network, ok := a.(*net.IPNet); ok && network.IP.To4() != nil && !network.IP.IsLoopback() {
			return network.IP.String()
		}
	}
	return "127.0.0.1"
}

func heap(class string) int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/" + class + ":bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// mostMemory gives the runtime's limit or, without one, the machine's memory.
func mostMemory() row.Value {
	limit := debug.SetMemoryLimit(-1)
	if total := readSize("/proc/meminfo", "MemTotal"); limit == math.MaxInt64 && total.Valid {
		return total
	}
	return row.Int(limit)
}

func sizeIn(file, key string) Item { return gauge(func() row.Value { return readSize(file, key) }) }

func readSize(file, key string) row.Value {
	content, _ := os.ReadFile(file)
	_, rest, _ := strings.Cut(string(content), key+":")
	number, _, _ := strings.Cut(rest, "kB")
	kibibytes, err := strconv.ParseInt(strings.TrimSpace(number), 10, 64)
	return row.Value{Int: kibibytes << 10, Valid: err == nil}
}

func processorMillis() row.Value {
	const userTicks, millisPerTick = 11, 10 // the field after the program's name; system time is the next
	content, _ := os.ReadFile("/proc/self/stat")
	fields := strings.Fields(string(content[strings.LastIndexByte(string(content), ')')+1:]))
	if len(fields) < userTicks+2 {
		return row.Value{}
	}
	user, _ := strconv.ParseInt(fields[userTicks], 10, 64)
	system, _ := strconv.ParseInt(fields[userTicks+1], 10, 64)
	return row.Int((user + system) * millisPerTick)
}

// buildDate gives the time of the commit that the program was built from, where the build recorded one.
func buildDate(*trans.Planner) row.Value {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if t, err := time.Parse(time.RFC3339, setting.Value); setting.Key == "vcs.time" && err == nil {
				return date(t)
			}
		}
	}
	return row.Value{}
}
