// Package file holds the steps that work with whole files: their names, their content and their properties.
package file
