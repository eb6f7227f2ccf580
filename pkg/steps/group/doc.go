// Package group has the steps that treat rows with equal keys together.
package group
