package database

import (
	"cmp"
	"math"
	"slices"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// rangeTest compares a column of an index with an operand, as Kettle compares values: null is the lowest.
type rangeTest struct {
	at      int // of both the column and the operand
	test    database.Test
	compare row.Comparer
	// nullHolds says that a null in the column passes, as an open end of a period does.
	nullHolds bool
}

func (t *rangeTest) holds(column *row.Vector, j int32, operand *row.Vector, i int) bool {
	if t.nullHolds && column.IsNull(int(j)) {
		return true
	}
	switch order := t.compare(column, int(j), operand, i); t.test {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	default:
		return order != 0
	}
}

// likelier gives that of two rows for which an inequality holds if it holds for either.
func (t *rangeTest) likelier(column *row.Vector, a, b int32) int32 {
	if (!t.nullHolds || !column.IsNull(int(a))) && t.holds(column, b, column, int(a)) {
		return b
	}
	return a
}

// rowIndex finds the first of some rows that passes tests of equality and of range.
type rowIndex struct {
	rows   row.Batch
	equals []int
	ranges []rangeTest
	hasher *hashtable.Hasher
	groups hashtable.Table
	// order has the rows by group and then by the first range, and starts says where each group starts in it.
	order, starts []int32
	// A binary tree over order, with its root at 1, has for each node its first row and, for each range, its likeliest.
	first     []int32
	likeliest [][]int32
}

const leafRows = 8

func (x *rowIndex) groupsOf(b row.Batch, lookUp func(hashtable.Keys) []int32) []int32 {
	if len(x.equals) == 0 {
		return make([]int32, b.Len)
	}
	return lookUp(x.hasher.Hash(b.Pick(x.equals)))
}

// build indexes rows that start with a column for each operand.
func (x *rowIndex) build(rows row.Batch) {
	x.rows, x.groups = rows, hashtable.Table{}
	groups := x.groupsOf(rows, func(keys hashtable.Keys) []int32 {
		ids, _ := x.groups.Insert(keys)
		return ids
	})
	x.starts, x.order = make([]int32, max(x.groups.Len(), 1)+2), make([]int32, rows.Len)
	for _, g := range groups {
		x.starts[g+2]++
	}
	for g := 2; g < len(x.starts); g++ {
		x.starts[g] += x.starts[g-1]
	}
	for j, g := range groups {
		x.order[x.starts[g+1]] = int32(j)
		x.starts[g+1]++
	}
	if len(x.ranges) == 0 || rows.Len == 0 {
		return
	}
	column, compare := rows.Columns[x.ranges[0].at], x.ranges[0].compare
	for g := range len(x.starts) - 2 {
		slices.SortFunc(x.order[x.starts[g]:x.starts[g+1]], func(a, b int32) int {
			return cmp.Or(compare(column, int(a), column, int(b)), cmp.Compare(a, b))
		})
	}
	x.first, x.likeliest = x.tree(func(a, b int32) int32 { return min(a, b) }), nil
	for _, t := range x.ranges {
		x.likeliest = append(x.likeliest, x.tree(func(a, b int32) int32 { return t.likelier(rows.Columns[t.at], a, b) }))
	}
}

// tree gives for each node the row that wins among its rows.
func (x *rowIndex) tree(winner func(a, b int32) int32) []int32 {
	nodes := make([]int32, 4*(len(x.order)/leafRows+1))
	var fill func(node, start, end int) int32
	fill = func(node, start, end int) int32 {
		if middle := (start + end) / 2; end-start > leafRows {
			nodes[node] = winner(fill(2*node, start, middle), fill(2*node+1, middle, end))
			return nodes[node]
		}
		nodes[node] = x.order[start]
		for _, j := range x.order[start+1 : end] {
			nodes[node] = winner(nodes[node], j)
		}
		return nodes[node]
	}
	fill(1, 0, len(x.order))
	return nodes
}

// find gives the first match of each key, or -1.
func (x *rowIndex) find(keys row.Batch) []int32 {
	found := x.groupsOf(keys, x.groups.Find)
	for i, g := range found {
		if found[i] = -1; g == hashtable.Missing || x.rows.Len == 0 {
			continue
		}
		s := rangeSearch{x, keys, i, int(x.starts[g]), int(x.starts[g+1]), math.MaxInt32}
		switch {
		case len(x.ranges) == 0:
			s.best = x.order[s.start]
		case s.end-s.start <= 4*leafRows:
			s.scan(s.start, s.end)
		default:
			s.descend(1, 0, len(x.order))
		}
		if s.best != math.MaxInt32 {
			found[i] = s.best
		}
	}
	return found
}

// rangeSearch is the search for key i among the rows of one group.
type rangeSearch struct {
	*rowIndex
	keys          row.Batch
	i, start, end int
	best          int32
}

func (s *rangeSearch) holds(n int, j int32) bool {
	t := &s.ranges[n]
	return t.holds(s.rows.Columns[t.at], j, s.keys.Columns[t.at], s.i)
}

func (s *rangeSearch) scan(start, end int) {
	for _, j := range s.order[start:end] {
		passes := j < s.best
		for n := 0; passes && n < len(s.ranges); n++ {
			passes = s.holds(n, j)
		}
		if passes {
			s.best = j
		}
	}
}

func (s *rangeSearch) descend(node, start, end int) {
	if end <= s.start || start >= s.end || s.first[node] >= s.best {
		return
	}
	for n := range s.ranges {
		if s.ranges[n].test != "<>" && !s.holds(n, s.likeliest[n][node]) {
			return
		}
	}
	switch middle := (start + end) / 2; {
	case end-start <= leafRows:
		s.scan(max(start, s.start), min(end, s.end))
	case s.first[2*node] < s.first[2*node+1]:
		s.descend(2*node, start, middle)
		s.descend(2*node+1, middle, end)
	default:
		s.descend(2*node+1, middle, end)
		s.descend(2*node, start, middle)
	}
}
