// Package schemes registers every kind of URL that can stand for a file. Import it for that effect.
package schemes

import (
	_ "github.com/gooseneck/gooseneck/internal/archive" // each registers its schemes
	_ "github.com/gooseneck/gooseneck/internal/remote/ftp"
	_ "github.com/gooseneck/gooseneck/internal/remote/s3"
	_ "github.com/gooseneck/gooseneck/internal/remote/sftp"
	_ "github.com/gooseneck/gooseneck/internal/remote/web"
)
