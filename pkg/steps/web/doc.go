// Package web holds the steps that ask a web server something for each row.
package web
