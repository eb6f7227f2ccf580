package run

import "slices"

// Severity says whether a finding stops a file.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"   // would stop the file on any machine
	SeverityWarning Severity = "warning" // depends on the machine or the run
)

// Finding is one thing that checking a file found.
type Finding struct {
	Severity Severity
	*Error
}

// Report is the outcome of checking one file.
type Report struct {
	Findings []Finding
	// Calls lists the files that it calls, as far as they could be found.
	Calls []Source
}

// Add notes a finding, unless the report has it already.
func (r *Report) Add(severity Severity, err *Error) {
	if !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Place == err.Place && f.Err.Error() == err.Err.Error() }) {
		r.Findings = append(r.Findings, Finding{severity, err})
	}
}

// Runnable reports whether no finding is an error.
func (r *Report) Runnable() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == SeverityError })
}
