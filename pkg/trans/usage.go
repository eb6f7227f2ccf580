package trans

import "slices"

// usage is what a step has told the optimiser about one of its inputs. The zero value is opaque: the step may do
// anything with any column of any row.
type usage struct {
	read []int // the columns that were found or bound
	// bound lists those of them whose lazy text may fail to decode.
	bound []int
	told  bool // the step reads no others
	// sources gives, for each column of the output, the column of this input that it is unchanged, or -1.
	sources []int
	passage Passage
}

// Passage says what a step does with the rows of an input, where it gives exactly one row for each.
type Passage uint8

// A step that declares a passage cannot fail on a row, but in decoding a bound column, and makes each row without
// regard to the others. Rows that a later step would drop may therefore be kept from it.
const (
	// Streams is for a step that hands its batches on at no cost.
	Streams Passage = iota + 1
	// Holds is for a step that may store or reorder the rows, so that each one that it is spared saves work.
	Holds
)

// Consume declares that the step reads only the columns that it finds or binds, and passes none on as they are.
// The optimiser puts [row.Unused] in the place of the others.
func (in *Input) Consume() { in.usage.told = true }

// Carry is [Input.Consume] for a step that also moves all the columns, unchanged, to its output, where the first of
// them stands at the given position. A column that the step does not read is kept only if a later step needs it.
func (in *Input) Carry(position int) {
	sources := slices.Repeat([]int{-1}, position+len(in.stream.fields))
	for c := range in.stream.fields {
		sources[position+c] = c
	}
	in.usage.told, in.usage.sources = true, sources
}

// CarryOnly is [Input.Carry] for some columns, which are the first of the output.
func (in *Input) CarryOnly(columns Columns) {
	in.usage.told, in.usage.sources = true, columns.Positions()
}

// OneForOne declares how the step passes the rows of an input that it carries.
func (in *Input) OneForOne(passage Passage) { in.usage.passage = passage }

// isOpaque reports whether the step has to get every column.
func (in *Input) isOpaque() bool {
	return !in.usage.told || in.stream.mixed != nil || in.stream.unknown || in.planner.step.isPartitioned() ||
		in.Screen != nil || in.Aside != nil || in.planner.task.Aside != nil
}

// sourceOf gives the input's column that a column of the output is, or -1.
func (u *usage) sourceOf(column int) int {
	if column >= len(u.sources) {
		return -1
	}
	return u.sources[column]
}

// sourcesOf is sourceOf for several columns, and reports whether all have a source.
func (u *usage) sourcesOf(columns []int) (sources []int, ok bool) {
	for _, c := range columns {
		sources = append(sources, u.sourceOf(c))
	}
	return sources, !slices.Contains(sources, -1)
}
