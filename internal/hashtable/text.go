package hashtable

import (
	"encoding/binary"
	"math/bits"

	"github.com/gooseneck/gooseneck/internal/prefetch"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

const (
	// A key takes whole units, in which its place is counted. The first is its id and its length.
	textUnit   = 8
	firstPlace = 32
	mostUnits  = 1 << 30
)

// text has each encoded key after its id and its length, so that one visit to memory settles a row. It grows without
// being copied: segment n has the places that are n bits long.
type text struct {
	segments [32][]byte
	end      int32 // the place after the last key; 0 when there is none
}

func (t *text) size() int { return textUnit * int(t.end) }

// from gives the rest of a place's segment.
func (t *text) from(place int32) []byte {
	n := bits.Len32(uint32(place)) & 31
	return t.segments[n][(uint(place)&^(1<<n>>1))*textUnit:]
}

// prefetch asks for the start of the key at a place.
func (t *text) prefetch(place int32) {
	held := t.from(place)
	prefetch.At(&held[0])
	prefetch.At(&held[min(3*textUnit, len(held))-1])
}

// idIfKey gives the id at a place if it has the key, and else [Missing].
func (t *text) idIfKey(place int32, key string) int32 {
	held := t.from(place)
	head := binary.LittleEndian.Uint64(held)
	if string(held[textUnit:][:head>>32]) != key {
		return Missing
	}
	return int32(head)
}

// add gives the place of a new key.
func (t *text) add(id int32, key string) int32 {
	place, units := max(int(t.end), firstPlace), (len(key)+2*textUnit-1)/textUnit
	n := bits.Len(uint(place))
	for ; place+units > 1<<n; n++ {
		place = 1 << n
	}
	if t.segments[n] == nil {
		t.segments[n] = spill.Scattered[byte](textUnit << (n - 1))
	}
	held := t.from(int32(place))
	binary.LittleEndian.PutUint64(held, uint64(id)|uint64(len(key))<<32)
	copy(held[textUnit:], key)
	t.end = int32(place + units)
	return int32(place)
}
