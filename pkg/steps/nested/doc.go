// Package nested holds the steps that run another transformation or a job, and those by which rows cross into one.
package nested
