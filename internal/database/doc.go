// Package database is how steps and job entries reach SQL databases.
//
// [Find] reads a connection's [Definition], which knows its [Dialect] and quotes names. A [Conn] is one session. It
// runs scripts, and [Statement]s whose ? marks are bound from batches of rows: [Statement.Query] reads, [Conn.Exec]
// writes, and both send many rows in a round trip. [Blocks] commits every so many rows, a [Loader] inserts by the
// database's bulk path, and [Keyed] finds and changes rows by key. Steps get their Conn from package dbstep.
package database
