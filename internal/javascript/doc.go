// Package javascript runs the scripts of the JavaScript step and job entry as Kettle's Rhino does.
//
// A [Script] is parsed and checked once, and runs on a [Machine], which is goja with Kettle's functions and a bridge to
// package javalib. A [Transform] runs a step's scripts over rows, by way of package plain where it can.
package javascript
