package database

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Finder reads the rows that keys match.
type Finder struct {
	// Fields are those of the columns that it reads.
	Fields row.Fields

	keyed         *Keyed
	list, orderBy string
	one           *Statement
}

// Finder gives the way to read some columns, which are SQL. orderBy, if not empty, is SQL too.
func (k *Keyed) Finder(ctx context.Context, list []string, orderBy string) (*Finder, error) {
	if len(list) == 0 {
		list = []string{"1"}
	}
	f := &Finder{keyed: k, list: strings.Join(list, ", "), orderBy: strings.TrimSpace(orderBy)}
	sql := "SELECT " + f.list + " FROM " + k.table + " WHERE " + k.where(mark, nil)
	if f.orderBy != "" {
		sql += " ORDER BY " + f.orderBy
	}
	f.one = k.conn.Prepare(sql, fieldsOf(k.params))
	var err error
	f.Fields, err = k.conn.Prepare(k.selectNothing(list), nil).Fields(ctx)
	return f, err
}

// Found is the matches of a batch of keys.
type Found struct {
	Rows row.Batch
	// First gives for each key its first match in Rows, or -1, and Count how many of its matches are there.
	First, Count []int32
	// Refused has the keys that the database would not look up.
	Refused row.Faults

	parts []row.Batch
	most  int32
}

// Refusal gives the error of a key that was refused, or nil.
func (f *Found) Refusal(key int) error {
	if n, ok := slices.BinarySearchFunc(f.Refused, key, func(fault row.Fault, key int) int { return fault.Row - key }); ok {
		return f.Refused[n].Err
	}
	return nil
}

// add takes rows that match the keys of the given numbers.
func (f *Found) add(rows row.Batch, keyOf func(i int) int) {
	kept := make([]int32, 0, rows.Len)
	for i := range rows.Len {
		key := keyOf(i)
		if f.Count[key] == 0 {
			f.First[key] = int32(f.Rows.Len + len(kept))
		} else if f.Count[key] == f.most {
			continue
		}
		f.Count[key]++
		kept = append(kept, int32(i))
	}
	if len(kept) > 0 {
		f.parts, f.Rows.Len = append(f.parts, rows.Filter(kept).Compact()), f.Rows.Len+len(kept)
	}
}

// fewestForSet is the number of rows below which a statement for each is as quick as one for all.
const fewestForSet = 16

// Find reads the first most matches of each key, or all of them for 0, as the database compares.
func (f *Finder) Find(ctx context.Context, keys row.Batch, most int) (*Found, error) {
	k := f.keyed
	found := &Found{First: slices.Repeat([]int32{-1}, keys.Len), Count: make([]int32, keys.Len), most: int32(most)}
	params := k.bind(keys)
	start := 0
	for k.sets != nil && keys.Len-start >= fewestForSet && (k.sets.findsRanges || k.hasEquality()) {
		done, err := f.findSet(ctx, params.Slice(start, keys.Len), start, found)
		if IsRefusal(err) {
			break // single queries find the keys that are to blame
		} else if err != nil {
			return nil, err
		}
		start += done
	}
	for window := keys.Len; start < keys.Len; {
		end := min(start+window, keys.Len)
		err := f.one.Query(ctx, params.Slice(start, end), Reading{Limit: int64(most), As: f.Fields}, func(r Result) error {
			found.add(r.Rows, func(i int) int { return start + int(r.Of[i]) })
			return nil
		})
		switch failed, isOneCall := errors.AsType[*CallError](err); {
		case err == nil:
			start, window = end, 2*window
		case isOneCall && IsRefusal(err):
			// What followed the refused key was sent in vain, so send less while refusals are frequent.
			found.Refused.Add(start+failed.Index, "", failed.Err)
			start, window = start+failed.Index+1, 2*failed.Index+1
		default:
			return nil, err
		}
	}
	switch len(found.parts) {
	case 0:
		found.Rows = row.NullRows(f.Fields, 0)
	case 1:
		found.Rows = found.parts[0]
	default:
		found.Rows = row.Concat(found.parts)
	}
	found.parts = nil
	return found, nil
}

// findSet looks up as many keys as go into one statement. A refusal leaves found as it was.
func (f *Finder) findSet(ctx context.Context, params row.Batch, start int, found *Found) (int, error) {
	k := f.keyed
	s, err := k.sets.source(ctx, k, k.params, params, false)
	if err != nil {
		return 0, err
	}
	parts, rows, last := len(found.parts), found.Rows.Len, len(f.Fields)
	sql := k.sets.find(k, s.table(), f.list, k.where(setColumn, params.Columns), f.orderBy, int(found.most))
	err = s.query(ctx, k.conn, sql, f.Fields.With(row.NewField(setRow, row.Integer)), func(b row.Batch) {
		keys := b.Columns[last].Ints()
		b.Columns = b.Columns[:last]
		found.add(b, func(i int) int { return start + int(keys[i]) })
	})
	if err != nil {
		found.parts, found.Rows.Len = found.parts[:parts], rows
		for i := start; i < len(found.First); i++ {
			found.First[i], found.Count[i] = -1, 0
		}
	}
	return s.rows, err
}

func (s set) query(ctx context.Context, c *Conn, sql string, as row.Fields, use func(row.Batch)) error {
	call := s.call(c, sql)
	return call.Statement.Query(ctx, row.Batch{Columns: call.Params, Len: 1}, Reading{As: as, BatchSize: s.rows}, func(r Result) error {
		use(r.Rows)
		return nil
	})
}

// Scan reads all the matches of conditions that take no key. It calls use at least once.
func (f *Finder) Scan(ctx context.Context, use func(row.Batch)) error {
	return f.one.Query(ctx, Once(), Reading{As: f.Fields}, func(r Result) error {
		use(r.Rows)
		return nil
	})
}

// AddLengths gives the String fields of the named columns of a quoted table their declared lengths, where the fields
// of a result lack them.
func (c *Conn) AddLengths(ctx context.Context, table string, columns []string, fields row.Fields) error {
	if c.Dialect.Family != MySQL {
		return nil
	}
	shown, err := c.Texts(ctx, "SHOW COLUMNS FROM "+table)
	for n, name := range columns {
		for _, column := range shown {
			if _, size, isChar := strings.Cut(column[1], "char("); isChar && strings.EqualFold(column[0], c.Dialect.stored(name)) {
				_, _ = fmt.Sscan(strings.Replace(size, ")", " ", 1), &fields[n].Length) // an enum may have "char(" in a label
			}
		}
	}
	return err
}
