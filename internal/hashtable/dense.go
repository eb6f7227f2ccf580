package hashtable

// dense is a short cut for whole numbers that lie close together, as most ids do. It has the entry of each number of
// a range, in a fraction of the memory of the slots, so that it stays in the cache.
type dense struct {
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

// noteWords keeps the short cut up with the keys of the rows that were added.
func (t *Table) noteWords(keys *Keys, ids, added []int32) {
	d, covered := &t.dense, true
	for _, i := range added {
		if keys.nulls != nil && keys.nulls[i] {
			continue
		}
		word := keys.words[i]
		if ids[i] == 0 || ids[i] == 1 && t.null == 1 {
			d.low, d.high = word, word
		}
		d.low, d.high = min(d.low, word), max(d.high, word)
		if at := uint64(word - d.first); at < uint64(len(d.entries)) {
			d.entries[at] = ids[i] + 1
		} else {
			covered = false
		}
	}
	if covered {
		return
	}
	if d.entries = nil; uint64(d.high-d.low) >= uint64(len(t.slots)) {
		return
	}
	// The room on both sides makes it rare to start again.
	d.entries, d.first = make([]int32, 2*len(t.slots)), d.low-int64(len(t.slots)/2)
	for _, s := range t.slots {
		if s.entry != 0 {
			d.entries[unmix(s.hash())-keys.seed-uint64(d.first)] = s.entry
		}
	}
}

// unmix undoes [Mix].
func unmix(x uint64) uint64 {
	x = (x ^ x>>31 ^ x>>62) * 0x319642b2d24d8ec3
	x = (x ^ x>>27 ^ x>>54) * 0x96de1b173f119089
	return x ^ x>>30 ^ x>>60
}
