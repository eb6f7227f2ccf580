package variables

import (
	"cmp"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
)

// KettleVersion is the release of Kettle whose behaviour is matched, and the value of Internal.Kettle.Version.
const KettleVersion = "9.3.0.0-428"

// setJavaProperties sets those of Java's system properties that describe the machine and the user.
func (s *Scope) setJavaProperties(o Options) {
	set := func(name, value string) { s.Set(name, value, BuiltIn) }
	system, newline, temp, home := runtime.GOOS, "\n", "/tmp", o.Getenv("HOME")
	switch runtime.GOOS {
	case "linux":
		system = "Linux"
		release, _ := os.ReadFile("/proc/sys/kernel/osrelease")
		set("os.version", strings.TrimSpace(string(release)))
	case "darwin":
		system, temp = "Mac OS X", os.TempDir()
	case "windows":
		system, newline, temp, home = "Windows 10", "\r\n", os.TempDir()+`\`, o.Getenv("USERPROFILE")
	}
	set("os.name", system)
	set("os.arch", strings.NewReplacer("arm64", "aarch64", "386", "x86").Replace(runtime.GOARCH))
	set("file.separator", string(filepath.Separator))
	set("path.separator", string(filepath.ListSeparator))
	set("line.separator", newline)
	set("file.encoding", "UTF-8")
	set("java.io.tmpdir", temp)

	name := cmp.Or(o.Getenv("USER"), o.Getenv("USERNAME"), o.Getenv("LOGNAME"))
	if name == "" || home == "" {
		if account, err := user.Current(); err == nil {
			name, home = cmp.Or(name, account.Username), cmp.Or(home, account.HomeDir)
		}
	}
	set("user.name", name)
	set("user.home", home)
	if o.WorkingDir == "" {
		o.WorkingDir, _ = os.Getwd() // a folder that is gone is reported when a path needs it
	}
	set("user.dir", o.WorkingDir)
	language, country := locale(cmp.Or(o.Getenv("LC_ALL"), o.Getenv("LC_MESSAGES"), o.Getenv("LANG")))
	set("user.language", language)
	set("user.country", country)
	set("user.timezone", timeZone(o.Getenv("TZ")))
}

// locale splits a name such as de_CH.UTF-8.
func locale(name string) (language, country string) {
	if end := strings.IndexAny(name, ".@"); end >= 0 {
		name = name[:end]
	}
	if name == "" || name == "C" || name == "POSIX" {
		return "en", "US"
	}
	language, country, _ = strings.Cut(name, "_")
	return language, country
}

func timeZone(tz string) string {
	if tz != "" {
		return strings.TrimPrefix(tz, ":")
	}
	link, _ := os.Readlink("/etc/localtime")
	_, zone, _ := strings.Cut(link, "zoneinfo/")
	return zone
}

// setKettleDefaults sets what Kettle's internal variables hold outside any step.
func (s *Scope) setKettleDefaults() {
	for _, p := range [...]Property{
		{"Internal.Kettle.Version", KettleVersion},
		{"Internal.Kettle.Build.Version", KettleVersion},
		{"Internal.Kettle.Build.Date", ""},
		{"Internal.Cluster.Size", "1"},
		{"Internal.Slave.Server.Name", "slave-trans-name"},
		{"Internal.Slave.Transformation.Number", "0"},
		{"Internal.Step.CopyNr", "0"},
		{"Internal.Step.Name", "step-name"},
		{"Internal.Step.Partition.ID", "partition-id"},
		{"Internal.Step.Partition.Number", "0"},
		{"Internal.Step.Unique.Count", "1"},
		{"Internal.Step.Unique.Number", "0"},
	} {
		s.Set(p.Key, p.Value, BuiltIn)
	}
}
