// Package result holds the steps through which a transformation and its job exchange variables, rows and files.
package result
