package jsonpath

import (
	"math"
	"slices"
	"strconv"

	"github.com/gooseneck/gooseneck/internal/mask"
)

// evaluation follows any path through one checked document.
type evaluation struct {
	root       found
	leafToNull bool
	emit       func(found)
	err        error
}

func (e *evaluation) follow(steps []step, f found) {
	switch {
	case len(steps) == 0:
		e.emit(f)
	case steps[0].deep:
		e.descend(steps, f)
	default:
		e.apply(steps, f)
	}
}

func (e *evaluation) descend(steps []step, f found) {
	// A filter would meet the items of an array twice.
	if kind := f.Kind(); kind == Object || kind == Array && steps[0].kind != byFilter {
		e.apply(steps, f)
	}
	for _, item := range f.items() {
		e.descend(steps, item)
	}
}

func (e *evaluation) apply(steps []step, f found) {
	s, rest := &steps[0], steps[1:]
	switch kind := f.Kind(); {
	case s.kind == byName && kind == Object:
		e.members(s.names, rest, f)
	case s.kind == wildcard, s.kind == byFilter && kind == Array:
		for _, item := range f.items() {
			if s.kind == wildcard || s.filter(e, item) {
				e.follow(rest, item)
			}
		}
	case s.kind == byFilter && kind == Object:
		if s.filter(e, f) {
			e.follow(rest, f)
		}
	case s.kind == byIndex && kind == Array:
		items := f.list()
		for _, index := range s.indexes {
			if index = fromEnd(index, len(items)); index >= 0 && index < len(items) {
				e.follow(rest, items[index])
			}
		}
	case s.kind == bySlice && kind == Array:
		items := f.list()
		for n := max(fromEnd(s.indexes[0], len(items)), 0); n < min(fromEnd(s.indexes[1], len(items)), len(items)); n++ {
			e.follow(rest, items[n])
		}
	case s.kind == containers:
		e.follow(rest, f)
	case s.kind == byFunction:
		e.follow(rest, found{call(s.names[0], f), made})
	}
}

func fromEnd(index, length int) int {
	if index < 0 {
		return index + length
	}
	return index
}

// members follows some names. Several at the end of a path give one object of those members.
func (e *evaluation) members(names []string, rest []step, f found) {
	merges := len(names) > 1 && len(rest) == 0
	var merged []byte
	for _, name := range names {
		member, ok := f.member(name)
		switch {
		case !ok && (len(rest) > 0 || !e.leafToNull):
		case merges:
			merged = member.appendCompact(append(AppendQuoted(append(merged, ','), name), ':'))
		default:
			e.follow(rest, member)
		}
	}
	if merges {
		e.emit(found{enclosed('{', merged), made})
	}
}

// enclosed puts brackets round items of which each starts with a comma.
func enclosed(opening byte, items []byte) Value {
	return Value(string(opening) + string(items[min(1, len(items)):]) + string(closing(opening)))
}

func functionNames() []string {
	return []string{"length", "size", "keys", "min", "max", "sum", "avg", "stddev"}
}

func call(function string, f found) Value {
	kind := f.Kind()
	switch {
	case kind != Object && kind != Array:
		return ""
	case function == "length" || function == "size":
		return Value(strconv.Itoa(len(f.list())))
	case function == "keys" && kind == Object:
		var keys []byte
		for name := range f.items() {
			keys = AppendQuoted(append(keys, ','), name)
		}
		return enclosed('[', keys)
	case function == "keys" || kind == Object:
		return ""
	}
	var numbers []float64
	for _, item := range f.items() {
		if item.Kind() == Number {
			numbers = append(numbers, item.float())
		}
	}
	if len(numbers) == 0 {
		return ""
	}
	if x := statistic(function, numbers); !math.IsInf(x, 0) {
		return Value(mask.AppendJavaDouble(nil, x))
	}
	return "NaN"
}

func statistic(function string, numbers []float64) float64 {
	var sum, squares float64
	for _, x := range numbers {
		sum += x
	}
	mean := sum / float64(len(numbers))
	switch function {
	case "min":
		return slices.Min(numbers)
	case "max":
		return slices.Max(numbers)
	case "sum":
		return sum
	case "avg":
		return mean
	}
	for _, x := range numbers {
		squares += (x - mean) * (x - mean)
	}
	return math.Sqrt(squares / float64(len(numbers)))
}
