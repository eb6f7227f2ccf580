// Package join holds the steps that combine the rows of several streams.
package join
