package cli

import (
	"github.com/KimMachineGun/automemlimit/memlimit"

	_ "github.com/gooseneck/gooseneck/internal/startup" // until spill.TuneCollector is called
)

// DefaultBudget is half of the memory of the container or the machine, or 0, for no limit, if neither tells.
func DefaultBudget() int64 {
	total, _ := memlimit.FromSystem()
	if limit, err := memlimit.FromCgroup(); err == nil && (limit < total || total == 0) {
		total = limit
	}
	return int64(total / 2)
}
