//go:build !purego

package sorter

import "github.com/gooseneck/gooseneck/pkg/row"

// prefetch starts to bring size bytes of each record into the cache.
//
//go:noescape
func prefetch(chunks []row.Records, entries []entry, size int)
