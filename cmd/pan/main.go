// Pan runs a Kettle transformation (.ktr).
package main

import (
	"os"

	"github.com/gooseneck/gooseneck/internal/cli"
)

func main() { os.Exit(cli.Main(cli.Pan(), os.Args[1:], cli.ThisProcess())) }
