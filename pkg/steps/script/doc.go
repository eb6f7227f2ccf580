// Package script holds the steps that run what users wrote: JavaScript, Java, formulas and regular expressions.
package script
