package hashtable

// dense is a short cut for whole numbers that lie close together, as most ids do. It has the entry of each number of
// a range, in a fraction of the memory of the buckets, so that it stays in the cache.
type dense struct {
	hasKeys   bool
	low, high int64   // of the keys so far
	entries   []int32 // nil while the keys are too far apart
	first     int64   // the key of entries[0]
}

// find gives the ids of the keys that it has, and [Missing] for the others.
func (d *dense) find(ids []int32, words []int64) {
	entries, first := d.entries, d.first
	for i, word := range words {
		var entry int32
		if at := uint64(word - first); at < uint64(len(entries)) {
			entry = entries[at]
		}
		ids[i] = entry - 1
	}
}

// noteWords keeps the short cut up with the keys from an id on.
func (t *Table) noteWords(from int32) {
	if t.noteRange(from) {
		return
	}
	d, widest := &t.dense, 2*keysInBucket*len(t.buckets.all)
	if d.entries = nil; uint64(d.high-d.low) < uint64(widest) {
		// The room on both sides makes it rare to start again.
		d.entries, d.first = make([]int32, 2*widest), d.low-int64(widest/2)
		t.noteRange(0)
	}
}

// noteRange reports whether the short cut has a place for all the keys from an id on.
func (t *Table) noteRange(from int32) (covered bool) {
	d := &t.dense
	covered = true
	for id := from; id < t.count; id++ {
		if id == t.null-1 {
			continue
		}
		word := t.words[id]
		if !d.hasKeys {
			d.low, d.high, d.hasKeys = word, word, true
		}
		d.low, d.high = min(d.low, word), max(d.high, word)
		if at := uint64(word - d.first); at < uint64(len(d.entries)) {
			d.entries[at] = id + 1
		} else {
			covered = false
		}
	}
	return covered
}
