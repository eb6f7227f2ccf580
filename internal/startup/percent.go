//go:build !go1.27

package startup

import _ "unsafe" // for go:linkname

// setGCPercent is debug.SetGCPercent. Importing that would put this package after 2.6 MB of the libraries' work.
//
//go:linkname setGCPercent runtime/debug.setGCPercent
func setGCPercent(percent int32) int32
