//go:build go1.27

package startup

import "runtime/debug"

// setGCPercent keeps to the public function in a Go whose linker has not been tried with the private one.
var setGCPercent = debug.SetGCPercent
