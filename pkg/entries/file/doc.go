// Package file holds the job entries that make, test, move and delete files and folders.
package file
