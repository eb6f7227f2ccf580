// Package order holds the steps that put rows in order, or that depend on it.
package order
