package logtable

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// mostPending is how many records wait for the end of a run. A job that loops would otherwise gather them without end.
const mostPending = 1000

// pending is records that have yet to be written. It is safe for concurrent use.
type pending struct {
	mutex   sync.Mutex
	records []record
}

func (p *pending) add(r record) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.records = append(p.records, r)
}

// take gives all the records, if there are at least so many.
func (p *pending) take(fewest int) (records []record) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.records) >= fewest {
		records, p.records = p.records, nil
	}
	return records
}

// channelLog gathers the tree of all that runs within the file that names a channel table.
type channelLog struct {
	pending
	root *recorder
}

// joinChannels has the run listed in its callers' channel tables, and in its own unless that is one of those.
func (r *recorder) joinChannels(caller *recorder) {
	if caller != nil {
		r.channels = slices.Clip(caller.channels)
	}
	if r.channel == nil {
		return
	}
	if slices.ContainsFunc(r.channels, func(c *channelLog) bool {
		return c.root.channel.name == r.channel.name && c.root.channel.db.SameDatabase(r.channel.db)
	}) {
		r.channel = nil
		return
	}
	r.channels = append(r.channels, &channelLog{root: r})
}

func (r *recorder) addChannel(describe func() record) {
	for _, c := range r.channels {
		own := describe()
		rec := c.root.newRecord(c.root.channel, "", run.Result{})
		maps.Copy(rec, own)
		rec["ROOT_CHANNEL_ID"] = row.Text(c.root.id)
		c.add(rec)
		c.root.note(c.root.channel.add(context.Background(), c.take(mostPending)))
	}
}

func (r *recorder) ownChannel() record {
	rec := record{
		"CHANNEL_ID": row.Text(r.id), "LOGGING_OBJECT_TYPE": row.Text("TRANS"), "OBJECT_NAME": row.Text(r.frame.Name),
		"FILENAME": row.Text(r.doc.Path.URL()), "REPOSITORY_DIRECTORY": row.Text(r.doc.Folder),
	}
	if r.frame.IsJob {
		rec["LOGGING_OBJECT_TYPE"] = row.Text("JOB")
	}
	if r.frame.CalledBy != nil {
		rec["PARENT_CHANNEL_ID"] = row.Text(r.frame.CalledBy.ID)
	}
	return rec
}

func (r *recorder) partChannel(part *run.Part) record {
	rec := record{
		"CHANNEL_ID": row.Text(part.ID), "LOGGING_OBJECT_TYPE": row.Text("JOBENTRY"), "OBJECT_NAME": row.Text(part.Name),
		"PARENT_CHANNEL_ID": row.Text(r.id),
	}
	if !r.frame.IsJob {
		rec["LOGGING_OBJECT_TYPE"], rec["OBJECT_COPY"] = row.Text("STEP"), row.Text(strconv.Itoa(part.Copy))
	}
	return rec
}
