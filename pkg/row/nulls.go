package row

// NullSet collects the nulls of a vector that is being computed. It allocates only when it has to.
type NullSet struct {
	marks []bool
	rows  int
	owned bool
}

// NoNulls starts a set over the given number of rows.
func NoNulls(rows int) NullSet { return NullSet{rows: rows} }

// NullsOf starts a set with the rows in which any of the vectors is null.
func NullsOf(first *Vector, others ...*Vector) NullSet {
	set := NullSet{marks: first.nulls, rows: first.len}
	for _, v := range others {
		if set.marks == nil {
			set.marks = v.nulls
			continue
		}
		for i, null := range v.nulls {
			if null {
				set.Set(i)
			}
		}
	}
	return set
}

// Has reports whether row i is null.
func (s *NullSet) Has(i int) bool { return s.marks != nil && s.marks[i] }

// Set makes row i null.
func (s *NullSet) Set(i int) {
	if !s.owned {
		marks := make([]bool, s.rows)
		copy(marks, s.marks)
		s.marks, s.owned = marks, true
	}
	s.marks[i] = true
}

// Marks gives the set as the constructors of vectors take it.
func (s *NullSet) Marks() []bool { return s.marks }
