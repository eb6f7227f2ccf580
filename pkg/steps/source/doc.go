// Package source holds the steps that make rows from their own settings, the clock or chance.
package source
