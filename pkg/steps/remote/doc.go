// Package remote holds the steps that work on another machine over SSH.
package remote
