// Package flow holds the steps that choose, route, repeat and hold back whole rows.
package flow
