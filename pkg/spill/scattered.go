package spill

import "unsafe"

const hugePage = 2 << 20

// Scattered makes a slice of n zeros that is to be read at random places. A large one is put on huge pages
// where the system has them: finding a small page takes longer than fetching the value from it.
func Scattered[T any](n int) []T {
	var one T
	size := int(unsafe.Sizeof(one))
	if n*size < hugePage/2 {
		return make([]T, n)
	}
	pages := (n*size + size + hugePage - 1) / hugePage
	all := make([]T, (pages+1)*hugePage/size+1)
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&all[0])), len(all)*size)
	skip := int(-uintptr(unsafe.Pointer(&all[0])) % hugePage)
	adviseHugePages(bytes[skip:][:pages*hugePage])
	return all[(skip+size-1)/size:][:n:n]
}

// GrowScattered gives a slice room for more values. It doubles, with the memory of [Scattered].
func GrowScattered[T any](values []T, more int) []T {
	if needed := len(values) + more; needed > cap(values) {
		return append(Scattered[T](max(needed, 2*cap(values)))[:0], values...)
	}
	return values
}
