// Package document holds the steps that read and write JSON, XML, YAML, workbooks and other formats of file.
package document
