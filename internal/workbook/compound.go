package workbook

import (
	"errors"
	"io"
)

// The numbers of [MS-CFB].
const (
	sectorSize      = 512
	sectorLinks     = sectorSize / 4
	headerLinks     = 109
	leastFullStream = 4096

	indexSector = 0xFFFFFFFC
	tableSector = 0xFFFFFFFD
	endOfChain  = 0xFFFFFFFE
	unused      = 0xFFFFFFFF
)

// writeCompound writes an OLE file whose one stream is a workbook, which mscfb can only read. After the header come
// the stream, the directory, the table that chains the sectors, and the index of the table's own sectors.
func writeCompound(w io.Writer, stream []byte) error {
	if len(stream) >= 1<<31-1 {
		return errors.New("an xls file holds at most 2 GiB: use xlsx")
	}
	size := max(len(stream), leastFullStream) // a smaller stream would need a second table
	directory := (size + sectorSize - 1) / sectorSize
	tables, indexes := 1, 0
	for tables*sectorLinks < directory+1+tables+indexes {
		tables++
		indexes = (max(0, tables-headerLinks) + sectorLinks - 2) / (sectorLinks - 1)
	}
	firstTable, firstIndex := directory+1, directory+1+tables
	link := func(first, n, count int, past uint32) uint32 {
		if n < count {
			return uint32(first + n)
		}
		return past
	}

	header := appendWords(append([]byte(compoundMagic), make([]byte, 16)...), 0x3E, 3, 0xFFFE, 9, 6, 0, 0, 0)
	header = appendLinks(header, 0, uint32(tables), uint32(directory), 0, leastFullStream, endOfChain, 0,
		link(firstIndex, 0, indexes, endOfChain), uint32(indexes))
	for n := range headerLinks {
		header = appendLinks(header, link(firstTable, n, tables, unused))
	}

	tail := make([]byte, directory*sectorSize-len(stream))
	tail = appendEntry(tail, "Root Entry", 5, 1, endOfChain, 0)
	tail = appendEntry(tail, "Workbook", 2, unused, 0, size)
	tail = appendEntry(appendEntry(tail, "", 0, unused, 0, 0), "", 0, unused, 0, 0)
	for n := range tables * sectorLinks {
		switch {
		case n <= directory:
			tail = appendLinks(tail, link(0, n+1, directory, endOfChain))
		case n < firstIndex:
			tail = appendLinks(tail, tableSector)
		case n < firstIndex+indexes:
			tail = appendLinks(tail, indexSector)
		default:
			tail = appendLinks(tail, unused)
		}
	}
	for index := range indexes {
		for n := range sectorLinks - 1 {
			tail = appendLinks(tail, link(firstTable, headerLinks+index*(sectorLinks-1)+n, tables, unused))
		}
		tail = appendLinks(tail, link(firstIndex, index+1, indexes, endOfChain))
	}
	for _, part := range [][]byte{header, stream, tail} {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

func appendLinks(dst []byte, links ...uint32) []byte {
	for _, link := range links {
		dst = le.AppendUint32(dst, link)
	}
	return dst
}

func appendEntry(dst []byte, name string, kind byte, child, start uint32, size int) []byte {
	entry := make([]byte, 128)
	for n, letter := range []byte(name) {
		entry[2*n] = letter
	}
	if name != "" {
		entry[64], entry[66], entry[67] = byte(2*len(name)+2), kind, 1
	}
	copy(entry[68:], appendLinks(nil, unused, unused, child))
	copy(entry[116:], appendLinks(nil, start, uint32(size)))
	return append(dst, entry...)
}
