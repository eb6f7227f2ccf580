// Package web holds the job entries that ask a web server something.
package web
