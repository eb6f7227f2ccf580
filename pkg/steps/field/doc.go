// Package field holds the steps that add, change, convert and drop the fields of each row.
package field
