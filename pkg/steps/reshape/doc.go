// Package reshape has the steps that turn fields into rows, and rows into fields.
package reshape
