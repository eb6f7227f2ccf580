package database

import (
	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// matches has for each key of a batch its first match, or a row of nulls.
type matches struct {
	rows  row.Batch
	count []int32 // of the matches that were read
	bad   row.Faults
}

// keyCache asks for each distinct key of a batch once, and keeps the answers for later batches while it may.
type keyCache struct {
	// most is how many keys it keeps: 0 for as many as the budget allows, and less for none.
	most        int
	keepsMisses bool
	ask         func(keys row.Batch) (*database.Found, error)

	hasher  *hashtable.Hasher
	account *spill.Account
	table   hashtable.Table
	answers []answer // by the keys' ids
	parts   []row.Batch
	rows    int
	size    int
}

type answer struct {
	row.Ref
	count int32
	known bool
}

func newKeyCache(rules *row.Rules, keys row.Fields, memory *spill.Budget, most int) *keyCache {
	return &keyCache{most: most, hasher: hashtable.NewHasher(rules, keys), account: memory.Account()}
}

func (c *keyCache) close() { c.account.Release() }

func (c *keyCache) find(keys row.Batch) (matches, error) {
	ids := make([]int32, keys.Len) // with no columns, all keys are the same
	if len(keys.Columns) > 0 {
		ids, _ = c.table.Insert(c.hasher.Hash(keys))
	}
	c.answers = append(c.answers, make([]answer, max(c.table.Len(), 1)-len(c.answers))...)
	var asked []int32
	for i, id := range ids {
		if !c.answers[id].known {
			c.answers[id].known, asked = true, append(asked, int32(i))
		}
	}
	refused, err := c.learn(keys, ids, asked)
	if err != nil {
		return matches{}, err
	}
	m, refs := matches{count: make([]int32, keys.Len)}, make([]row.Ref, keys.Len)
	for i, id := range ids {
		refs[i], m.count[i] = c.answers[id].Ref, c.answers[id].count
		if m.count[i] == 0 && refused[id] != nil {
			m.bad.Add(i, "", refused[id])
		}
	}
	m.rows = row.Gather(c.parts, refs)
	for _, i := range asked {
		if a := &c.answers[ids[i]]; a.count == 0 && (!c.keepsMisses || refused[ids[i]] != nil) {
			a.known = false
		}
	}
	c.tidy()
	return m, nil
}

// learn asks for some of the keys, and gives the errors of those that were refused, by their ids.
func (c *keyCache) learn(keys row.Batch, ids, asked []int32) (map[int32]error, error) {
	if len(asked) == 0 {
		return nil, nil
	}
	found, err := c.ask(keys.Filter(asked))
	if err != nil {
		return nil, err
	}
	for n, i := range asked {
		a := answer{row.Ref{Batch: -1}, found.Count[n], true}
		if a.count > 0 {
			a.Ref = row.Ref{Batch: int32(len(c.parts)), Row: found.First[n]}
		}
		c.answers[ids[i]] = a
	}
	if found.Rows.Len > 0 || len(c.parts) == 0 {
		c.parts, c.rows, c.size = append(c.parts, found.Rows), c.rows+found.Rows.Len, c.size+found.Rows.Size()
	}
	refused := map[int32]error{}
	for _, fault := range found.Refused {
		refused[ids[asked[fault.Row]]] = fault.Err
	}
	return refused, nil
}

// tidy empties a cache that has grown too large, and joins many small parts, each of which slows every batch.
func (c *keyCache) tidy() {
	const answerSize, fewParts, smallPart = 16, 64, 256
	if c.most < 0 || c.most > 0 && c.table.Len() > c.most || c.table.Outgrows(c.account, c.size+answerSize*cap(c.answers)) {
		c.table, c.answers, c.parts, c.rows, c.size = hashtable.Table{}, nil, nil, 0, 0
		c.account.Release()
	}
	if len(c.parts) <= max(fewParts, c.rows/smallPart) {
		return
	}
	starts := make([]int32, len(c.parts)+1)
	for n, part := range c.parts {
		starts[n+1] = starts[n] + int32(part.Len)
	}
	for id := range c.answers {
		if a := &c.answers[id]; a.count > 0 {
			a.Ref = row.Ref{Row: starts[a.Batch] + a.Row}
		}
	}
	c.parts = []row.Batch{row.Concat(c.parts)}
	c.size = c.parts[0].Size()
}
