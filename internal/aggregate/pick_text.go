package aggregate

import (
	"math"
	"runtime"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// textPicker keeps one value that is held as text: the first, the last, the least or the greatest. It finds the winner of
// each group within a batch first, so that it copies only that.
type textPicker struct {
	cells[pick]
	*Aggregate
	text    []byte  // of all the picks
	changed []int32 // groups that have a winner in this batch
}

// pick is where a group has the text of its value, and then its key if it is an extreme. The room is used again for
// the next.
type pick struct {
	at                      int
	room, textSize, keySize uint32
	winner                  int32 // 1 + the row of this batch that is to replace the value
	made, valid             bool
}

func (p *textPicker) key(v Values, held *pick) string {
	if held.winner != 0 {
		return v.keys.Text(int(held.winner - 1))
	}
	return row.Freeze(p.text[held.at+int(held.textSize):][:held.keySize])
}

func (p *textPicker) add(groups []int32, v Values) error {
	if p.fetch(groups); p.Kind != First && p.Kind != FirstOrNull && len(p.text) > cachedBytes {
		p.fetchRooms(groups)
	}
	for i, g := range groups {
		if held := &p.of[g]; p.beats(v, i, held) {
			if held.winner == 0 {
				p.changed = append(p.changed, g)
			}
			held.winner, held.made = int32(i+1), true
		}
	}
	for _, g := range p.changed {
		p.keep(g, v)
	}
	p.changed = p.changed[:0]
	return nil
}

// fetchRooms is like [cells.fetch].
func (p *textPicker) fetchRooms(groups []int32) {
	var touched byte
	for _, g := range groups {
		if held := &p.of[g]; held.room > 0 {
			touched += p.text[held.at]
		}
	}
	runtime.KeepAlive(touched)
}

func (p *textPicker) keep(g int32, v Values) {
	held, text, key := &p.of[g], "", ""
	winner := int(held.winner - 1)
	if v.keys != nil {
		key = v.keys.Text(winner)
	}
	if held.valid = !v.vector.IsNull(winner); held.valid {
		text = v.vector.Text(winner)
	}
	if size := len(text) + len(key); size > int(held.room) {
		size = max(size, 2*int(held.room)) // so that the rooms left behind come to less than the last
		held.at, held.room = len(p.text), uint32(min(size, math.MaxInt32))
		p.text = spill.GrowScattered(p.text, size)[:held.at+size]
	}
	copy(p.text[held.at+copy(p.text[held.at:], text):], key)
	held.textSize, held.keySize, held.winner = uint32(len(text)), uint32(len(key)), 0
}

func (p *textPicker) beats(v Values, i int, held *pick) bool {
	switch p.Kind {
	case FirstOrNull:
		return !held.made
	case LastOrNull:
		return true
	case First:
		return !held.made && !v.vector.IsNull(i)
	case Last:
		return !v.vector.IsNull(i) && (!p.SkipsEmpty || !p.rules.IsNull(v.vector, i))
	case Min:
		return (p.nullIsLeast || !p.rules.IsNull(v.vector, i)) && (!held.made || v.keys.Text(i) < p.key(v, held))
	default:
		return !held.made || v.keys.Text(i) > p.key(v, held) // the key of a null is the lowest
	}
}

func (p *textPicker) results(start, end int) (*row.Vector, error) {
	out := row.NewBuilder(p.Type, end-start)
	for g := start; g < end; g++ {
		if held := &p.of[g]; held.valid {
			out.AppendText(row.Freeze(p.text[held.at:][:held.textSize]))
		} else {
			out.AppendNull()
		}
	}
	return out.Vector(), nil
}

func (p *textPicker) reset() {
	p.cells.reset()
	p.text = p.text[:0]
}

func (p *textPicker) size() int { return p.cells.size() + cap(p.text) }
