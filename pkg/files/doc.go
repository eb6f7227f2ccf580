// Package files is the one way by which steps and job entries reach files. It reads names as Kettle's users write
// them, and makes output appear whole or not at all.
//
// [System.Resolve] turns a name, which may be a URL, into a [Path]. A run's System is in its environment. A Path is
// read with [Path.Open] or [Path.ReadAll], listed with [Path.Walk], and written with [Path.Write] or [Path.WriteAll].
// Where the content comes bit by bit, [Path.Create] gives an [Output], which changes nothing until it is committed.
// A step creates its files through its planner instead, so that they appear only if the run succeeds.
//
// The rest serves fewer callers. A new kind of URL is a [Backend] and a call of [Register]; [Mounts] keeps the
// connections of a run; a [Spool] lets a step have thousands of outputs open; [Held] lets a pipe be read twice; and
// an [Addition] takes back an append.
package files
