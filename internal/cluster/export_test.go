package cluster

import "os/user"

// SetAccountHome says where the account's own key lies.
func SetAccountHome(folder string) {
	currentAccount = func() (*user.User, error) { return &user.User{HomeDir: folder}, nil }
}
