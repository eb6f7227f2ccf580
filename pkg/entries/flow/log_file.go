package flow

import (
	"errors"
	"fmt"
	"time"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// LogFile is the settings of an entry's own log file, which joins the result files.
type LogFile struct {
	On          bool         `kettle:"set_logfile"`              // write a log file
	Name        string       `kettle:"logfile,vars"`             // its name
	Extension   string       `kettle:"logext,vars"`              // its extension, without the dot
	AddDate     bool         `kettle:"add_date"`                 // add _yyyyMMdd to the name
	AddTime     bool         `kettle:"add_time"`                 // add _HHmmss to the name
	Append      bool         `kettle:"set_append_logfile"`       // add to the file instead of replacing it
	MakeFolders bool         `kettle:"create_parent_folder"`     // make its folder where that is missing
	Level       runlog.Level `kettle:"loglevel" default:"Basic"` // counts only with a log file
}

// around does an entry's work with t.Log going to the file too, if there is to be one.
func (l *LogFile) around(t *job.Turn, work func() (bool, error)) (ok bool, err error) {
	if !l.On {
		return work()
	}
	path, err := t.Path(l.name(time.Now()))
	if err != nil {
		return false, fmt.Errorf("the log file: %w", err)
	}
	file, err := path.OpenLog(files.WriteOptions{Append: l.Append, MakeFolders: l.MakeFolders})
	if err != nil {
		return false, err
	}
	buffer, console := runlog.NewBuffer(file), t.Log
	t.Log = t.Log.WithLevel(l.Level).Tee(buffer, l.Level)
	defer func() {
		t.Log, err = console, errors.Join(buffer.Close(), file.Close())
		t.AddFile(path, run.LogFile)
	}()
	if ok, err = work(); err != nil {
		t.Fail(err) // here, so that the file has it
	}
	return ok && err == nil, nil
}

func (l *LogFile) name(now time.Time) string {
	name := l.Name
	if l.AddDate {
		name += now.Format("_20060102")
	}
	if l.AddTime {
		name += now.Format("_150405")
	}
	if l.Extension != "" {
		name += "." + l.Extension
	}
	return name
}
