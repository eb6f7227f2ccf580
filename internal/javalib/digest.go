package javalib

import (
	"bytes"
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	hashing "hash"
	"hash/crc32"
	"strings"
)

// digest is a MessageDigest, a Mac or a CRC32.
type digest struct {
	class   string
	newHash func() hashing.Hash
	hashing.Hash
}

func (d *digest) JavaClass() string { return d.class }

func hashNamed(name string) func() hashing.Hash {
	switch strings.TrimPrefix(strings.ToUpper(strings.ReplaceAll(name, "-", "")), "HMAC") {
	case "MD5":
		return md5.New
	case "SHA", "SHA1":
		return sha1.New
	case "SHA224":
		return sha256.New224
	case "SHA256":
		return sha256.New
	case "SHA384":
		return sha512.New384
	case "SHA512":
		return sha512.New
	}
	Throw("NoSuchAlgorithmException", "%s is not available", name)
	return nil
}

func updateMembers() []Member {
	return []Member{
		{"void update(byte[], int?, int?)", Void(func(a Args) { To[*digest](a.Values[0]).Write(a.byteRange(1)) })},
		{"void reset()", Void(func(a Args) { To[*digest](a.Values[0]).Reset() })},
	}
}

func digestMembers(class, finish string, more ...Member) func() []Member {
	return func() []Member {
		return append(append(updateMembers(), more...),
			Member{"static This getInstance(String)", func(a Args) Value {
				newHash := hashNamed(a.Text(0))
				return Ref(&digest{class, newHash, newHash()})
			}},
			Member{"byte[] " + finish + "(byte[]?)", func(a Args) Value {
				d := To[*digest](a.Values[0])
				defer d.Reset()
				if a.Has(1) {
					d.Write(a.Bytes(1))
				}
				return Bytes(d.Sum(nil))
			}})
	}
}

func macMembers() []Member {
	return digestMembers("Mac", "doFinal", Member{"void init(SecretKeySpec)", Void(func(a Args) {
		d := To[*digest](a.Values[0])
		d.Hash = hmac.New(d.newHash, To[*secretKey](a.Values[1]).data)
	})})()
}

type secretKey struct{ data []byte }

func (*secretKey) JavaClass() string { return "SecretKeySpec" }

func secretKeyMembers() []Member {
	return []Member{{"new(byte[], String)", func(a Args) Value { return Ref(&secretKey{bytes.Clone(a.Bytes(0))}) }}}
}

func crcMembers() []Member {
	return append(updateMembers(),
		Member{"new()", func(Args) Value { return Ref(&digest{class: "CRC32", Hash: crc32.NewIEEE()}) }},
		Member{"long getValue()", func(a Args) Value { return Long(int64(To[*digest](a.Values[0]).Hash.(hashing.Hash32).Sum32())) }})
}

func digestUtilsMembers() []Member {
	var members []Member
	for _, name := range []string{"md5", "sha", "sha1", "sha256", "sha384", "sha512"} {
		newHash := hashNamed(name)
		sum := func(a Args) []byte {
			h := newHash()
			h.Write(a.data(0))
			return h.Sum(nil)
		}
		members = append(members,
			Member{"static byte[] " + name + "(String|byte[])", func(a Args) Value { return Bytes(sum(a)) }},
			Member{"static String " + name + "Hex(String|byte[])", func(a Args) Value { return Text(hex.EncodeToString(sum(a))) }})
	}
	return members
}
