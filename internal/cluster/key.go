package cluster

import (
	"fmt"
	"os/user"
	"path/filepath"

	"github.com/gooseneck/gooseneck/internal/keyfile"
)

// currentAccount is another in tests, which must not touch the real home.
var currentAccount = user.Current

// sharedSecret gives the key that was given, or else that of the account, which is made at first use. So a sender and
// a worker of one account on one machine agree unasked, whatever their KETTLE_HOME, and no one else gets in.
func sharedSecret(given string) (string, error) {
	if given != "" {
		return given, nil
	}
	account, err := currentAccount()
	var key []byte
	if err == nil {
		key, err = keyfile.ReadOrMake(filepath.Join(account.HomeDir, ".kettle", "cluster.key"))
	}
	if err != nil {
		return "", fmt.Errorf("GOOSENECK_CLUSTER_KEY is not set, and the account has no key of its own: %w", err)
	}
	return string(key), nil
}
