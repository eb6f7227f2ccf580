// Package database holds the steps that read and write SQL databases.
package database
