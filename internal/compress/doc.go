// Package compress reads and writes compressed files in the formats that Kettle offers.
package compress
