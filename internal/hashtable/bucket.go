package hashtable

import (
	"math/bits"

	"github.com/gooseneck/gooseneck/internal/swar"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// bucket fills one cache line. Its tags tell, with no branch, where a key is or that it is not there.
type bucket struct {
	tags  uint64 // a byte for each slot, which are taken in order; 0 for a free one
	slots [bucketSlots]slot
}

type slot struct {
	hash  uint32 // the high half
	entry int32  // the id of a whole number, or the place of any other key in the text
}

const (
	bucketSlots = 7
	// keysInBucket is the highest average, at which one bucket in nine is full.
	keysInBucket = 4
	tagBits      = swar.Highs >> 8
)

func tagOf(hash uint64) uint64 { return hash&0x7f | 0x80 }

// matches marks the slots that have a tag, and perhaps some after the first of them.
func (b *bucket) matches(tag uint64) uint64 { return swar.FirstZero(b.tags^tag*swar.Ones) & tagBits }

// first gives the first of the marked slots, and any slot if there is none.
func (b *bucket) first(marks uint64) *slot {
	return &b.slots[min(bits.TrailingZeros64(marks)/8, bucketSlots-1)]
}

func (b *bucket) taken() int { return bits.Len64(b.tags) / 8 }

func (b *bucket) isFull() bool { return b.tags>>(8*bucketSlots-1) != 0 }

// buckets has each key in the bucket that the first bits of its hash name or, if that was full, in the next with room.
type buckets struct {
	all   []bucket
	shift uint // what is left of the high half of a hash after this is its bucket
}

func newBuckets(n int) buckets {
	return buckets{spill.Scattered[bucket](n), uint(33 - bits.Len(uint(n)))}
}

func (bs *buckets) home(hash uint32) int { return int(uint64(hash) >> (bs.shift & 63)) }

func (bs *buckets) after(at int) int { return (at + 1) & (len(bs.all) - 1) }

func (bs *buckets) add(tag uint64, s slot) {
	at := bs.home(s.hash)
	for bs.all[at].isFull() {
		at = bs.after(at)
	}
	b := &bs.all[at]
	n := b.taken()
	b.slots[n], b.tags = s, b.tags|tag<<(8*n&63)
}

// doubled reads and writes in the order of memory, since the keys of a bucket go to two neighbours.
func (bs *buckets) doubled() buckets {
	const leastBuckets = 4
	larger := newBuckets(max(leastBuckets, 2*len(bs.all)))
	for at := range bs.all {
		b := &bs.all[at]
		for n, s := range b.slots[:b.taken()] {
			larger.add(b.tags>>(8*n&63)&0xff, s)
		}
	}
	return larger
}
