// Package keyfile keeps a random key in a file that only its owner can read, and seals data with such keys.
package keyfile

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const size = 32

// ReadOrMake gives the key in a file, and makes the file if it is not there.
func ReadOrMake(name string) ([]byte, error) {
	key, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		if err = create(name); err == nil {
			key, err = os.ReadFile(name)
		}
	}
	if err == nil && len(key) != size {
		err = fmt.Errorf("%s is damaged: remove it, and a new one is made", name)
	}
	return key, err
}

// create links a whole file into place, so that of several processes one wins and all read its key.
func create(name string) error {
	key := make([]byte, size)
	_, _ = rand.Read(key) // it never fails
	draft := name + "." + rand.Text()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(draft, key, 0o600); err != nil {
		return err
	}
	defer os.Remove(draft)
	if err := os.Link(draft, name); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// Sealer gives what encrypts and authenticates data under a key: AES-GCM, with a random nonce before each message.
func Sealer(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
