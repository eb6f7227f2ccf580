// Package database has the job entries that work on a database.
package database
