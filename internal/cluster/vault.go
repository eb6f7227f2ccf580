package cluster

import (
	"context"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/gooseneck/gooseneck/internal/keyfile"
)

// Temporal refuses a payload of 2 MB and a message of 4 MB, and warns of a payload from 512 KB.
const (
	// smallParcel is the most that goes with an activity or its result, of which one message may hold maxPending.
	smallParcel = 2 << 10
	// pieceSize is the most that goes in one query or its answer, or with the start of a workflow.
	pieceSize = 256 << 10
)

var errWrongKey = errors.New("the sender and the worker do not have the same key: " +
	"give both the same GOOSENECK_CLUSTER_KEY, or copy ~/.kettle/cluster.key from one to the other")

// parcel is sealed data: itself if it is small, and else the names of its pieces in the run's store.
type parcel struct {
	Data   []byte   `json:",omitempty"`
	Pieces []string `json:",omitempty"`
}

// vault makes and opens the parcels of one run.
type vault struct {
	aead   cipher.AEAD
	naming []byte
	store  store
}

var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(pieceSize)) // they are valid
		return e
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil) // it has no options to refuse
		return d
	})
)

// newVault mixes the run's own random key with the secret that the cluster shares.
func newVault(runKey []byte, secret string) *vault {
	aead, _ := keyfile.Sealer(digest(runKey, []byte("sealing "+secret))) // the size is right
	return &vault{aead: aead, naming: digest(runKey, []byte("naming "+secret))}
}

func digest(key, data []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(data)
	return mac.Sum(nil)
}

// nameOf depends on the content alone, so that a workflow which is replayed gives a piece the same name.
func (v *vault) nameOf(piece []byte) string { return hex.EncodeToString(digest(v.naming, piece)[:16]) }

func (v *vault) open(sealed []byte) ([]byte, error) {
	plain, err := v.aead.Open(nil, nil, sealed, nil)
	if err != nil {
		return nil, errWrongKey
	}
	return plain, nil
}

// wrap makes a parcel, which holds the data itself if that comes to at most inline bytes.
func (v *vault) wrap(ctx context.Context, data []byte, inline int) (p parcel, err error) {
	packed := compressor().EncodeAll(data, nil)
	if len(packed) <= inline {
		return parcel{Data: v.aead.Seal(nil, nil, packed, nil)}, nil
	}
	for piece := range slices.Chunk(packed, pieceSize) {
		name := v.nameOf(piece)
		if err := v.store.put(ctx, name, v.aead.Seal(nil, nil, piece, nil)); err != nil {
			return p, err
		}
		p.Pieces = append(p.Pieces, name)
	}
	return p, nil
}

func (v *vault) unwrap(ctx context.Context, p parcel) (packed []byte, err error) {
	if p.Pieces == nil {
		if packed, err = v.open(p.Data); err != nil {
			return nil, err
		}
	}
	for _, name := range p.Pieces {
		sealed, err := v.store.get(ctx, name)
		if err != nil {
			return nil, err
		}
		piece, err := v.open(sealed)
		if err != nil || v.nameOf(piece) != name {
			return nil, fmt.Errorf("the stored piece %s is damaged", name)
		}
		packed = append(packed, piece...)
	}
	return decompressor().DecodeAll(packed, nil)
}

// seal is [vault.wrap] for a message.
func seal[T any](ctx context.Context, v *vault, message *T, inline int) (parcel, error) {
	data, err := json.Marshal(message)
	if err != nil {
		return parcel{}, err
	}
	return v.wrap(ctx, data, inline)
}

func unseal[T any](ctx context.Context, v *vault, p parcel) (*T, error) {
	data, err := v.unwrap(ctx, p)
	if err != nil {
		return nil, err
	}
	message := new(T)
	return message, json.Unmarshal(data, message)
}
