package hashtable

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// enter gives what a table should find of some keys, and then what it should make of them as it takes them.
func enter(model map[int]int32, keys []int) (found, ids, added []int32) {
	for _, key := range keys {
		id, ok := model[key]
		if !ok {
			id = Missing
		}
		found = append(found, id)
	}
	for i, key := range keys {
		if _, ok := model[key]; !ok {
			model[key], added = int32(len(model)), append(added, int32(i))
		}
		ids = append(ids, model[key])
	}
	return found, ids, added
}

func TestTableAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := rapid.SampledFrom([]row.Type{row.Integer, row.Number}).Draw(t, "type")
		collide := rapid.Bool().Draw(t, "collide")
		hasher := NewHasher(&row.Rules{}, row.Fields{row.NewField("key", typ)})
		offset := rapid.SampledFrom([]int64{0, -100, math.MinInt64, math.MaxInt64 - 20}).Draw(t, "offset")
		span := rapid.SampledFrom([]int{10, 60, 2000}).Draw(t, "span")
		var table Table
		model := map[int]int32{}
		for _, keys := range rapid.SliceOf(rapid.SliceOf(rapid.IntRange(-1, span))).Draw(t, "batches") {
			if !collide && len(keys)%8 == 1 { // several strides
				for n := range 2*stride + 5 {
					keys = append(keys, n*keys[0]%(7*span))
				}
				keys = slices.DeleteFunc(keys, func(key int) bool { return key < -1 })
			}
			column := row.NewBuilder(typ, len(keys))
			for _, key := range keys {
				column.Append(row.Value{Int: offset + int64(key), Float: float64(key), Valid: key >= 0})
			}
			hashed := hasher.Hash(row.Batch{Len: len(keys)}.With(column.Vector()))
			if collide {
				clear(hashed.Hashes)
			}
			wantFound, wantIDs, wantAdded := enter(model, keys)
			if found := table.Find(hashed); !slices.Equal(found, wantFound) {
				t.Fatalf("found %v, want %v", found, wantFound)
			}
			if ids, added := table.Insert(hashed); !slices.Equal(ids, wantIDs) || !slices.Equal(added, wantAdded) {
				t.Fatalf("inserted as %v, new %v; want %v and %v", ids, added, wantIDs, wantAdded)
			}
			if rapid.IntRange(0, 9).Draw(t, "reset") == 9 {
				table.Reset()
				clear(model)
			}
		}
	})
}
