// Package text holds the steps that read and write text files.
package text
