// Package prefetch asks for memory before it is needed. A loop that reads at random places then works on the items in
// hand while later ones are on their way.
package prefetch

import "unsafe"

// Ahead is how many items ahead to ask. The processor drops requests past about so many.
const Ahead = 16

// At starts to bring the cache line of p into the cache.
func At[T any](p *T) { line(unsafe.Pointer(p)) }
