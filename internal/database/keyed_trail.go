package database

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Trail follows the writes that are planned for a batch of keys, which were all looked up before any write, and tells
// for each key whether an earlier write may have changed what was found for it.
type Trail struct {
	// Len is how many of the keys it can follow.
	Len int
	// Exact says that two keys that it takes for the same are the same to the database, and name the same rows.
	Exact bool

	// Keys may meet if they are in the same class of any partition.
	partitions []partition
	void       []bool // the key matches nothing, having a null
	bent       []bool // an insert may store another key than this: a rounded or a generated one
	bentInsert bool
}

type partition struct {
	classOf []int32
	written []int32 // for each class, 1 more than the last key that was written
}

func newPartition(classOf []int32) partition {
	return partition{classOf, make([]int32, slices.Max(classOf)+1)}
}

// Trail starts a trail. stable says of each condition whether the writes leave the key's own value in its column.
func (k *Keyed) Trail(ctx context.Context, keys row.Batch, stable []bool) (*Trail, error) {
	t := &Trail{Len: keys.Len, void: make([]bool, keys.Len), bent: make([]bool, keys.Len)}
	params := k.bind(keys)
	// Keys that differ in one of these never meet.
	var anchors []operand
	values := row.Batch{Len: keys.Len}
	for n, c := range k.conditions {
		if c.Test.IsEquality() && stable[n] {
			o, v := &k.params[c.at], params.Columns[c.at]
			anchors, values.Columns = append(anchors, *o), append(values.Columns, v)
			t.inspect(o, v, c.Test, len(k.conditions) == 1)
		}
	}
	if len(anchors) == 0 || keys.Len == 1 {
		t.partitions = []partition{newPartition(make([]int32, keys.Len))}
		return t, nil
	}
	orderly, err := k.isOrderly(ctx)
	if err != nil {
		return nil, err
	}
	hasText := slices.ContainsFunc(anchors, func(o operand) bool { return o.sent == row.String })
	converted := slices.ContainsFunc(anchors, func(o operand) bool { return o.sent == row.String && o.stored.Type != row.String })
	bentTimes := slices.ContainsFunc(anchors, func(o operand) bool { return o.sent.IsTime() }) && slices.Contains(t.bent, true)
	ranked := false
	if k.sets != nil && (hasText || bentTimes) {
		if ranked, err = t.rank(ctx, k, anchors, values); err != nil {
			return nil, err
		}
	}
	// A trigger may tidy a key, mostly in the ways that a loose comparison ignores.
	if !ranked || converted || !orderly {
		t.partitions = append(t.partitions, newPartition(k.looseClasses(anchors, values)))
	}
	t.Exact = orderly && len(anchors) == len(k.conditions) && (!hasText || ranked && !converted)
	return t, nil
}

// inspect marks the keys that are void or bent by their value in one column.
func (t *Trail) inspect(o *operand, v *row.Vector, test Test, alone bool) {
	for i := range v.Len() {
		switch null := o.isNull(v, i); {
		case null:
			t.void[i], t.bent[i] = t.void[i] || test == Equal, t.bent[i] || alone && o.stored.Type.IsNumeric()
		case o.sent == row.Integer:
			t.bent[i] = t.bent[i] || alone && v.Ints()[i] == 0 // which may ask for the next number
		default:
			t.bent[i] = t.bent[i] || o.isRounded(v, i)
		}
	}
}

// isRounded reports whether a value is finer than its column.
func (o *operand) isRounded(v *row.Vector, i int) bool {
	switch places := o.stored.Precision; {
	case o.sent == row.Number && places >= 0:
		x := o.float(v, i)
		return arith.RoundFloat(x, places, arith.HalfEven) != x
	case o.sent == row.BigNumber && places >= 0:
		return int(-v.Decimals()[i].Exponent) > places
	case o.sent.IsTime() && o.stored.Type == row.Date:
		return o.zone.Wall(v.Ints()[i])%(24*3600*calendar.Second) != 0
	case o.sent.IsTime() && o.stored.Type == row.Timestamp && o.stored.Length >= 0:
		unit := int64(1)
		for range 9 - o.stored.Length {
			unit *= 10
		}
		return (v.Ints()[i]%1000*1e6+int64(v.Nanos(i)))%unit != 0
	}
	return false
}

