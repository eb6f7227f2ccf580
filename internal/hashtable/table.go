package hashtable

import (
	"unsafe"

	"github.com/gooseneck/gooseneck/pkg/spill"
)

// Missing is the id of a key that a table does not have.
const Missing = -1

const mostKeys = 1 << 30 // ids have 32 bits

// Table gives each distinct key an id, from 0 in the order of first sight. The zero Table is empty. All its keys must
// come from one [Hasher]. It holds no pointer for the garbage collector to follow.
type Table struct {
	buckets buckets
	count   int32
	null    int32 // 1 + the id of a null whole number, which is in no bucket

	words []int64 // the keys, by id, if they are whole numbers
	dense dense
	text  text // the keys otherwise
}

// Len gives the number of keys.
func (t *Table) Len() int { return int(t.count) }

// Size gives the bytes to account for, with room for the moment in which the table grows.
func (t *Table) Size() int {
	return 2*len(t.buckets.all)*int(unsafe.Sizeof(bucket{})) + 8*cap(t.words) + 4*len(t.dense.entries) + t.text.size()
}

// Outgrows sets an account to the size of the table plus what its holder keeps for the keys, and reports whether the
// table has to stop taking new ones.
func (t *Table) Outgrows(account *spill.Account, besides int) bool {
	account.Add(t.Size() + besides - int(account.Held()))
	return account.Over() || t.IsFull()
}

// IsFull reports whether the table has to stop taking new keys, however much memory there is.
func (t *Table) IsFull() bool { return t.count >= mostKeys || t.text.end >= mostUnits }

// Reset forgets the keys. The table keeps as much of its memory as it was using, for a like number of new ones.
func (t *Table) Reset() {
	if len(t.buckets.all) > 4*t.Len() {
		t.buckets, t.words = buckets{}, nil
	}
	clear(t.buckets.all)
	*t = Table{buckets: t.buckets, words: t.words[:0], text: text{segments: t.text.segments}}
}

// Find gives the id of each key, or [Missing]. While nothing is inserted, any number of goroutines may call it.
func (t *Table) Find(keys Keys) []int32 {
	ids := make([]int32, len(keys.Hashes))
	for from := 0; from < len(ids); from += stride {
		some := ids[from:min(from+stride, len(ids))]
		t.probe(some, &keys, from)
		for n, id := range some {
			if id == unsure {
				some[n] = t.search(&keys, from+n)
			}
		}
	}
	return ids
}

// Insert gives the id of each key, and lists the rows whose keys it had not seen before.
func (t *Table) Insert(keys Keys) (ids, added []int32) {
	rows := len(keys.Hashes)
	both := make([]int32, 2*rows)
	ids, added = both[:rows:rows], both[rows:rows]
	for from := 0; from < rows; from += stride {
		some := ids[from:min(from+stride, rows)]
		t.probe(some, &keys, from)
		unsettled, n := added[len(added):cap(added)], 0
		for i, id := range some {
			unsettled[n] = int32(from + i)
			n += int(uint32(id) >> 31)
		}
		before := t.count
		for _, i := range unsettled[:n] {
			next := t.count
			if ids[i] = t.insert(&keys, int(i)); ids[i] == next {
				added = append(added, i)
			}
		}
		if keys.encoded == nil {
			t.noteWords(before)
		}
	}
	return ids, added
}

// insert searches again, since an earlier row of the stride may have brought the key.
func (t *Table) insert(keys *Keys, i int) int32 {
	if keys.nulls != nil && keys.nulls[i] {
		if t.null == 0 {
			t.count++
			t.null, t.words = t.count, append(t.words, 0)
		}
		return t.null - 1
	}
	if t.Len() >= keysInBucket*len(t.buckets.all) {
		t.buckets = t.buckets.doubled()
	}
	if id := t.search(keys, i); id != Missing {
		return id
	}
	s := slot{uint32(keys.Hashes[i] >> 32), t.count}
	if keys.encoded == nil {
		t.words = append(spill.GrowScattered(t.words, 1), keys.words[i])
	} else {
		s.entry = t.text.add(t.count, keys.encoded.Text(i))
	}
	t.buckets.add(tagOf(keys.Hashes[i]), s)
	t.count++
	return t.count - 1
}

// Separate lists the rows whose keys were found, and the others.
func Separate(ids []int32) (found, missing []int32) {
	found, missing = make([]int32, 0, len(ids)), make([]int32, 0, len(ids))
	for i, id := range ids {
		if id == Missing {
			missing = append(missing, int32(i))
		} else {
			found = append(found, int32(i))
		}
	}
	return found, missing
}
