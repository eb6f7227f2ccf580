// Package remote holds what the clients of file servers have in common. Each package below it is the backend of
// pkg/files for one protocol, and registers its URLs.
package remote

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/pkg/variables"
)

// ConnectTimeout is how long a server may take to let a client in, where no setting says so.
const ConnectTimeout = time.Minute

// SilenceTimeout is how long a server that a URL names may keep silent in the middle of a transfer. Tests shorten it.
var SilenceTimeout = 10 * time.Minute

// Address gives host:port, where host may have a port of its own.
func Address(host string, port int) string {
	if _, _, err := net.SplitHostPort(host); err == nil {
		return host
	}
	return net.JoinHostPort(strings.Trim(host, "[]"), strconv.Itoa(port))
}

// CheckServer refuses the settings of a server that an empty or unset variable has left incomplete.
func CheckServer(host, user string) error {
	if strings.TrimSpace(host) == "" {
		return errors.New("no server is named")
	}
	if name, unset := variables.FindReference(host + " " + user); unset {
		return fmt.Errorf("the variable %q in the server's name or user is not set", name)
	}
	return nil
}
