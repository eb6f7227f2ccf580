package hashtable

import "github.com/gooseneck/gooseneck/internal/prefetch"

// stride is the number of keys that are probed together, and whose buckets stay in the cache until they are used.
const stride = 512

// cachedBuckets is about as many as stay in a core's cache with their keys, and so need no fetching.
const cachedBuckets = 1 << 11

// unsure stands for the id of a key that only [Table.search] can find, or rule out.
const unsure = -2

// probe gives the ids of the keys from a row on, as far as one look at each can tell. There may be a stride of them.
func (t *Table) probe(ids []int32, keys *Keys, from int) {
	switch {
	case t.dense.entries != nil:
		t.dense.find(ids, keys.words[from:][:len(ids)])
	case t.buckets.all == nil:
		for i := range ids {
			ids[i] = Missing
		}
	default:
		var room [stride]int32
		t.confirm(ids, t.findEntries(ids, keys.Hashes[from:], &room), keys, from)
	}
	if keys.nulls != nil {
		for i, null := range keys.nulls[from:][:len(ids)] {
			if null {
				ids[i] = t.null - 1
			}
		}
	}
}

// findEntries gives the entries to which hashes lead, and lists where they stand. The others are missing or unsure.
func (t *Table) findEntries(entries []int32, hashes []uint64, room *[stride]int32) (found []int32) {
	bs := t.buckets
	n, far := 0, len(bs.all) > cachedBuckets
	for i, hash := range hashes[:len(entries)] {
		if far && i+prefetch.Ahead < len(hashes) {
			prefetch.At(&bs.all[bs.home(uint32(hashes[i+prefetch.Ahead]>>32))])
		}
		b := &bs.all[bs.home(uint32(hash>>32))]
		marks, entry := b.matches(tagOf(hash)), int32(Missing)
		if marks|b.tags>>(8*bucketSlots-1) != 0 {
			entry = unsure
		}
		s := *b.first(marks)
		if uint64(s.hash)^hash>>32|(marks-1)>>63 == 0 {
			entry = s.entry
		}
		entries[i], room[n%stride] = entry, int32(i)
		n += int(^uint32(entry) >> 31)
	}
	return room[:n]
}

// confirm turns the listed entries into ids, or into unsure where another key stands.
func (t *Table) confirm(entries, listed []int32, keys *Keys, from int) {
	if keys.encoded == nil {
		held, words := t.words, keys.words[from:]
		for _, i := range listed {
			if held[entries[i]] != words[i] {
				entries[i] = unsure
			}
		}
		return
	}
	far := len(t.buckets.all) > cachedBuckets
	for n, i := range listed {
		if far && n+prefetch.Ahead < len(listed) {
			t.text.prefetch(entries[listed[n+prefetch.Ahead]])
		}
		if entries[i] = t.text.idIfKey(entries[i], keys.encoded.Text(from+int(i))); entries[i] == Missing {
			entries[i] = unsure
		}
	}
}

// search gives the id of the key of row i, or [Missing].
func (t *Table) search(keys *Keys, i int) int32 {
	hash, bs := keys.Hashes[i], &t.buckets
	for at := bs.home(uint32(hash >> 32)); ; at = bs.after(at) {
		b := &bs.all[at]
		for marks := b.matches(tagOf(hash)); marks != 0; marks &= marks - 1 {
			switch s := b.first(marks); {
			case s.hash != uint32(hash>>32):
			case keys.encoded != nil:
				if id := t.text.idIfKey(s.entry, keys.encoded.Text(i)); id != Missing {
					return id
				}
			case t.words[s.entry] == keys.words[i]:
				return s.entry
			}
		}
		if !b.isFull() {
			return Missing
		}
	}
}
