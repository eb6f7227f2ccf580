package arith

// RoundHalfEven rounds one Number as [Round] does, to a number of decimals that is not negative.
func RoundHalfEven(x float64, places int) float64 {
	const mostPlaces = 340 // no float64 has digits beyond
	if rounded, err := roundFloat(x, int64(min(places, mostPlaces)), HalfEven); err == nil {
		return rounded
	}
	return x
}
