// Package outfile names the files that steps and job entries write, and sees to their folders.
package outfile

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Naming is the settings from which Kettle's writers build a file's name. Embed it.
type Naming struct {
	Name      string `kettle:"file>name,vars" inject:"FILENAME,FILE_NAME"`                     // the file, without its extension
	Extension string `kettle:"file>extention,vars" inject:"EXTENSION"`                         // added after a dot
	AddCopy   bool   `kettle:"file>split" inject:"INC_STEPNR_IN_FILENAME"`                     // add _ and the number of the step's copy
	AddPart   bool   `kettle:"file>haspartno" inject:"INC_PARTNR_IN_FILENAME"`                 // add _ and the id of the partition
	AddDate   bool   `kettle:"file>add_date" inject:"INC_DATE_IN_FILENAME"`                    // add _yyyyMMdd
	AddTime   bool   `kettle:"file>add_time" inject:"INC_TIME_IN_FILENAME"`                    // add _HHmmss
	OwnStamp  bool   `kettle:"file>SpecifyFormat" inject:"SPECIFY_DATE_FORMAT,SPEFICY_FORMAT"` // add the time by date_time_format instead
	StampMask string `kettle:"file>date_time_format" inject:"DATE_FORMAT"`                     // date mask of that time
}

// Namer builds the names of the files of one copy of a step.
type Namer struct {
	// Ending is the extension with its dot. A step that compresses its files changes it.
	Ending string
	// PartDigits fills the number of a part with zeros.
	PartDigits int

	system files.System
	suffix string
	reply  bool
}

// Reply gives the namer and the character set of a step that passes its output to a servlet. With no web request to
// answer, that is the standard output, as in Kettle.
func Reply(p *trans.Planner) (namer Namer, encoding string) {
	encoding, _ = p.Env.Global.Get("KETTLE_DEFAULT_SERVLET_ENCODING")
	return Namer{reply: true}, encoding
}

// Unsplit is the number of the part of a file that is not split.
const Unsplit = -1

// Namer fixes the date, time, copy and partition in the names.
func (n *Naming) Namer(p *trans.Planner) Namer {
	namer := Namer{system: p.Env.Files, suffix: n.stamp(p)}
	if n.AddCopy {
		namer.suffix += "_" + strconv.Itoa(p.Copy)
	}
	if n.AddPart {
		namer.suffix += "_" + cmp.Or(p.Partition, "null")
	}
	if n.Extension != "" {
		namer.Ending = "." + n.Extension
	}
	return namer
}

func (n *Naming) stamp(p *trans.Planner) string {
	mask := ""
	if n.AddDate {
		mask += "_yyyyMMdd"
	}
	if n.AddTime {
		mask += "_HHmmss"
	}
	if n.OwnStamp && n.StampMask != "" {
		mask = n.StampMask
	}
	if mask == "" {
		return ""
	}
	now, err := Now(p.Rules, mask)
	p.Fail(err)
	return now
}

// Now gives the present time under a date mask, for the name of a file.
func Now(rules *row.Rules, mask string) (string, error) {
	f := row.NewField("date_time_format", row.Date)
	f.Mask = mask
	format, err := rules.Formatter(f)
	if err != nil {
		return "", fmt.Errorf("the date in the file's name: %w", err)
	}
	return string(format(nil, row.Repeat(row.Date, row.Time(time.Now()), 1), 0)), nil
}

// Path gives the file for a name, which is the step's own or comes from a field. part counts from 0, or is [Unsplit].
func (n Namer) Path(name string, part int) (files.Path, error) {
	if n.reply {
		return files.StandardOutput(), nil
	} else if strings.TrimSpace(name) == "" {
		return n.system.Resolve(name) // which refuses it
	}
	if name += n.suffix; part != Unsplit {
		name += fmt.Sprintf("_%0*d", n.PartDigits, part)
	}
	return n.system.Resolve(name + n.Ending)
}
