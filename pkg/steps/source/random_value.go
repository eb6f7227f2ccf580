package source

import (
	cryptorand "crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// RandomValue adds random numbers, strings and identifiers to each row. With no input it sends one row.
type RandomValue struct {
	Fields []randomField `kettle:"fields>field"`
}

type randomField struct {
	Name string `kettle:"name"` // name of the new field
	// "random" and then number, integer, string, uuid, uuid4, machmacmd5 or machmacsha1
	Kind string `kettle:"type"`
}

// randomKind is one kind of value: its field, and how to draw one.
type randomKind struct {
	typ               row.Type
	length, precision int
	draw              func(out *row.Builder, random *rand.ChaCha8)
}

func init() { trans.Register[RandomValue]("RandomValue", "Generate random value") }

// Plan implements [trans.Step].
func (s *RandomValue) Plan(p *trans.Planner) (engine.Operator, error) {
	e := p.Edit()
	var kernels []trans.Kernel
	for _, r := range s.Fields {
		kind, ok := randomKindOf(r.Kind)
		if !ok {
			p.Failf("field %q: %q is not a kind of random value", r.Name, r.Kind)
		}
		f := p.Rules.NewField(r.Name, kind.typ)
		f.Length, f.Precision = kind.length, kind.precision
		e.Add(f, kind.column)
		kernels = append(kernels, kind.column)
	}
	if operator := e.Operator(); p.HasInput() {
		return operator, nil
	}
	return func(t *engine.Task) error {
		b := row.Batch{Len: 1}
		for _, kernel := range kernels {
			b = b.With(kernel(b, nil))
		}
		t.Counters.Read.Add(1)
		return t.Send(b)
	}, nil
}

func randomKindOf(name string) (randomKind, bool) {
	switch strings.ToLower(name) {
	case "random number":
		return randomKind{row.Number, 10, 5, func(out *row.Builder, random *rand.ChaCha8) {
			out.AppendFloat(float64(random.Uint64()>>11) / (1 << 53))
		}}, true
	case "random integer":
		return randomKind{row.Integer, 10, 0, func(out *row.Builder, random *rand.ChaCha8) {
			out.AppendInt(int64(int32(random.Uint64())))
		}}, true
	case "random string":
		return randomKind{row.String, 13, 0, func(out *row.Builder, random *rand.ChaCha8) {
			out.EndText(strconv.AppendUint(out.Buffer(), random.Uint64()>>1, 32))
		}}, true
	case "random uuid", "universally unique identifier (uuid)":
		return randomKind{row.String, 36, 0, drawTimeUUID}, true
	case "random uuid4", "universally unique identifier type 4 (uuid4)":
		return randomKind{row.String, 36, 0, func(out *row.Builder, random *rand.ChaCha8) {
			appendUUID(out, 4, random.Uint64(), random.Uint64())
		}}, true
	case "random machmacmd5", "random message authentication code (hmacmd5)":
		return randomCode(16), true
	case "random machmacsha1", "random message authentication code (hmacsha1)":
		return randomCode(20), true
	default:
		return randomKind{}, false
	}
}

func (k randomKind) column(b row.Batch, _ *row.Faults) *row.Vector {
	// Users make keys and tokens of these values, so they must not be guessable.
	var seed [32]byte
	cryptorand.Read(seed[:])
	random := rand.NewChaCha8(seed)
	out := row.NewBuilder(k.typ, b.Len)
	if k.typ == row.String {
		out.GrowText(min(k.length, 40) * b.Len)
	}
	for range b.Len {
		k.draw(out, random)
	}
	return out.Vector()
}

// randomCode stands for the authentication code of nothing under a key that no one keeps, which is just random bytes.
func randomCode(size int) randomKind {
	return randomKind{row.String, 100, 0, func(out *row.Builder, random *rand.ChaCha8) {
		var code [24]byte
		for i := 0; i < size; i += 8 {
			binary.LittleEndian.PutUint64(code[i:], random.Uint64())
		}
		out.EndText(hex.AppendEncode(out.Buffer(), code[:size]))
	}}
}

// drawTimeUUID makes a version 1 identifier whose node is random, and marked so, in place of a network address.
func drawTimeUUID(out *row.Builder, random *rand.ChaCha8) {
	const ticksFrom1582To1970, randomNode = 0x01b21dd213814000, 1 << 40
	ticks := uint64(time.Now().UnixNano()/100 + ticksFrom1582To1970)
	appendUUID(out, 1, ticks<<32|ticks>>16&0xffff0000|ticks>>48, random.Uint64()|randomNode)
}

func appendUUID(out *row.Builder, version, high, low uint64) {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], high&^0xf000|version<<12)
	binary.BigEndian.PutUint64(id[8:], low&^(1<<62)|1<<63)
	text := hex.AppendEncode(out.Buffer(), id[:4])
	for _, group := range [][]byte{id[4:6], id[6:8], id[8:10], id[10:]} {
		text = hex.AppendEncode(append(text, '-'), group)
	}
	out.EndText(text)
}
