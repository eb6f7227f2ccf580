// Package script holds the job entries that run JavaScript.
package script
