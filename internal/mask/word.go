package mask

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/gooseneck/gooseneck/internal/swar"
)

// zeroDigits is a word of eight zeros.
const zeroDigits = '0' * swar.Ones

var powersOfTen = [...]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// floatPowersOfTen are all exact.
var floatPowersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
	1e20, 1e21, 1e22,
}

// spreadDigits returns the eight digits of v, which is below 1e8, as bytes of 0 to 9.
func spreadDigits(v uint64) uint64 {
	high := v * 109951163 >> 40 // v / 10000
	fours := high | (v-high*10000)<<32
	high = fours * 10486 >> 20 & 0x7f0000007f // each / 100
	twos := high | (fours-high*100)<<16
	high = twos * 103 >> 10 & 0x000f000f000f000f // each / 10
	return high | (twos-high*10)<<8
}

// twoDigits returns the characters of v, which is below 100.
func twoDigits(v uint32) uint16 {
	tens := v * 103 >> 10
	return uint16(v<<8 - tens*(10<<8-1) + 0x3030)
}

// appendWord appends the first n characters of w.
func appendWord(dst []byte, w uint64, n int) []byte {
	return binary.LittleEndian.AppendUint64(dst, w)[:len(dst)+n]
}

// appendPadded appends v with at least width digits. Zero at width 0 has none.
func appendPadded(dst []byte, v uint64, width int) []byte {
	if v >= 1e8 || width > 8 {
		dst = appendPadded(dst, v/1e8, max(width-8, 0))
		return appendWord(dst, spreadDigits(v%1e8)|zeroDigits, 8)
	}
	w := spreadDigits(v)
	skip := min(bits.TrailingZeros64(w)/8, 8-width)
	return appendWord(dst, (w|zeroDigits)>>(uint(skip)*8&63), 8-skip)
}

func appendZeros(dst []byte, n int) []byte {
	for ; n > 0; n -= 8 {
		dst = appendWord(dst, zeroDigits, min(n, 8))
	}
	return dst
}

// insertGrouping puts symbol between each size digits of dst[start:], counting from the right.
func insertGrouping(dst []byte, start, size int, symbol string) []byte {
	from, extra := len(dst), 0
	for left := from - start; left > size; left -= size {
		extra += len(symbol)
	}
	dst = slices.Grow(dst, extra)[:from+extra]
	for to := len(dst); to > from; {
		for range size {
			to--
			from--
			dst[to] = dst[from]
		}
		for i := len(symbol) - 1; i >= 0; i-- {
			to--
			dst[to] = symbol[i]
		}
	}
	return dst
}

func isDigit(c byte) bool { return c-'0' <= 9 }
