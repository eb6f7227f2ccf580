package database

import (
	"encoding/binary"
	"fmt"
	"math"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// StoredText starts the Serializable that stands for a text in SQLite.
const StoredText = string(rune(lib.SQLITE_TEXT))

// ShowStored gives the text of a Serializable from SQLite, for a message.
func ShowStored(stored string) string {
	switch value := []byte(stored[1:]); stored[0] {
	case lib.SQLITE_INTEGER:
		return fmt.Sprint(int64(binary.BigEndian.Uint64(value) ^ 1<<63))
	case lib.SQLITE_FLOAT:
		return fmt.Sprint(math.Float64frombits(binary.BigEndian.Uint64(value)))
	}
	return stored[1:]
}

// readStored adds a value that is not null as a byte for its storage class, and then its own bytes.
func (w *sqliteWire) readStored(d *decoder, value uintptr, class int32) {
	buffer := append(d.Buffer(), byte(class))
	switch class {
	case lib.SQLITE_INTEGER: // with the sign bit turned, so that the bytes sort as the numbers do
		buffer = binary.BigEndian.AppendUint64(buffer, uint64(lib.Xsqlite3_value_int64(w.tls, value))^1<<63)
	case lib.SQLITE_FLOAT:
		buffer = binary.BigEndian.AppendUint64(buffer, math.Float64bits(lib.Xsqlite3_value_double(w.tls, value)))
	default:
		start := lib.Xsqlite3_value_blob(w.tls, value)
		buffer = append(buffer, libc.GoBytes(start, int(lib.Xsqlite3_value_bytes(w.tls, value)))...)
	}
	d.EndText(buffer)
}

// bindStored binds what readStored gave, whose bytes have been copied to an address.
func (w *sqliteWire) bindStored(stmt uintptr, at int32, stored []byte, address uintptr) {
	switch stored[0] {
	case lib.SQLITE_INTEGER:
		lib.Xsqlite3_bind_int64(w.tls, stmt, at, int64(binary.BigEndian.Uint64(stored[1:])^1<<63))
	case lib.SQLITE_FLOAT:
		lib.Xsqlite3_bind_double(w.tls, stmt, at, math.Float64frombits(binary.BigEndian.Uint64(stored[1:])))
	case lib.SQLITE_TEXT:
		lib.Xsqlite3_bind_text(w.tls, stmt, at, address+1, int32(len(stored)-1), 0)
	default:
		lib.Xsqlite3_bind_blob(w.tls, stmt, at, address+1, int32(len(stored)-1), 0)
	}
}
