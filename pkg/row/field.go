package row

import (
	"slices"
	"strconv"
	"strings"
)

// Format says how the values of a field are read from text and written as text.
type Format struct {
	Mask                        string // Java number or date mask; empty means Kettle's default
	Decimal, Grouping, Currency string
	Trim                        Trim
	Locale, Zone                string // of dates, by Java's names; empty means en_US and the local zone
	LenientDate                 bool   // 32 January is 1 February
	LenientNumber               bool   // text may follow a number
	Encoding                    string // between String and Binary
}

// Order says how the values of a field compare. As in Kettle, a sort leaves it on its keys for the steps after it.
type Order struct {
	Descending bool
	IgnoreCase bool
	Collate    bool // compare by the rules of a language, not by character codes
	Strength   int  // of collation: 0 ignores accents and case, 1 ignores case, 2 and 3 ignore nothing
}

// Field describes one column.
type Field struct {
	Name              string
	Type              Type
	Length, Precision int // negative when not set
	// Cuts says that a user typed Length, so that text output cuts to it. A length that Kettle derived only pads.
	Cuts bool
	Format
	Order
	// SortRank is n when the rows are known to be sorted, in Order, with this field as their nth key; else 0.
	SortRank int
	// ReadAs is the format in which CSV input or Fixed input read the field, or nil.
	ReadAs *Format
	// Lazy says that the field's vectors hold the text that was read, and have values only once a step has used
	// them. See [Rules.Decoder].
	Lazy bool
	// Origin is the step that made the field.
	Origin string
}

// NewField gives a field with no length, precision or mask.
func NewField(name string, t Type) Field {
	return Field{Name: name, Type: t, Length: -1, Precision: -1}
}

// NewTextField gives a String field with a length that Kettle derives, which pads and never cuts.
func NewTextField(name string, length int) Field {
	f := NewField(name, String)
	f.Length = length
	return f
}

// As gives f with another type. It keeps its mask, as in Kettle.
func (f Field) As(t Type) Field {
	if f.Type != t {
		f.Type, f.Lazy, f.SortRank = t, false, 0
	}
	return f
}

// CopyAs gives a new field for the values of f, which are read and written as f's are.
func (f Field) CopyAs(name string) Field {
	f.Name, f.Origin, f.SortRank = name, "", 0
	return f
}

// Fields is the layout of a stream. Its methods leave the receiver as it is.
type Fields []Field

// Index finds a field by name, in any case, or gives -1.
func (fs Fields) Index(name string) int {
	for i := range fs {
		if fs[i].Is(name) {
			return i
		}
	}
	return -1
}

// Names lists the names in order.
func (fs Fields) Names() []string {
	names := make([]string, len(fs))
	for i := range fs {
		names[i] = fs[i].Name
	}
	return names
}

// FreeName gives name or, when a field has it, the first free one of name_1, name_2 and so on.
func (fs Fields) FreeName(name string) string {
	free := name
	for n := 1; fs.Index(free) >= 0; n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	return free
}

// With gives the fields followed by more, each under a free name.
func (fs Fields) With(more ...Field) Fields {
	all := slices.Grow(slices.Clip(fs), len(more))
	for _, f := range more {
		f.Name = all.FreeName(f.Name)
		all = append(all, f)
	}
	return all
}

// Named gives those of the fields that have a name. Steps leave out an optional field that has none.
func (fs Fields) Named() Fields {
	return slices.DeleteFunc(slices.Clone(fs), func(f Field) bool { return f.Name == "" })
}

// Unsorted gives the fields with no claim to a row order.
func (fs Fields) Unsorted() Fields {
	if !slices.ContainsFunc(fs, func(f Field) bool { return f.SortRank > 0 }) {
		return fs
	}
	all := slices.Clone(fs)
	for i := range all {
		all[i].SortRank = 0
	}
	return all
}

// Is reports whether the field has a name, in any case.
func (f *Field) Is(name string) bool { return strings.EqualFold(f.Name, name) }