// rank has the database say which keys are equal, since only it knows its collations.
func (t *Trail) rank(ctx context.Context, k *Keyed, anchors []operand, values row.Batch) (bool, error) {
	s, err := k.sets.source(ctx, k, anchors, values, true)
	ranks := make([]int32, s.rows)
	if err == nil {
		columns := make([]string, len(anchors))
		for n := range columns {
			columns[n] = setColumn(n)
		}
		sql := "SELECT " + setRow + ", DENSE_RANK() OVER (ORDER BY " + strings.Join(columns, ", ") + ") FROM " + s.table()
		err = s.query(ctx, k.conn, sql, row.Fields{row.NewField("row", row.Integer), row.NewField("rank", row.Integer)}, func(b row.Batch) {
			for i, key := range b.Columns[0].Ints() {
				ranks[key] = int32(b.Columns[1].Ints()[i])
			}
		})
	}
	if err == nil {
		t.Len, t.partitions = s.rows, append(t.partitions, newPartition(ranks))
		return true, nil
	} else if IsRefusal(err) {
		return false, nil
	}
	return false, err
}

// looseClasses numbers the keys so that texts fall together whatever their case, accents and outer spaces.
func (k *Keyed) looseClasses(anchors []operand, values row.Batch) []int32 {
	rules, fields := &k.conn.rules, make(row.Fields, len(anchors))
	values.Columns = slices.Clone(values.Columns)
	loose := row.NewField("", row.String)
	loose.Collate = true
	for n := range anchors {
		o, v := &anchors[n], values.Columns[n]
		switch {
		case o.Type == row.String && o.stored.Type.IsNumeric():
			v = row.MapText(v, func(dst []byte, s string) []byte {
				x, _ := strconv.ParseFloat(strings.TrimSpace(s), 64) // to MySQL, other text is 0
				return strconv.AppendFloat(dst, x, 'b', -1, 64)
			})
		case o.Type == row.String:
			trimmed := row.Batch{Len: v.Len(), Columns: []*row.Vector{row.CutText(v, row.TrimBoth.Bounds)}}
			v = rules.Keys(row.Fields{loose}).Encode(trimmed)
		case o.Type == row.Number && o.places >= 0:
			sent := make([]float64, v.Len())
			for i := range sent {
				sent[i] = o.float(v, i)
			}
			v = row.Floats(sent, v.Nulls())
		case o.sent == row.Date:
			days := make([]int64, v.Len())
			for i := range days {
				days[i] = int64(o.zone.EpochDay(v.Ints()[i]))
			}
			v = row.Ints(row.Integer, days, v.Nulls())
		}
		values.Columns[n], fields[n] = v, row.NewField("", v.Type())
	}
	var table hashtable.Table
	classes, _ := table.Insert(hashtable.NewHasher(rules, fields).Hash(values))
	return classes
}

// Earlier gives the last key before key i whose write may have touched the rows of key i, or -1.
func (t *Trail) Earlier(i int) int {
	last := int32(0)
	if !t.void[i] {
		for _, p := range t.partitions {
			last = max(last, p.written[p.classOf[i]])
		}
	}
	return int(last) - 1
}

// Bent reports whether an insert of key i may store another key: a rounded or a generated one.
func (t *Trail) Bent(i int) bool { return t.bent[i] }

// MayHaveAppeared reports whether key i, which was not found, may be what an insert of a bent key has stored.
func (t *Trail) MayHaveAppeared(i int) bool { return t.bentInsert && !t.bent[i] && !t.void[i] }

// Wrote notes that the rows of key i are to be written.
func (t *Trail) Wrote(i int, inserted bool) {
	t.bentInsert = t.bentInsert || inserted && t.bent[i]
	for _, p := range t.partitions {
		p.written[p.classOf[i]] = int32(i) + 1
	}
}
