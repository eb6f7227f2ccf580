package runs

import (
	"crypto/cipher"
	"encoding/json"
	"fmt"
	"os"

	"github.com/gooseneck/gooseneck/internal/history"
	"github.com/gooseneck/gooseneck/internal/keyfile"
)

// optionsFormat is the version of [storedOptions], whose JSON names are a part of it.
const optionsFormat = 1

// storedOptions lies beside a job's record until the job has succeeded. Like the journal it is encrypted.
type storedOptions struct {
	Format int `json:"format"`
	Options
}

func sealOf(store history.Store) (cipher.AEAD, error) {
	key, err := store.Key()
	if err != nil {
		return nil, err
	}
	return keyfile.Sealer(key)
}

func saveOptions(store history.Store, id history.ID, o Options) error {
	seal, err := sealOf(store)
	if err != nil {
		return err
	}
	plain, _ := json.Marshal(storedOptions{optionsFormat, o}) // texts always encode
	return os.WriteFile(store.RequestFile(id), seal.Seal(nil, nil, plain, []byte(id)), 0o600)
}

func loadOptions(store history.Store, id history.ID) (Options, error) {
	sealed, err := os.ReadFile(store.RequestFile(id))
	if err != nil {
		return Options{}, err
	}
	seal, err := sealOf(store)
	if err != nil {
		return Options{}, err
	}
	var stored storedOptions
	plain, err := seal.Open(nil, nil, sealed, []byte(id))
	if err != nil || json.Unmarshal(plain, &stored) != nil {
		return Options{}, fmt.Errorf("%s is damaged, or was written with another history.key", store.RequestFile(id))
	}
	if stored.Format > optionsFormat {
		return Options{}, fmt.Errorf("its options have format %d, from a later version of Gooseneck", stored.Format)
	}
	return stored.Options, nil
}
