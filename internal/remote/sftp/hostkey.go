package sftp

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func knownHostsFile(vars *variables.Scope) string {
	return filepath.Join(vars.KettleDir(), "known_hosts")
}

// trustAtFirstUse adds the key of a new server to a file in OpenSSH's format, and refuses any other key from then on.
func trustAtFirstUse(file string) ssh.HostKeyCallback {
	return func(host string, address net.Addr, key ssh.PublicKey) error {
		check, err := knownhosts.New(file)
		if errors.Is(err, os.ErrNotExist) {
			return remember(file, host, key)
		} else if err != nil {
			return err
		}
		err = check(host, address, key)
		unknown, ok := errors.AsType[*knownhosts.KeyError](err)
		switch {
		case !ok:
			return err
		case len(unknown.Want) == 0:
			return remember(file, host, key)
		}
		return fmt.Errorf("the server's host key has changed, to %s: if its keeper confirms that, delete line %d of %s",
			ssh.FingerprintSHA256(key), unknown.Want[0].Line, file)
	}
}

func remember(file, host string, key ssh.PublicKey) error {
	path, err := files.System{}.Resolve(file)
	if err != nil {
		return err
	}
	options := files.WriteOptions{Append: true, MakeFolders: true, LineEnds: [][]byte{{'\n'}}}
	if err := path.WriteAll(options, []byte(knownhosts.Line([]string{host}, key)+"\n")); err != nil {
		return fmt.Errorf("the server's host key cannot be remembered (KETTLE_HOME names another folder): %w", err)
	}
	return nil
}
