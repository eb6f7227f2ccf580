package script

import (
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/javalib"
)

// rowArrays makes the Object[] of rows. A class that has no field to keep one in gets the same few in each call, since
// making them would be a third of its work.
type rowArrays struct {
	arrays [4]*javalib.Array
	free   int // how many of them this call has not been given
}

func (r *rowArrays) reuse(allowed bool) {
	if allowed {
		r.free = len(r.arrays)
	}
}

// next gives an array of nulls.
func (r *rowArrays) next(length int) *javalib.Array {
	if r.free == 0 {
		return javalib.NewArray(javalib.Standard().Object, length)
	}
	r.free--
	if used := r.arrays[r.free]; used != nil && used.Len() == length {
		clear(used.Values)
	} else {
		r.arrays[r.free] = javalib.NewArray(javalib.Standard().Object, length)
	}
	return r.arrays[r.free]
}

// mayHoldRows reports whether an Object[] could be reached from a variable of a class.
func mayHoldRows(class *javalib.Class) bool {
	if class.Element != nil && class.Element.Primitive {
		class = class.Element
	}
	isLibrarys := strings.HasPrefix(class.Name, "java.") || strings.HasPrefix(class.Name, "org.pentaho.")
	return class.Kind == javalib.KindObject && (!isLibrarys || !slices.Contains([]string{
		"FieldHelper", "RowMetaInterface", "ValueMetaInterface", "RowSet", "Pattern", "SimpleDateFormat", "DecimalFormat",
		"BigDecimal", "Date", "Random", "MessageDigest",
	}, class.String()))
}
