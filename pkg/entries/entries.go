// Package entries registers every type of job entry that Gooseneck has. Import it for that effect.
package entries

import (
	_ "github.com/gooseneck/gooseneck/internal/logtable"       // which watches the runs of jobs
	_ "github.com/gooseneck/gooseneck/internal/remote/schemes" // which lets URLs stand for files
	_ "github.com/gooseneck/gooseneck/pkg/entries/database"    // each family registers its entries
	_ "github.com/gooseneck/gooseneck/pkg/entries/file"
	_ "github.com/gooseneck/gooseneck/pkg/entries/flow"
	_ "github.com/gooseneck/gooseneck/pkg/entries/mail"
	_ "github.com/gooseneck/gooseneck/pkg/entries/script"
	_ "github.com/gooseneck/gooseneck/pkg/entries/web"
)
