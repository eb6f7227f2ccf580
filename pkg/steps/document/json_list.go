package document

import (
	"slices"

	"github.com/gooseneck/gooseneck/internal/jsonpath"
)

// jsonList reads a large document a few items of its one list at a time. What must hold of the whole document is
// checked at the end of the list.
type jsonList struct {
	*jsonFormat
	jsonTally
}

// jsonTally is what has been found in some items.
type jsonTally struct {
	values   []int  // for each path
	hasValue []bool // a path has found more than nulls
	rows     int
}

func (f *jsonFormat) newTally() jsonTally {
	return jsonTally{values: make([]int, len(f.Fields)), hasValue: make([]bool, len(f.Fields))}
}

func newJSONList(f *jsonFormat) *jsonList { return &jsonList{f, f.newTally()} }

func (l *jsonList) read(rows *treeRows, chunk jsonpath.Chunk) error {
	own, finder := l.newTally(), l.query.ForItems().NewFinder()
	defer finder.Release()
	if err := rows.settle(l.readItems(rows, finder, chunk.After, &own)); err != nil {
		return err
	}
	if err := rows.flush(); err != nil { // which waits for this chunk's turn
		return err
	}
	l.rows += own.rows
	for n := range l.values {
		l.values[n], l.hasValue[n] = l.values[n]+own.values[n], l.hasValue[n] || own.hasValue[n]
	}
	if !chunk.Last {
		return nil
	}
	count, err := l.rowCount(func(n int) int { return l.values[n] })
	if n := slices.Index(l.hasValue, false); n >= 0 && !l.IgnoreMissing {
		err = l.errMissing(n)
	}
	if err == nil && count <= 1 && l.rows == 0 {
		err = l.addRow(rows, l.query.NewFinder(), 0) // of nulls
	}
	if err = rows.settle(rows.at(len(chunk.After), err)); err != nil {
		return err
	}
	return rows.flush()
}

func (l *jsonList) readItems(rows *treeRows, finder *jsonpath.Finder, text string, tally *jsonTally) error {
	if at := jsonpath.InvalidUTF8(text); at >= 0 {
		return rows.at(at, jsonpath.ErrNotUTF8)
	}
	for at := jsonpath.SkipSpace(text, 0); at < len(text); {
		end, err := finder.Find(text, at)
		count := 0
		if err == nil {
			count, err = l.rowsIn(finder)
		}
		for n, matches := range finder.Matches {
			tally.values[n] += len(matches)
			tally.hasValue[n] = tally.hasValue[n] || err == nil && finder.HasValue(n)
		}
		for i := 0; i < count && err == nil; i++ {
			if l.keepNulls || !isNullRow(finder, i) {
				tally.rows++
				err = l.addRow(rows, finder, i)
			}
		}
		if err != nil {
			return rows.at(at, err)
		}
		at = jsonpath.NextDocument(text, end)
	}
	return nil
}
