//go:build unix

package main

import (
	"fmt"
	"slices"
)

// workload is one line of the table. In its steps and its SQL, ${ROWS} stands for the rows of the bench.
type workload struct {
	name, about   string
	input, second *input
	steps         []step
	sql           string // DuckDB's way to the same files, in which each input is a view
	unordered     bool
}

func (w workload) script() string {
	script := w.input.view() + "\n"
	if w.second != nil {
		script += w.second.view() + "\n"
	}
	if w.unordered {
		script += "SET preserve_insertion_order = false;\n"
	}
	return script + w.sql + "\n"
}

func copyTo(name, query string) string {
	return fmt.Sprintf("COPY (%s) TO '%s/%s.csv' (HEADER);", query, outFolder, name)
}

func result(query string) string { return copyTo("result", query) }

// workloads keeps those of one input together, so that the disk holds only one at a time.
func workloads() []workload {
	return slices.Concat(ofAwkwardFiles(), ofOtherSettings(), ofSingleRows(), ofScripts(), ofSeveralStreams(), ofManyRows())
}
