package mask_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gooseneck/gooseneck/internal/mask"
)

// Enough values that the processor cannot learn their lengths.
const sampleSize = 1 << 14

// sample returns seeded random values below limit, and their texts.
func sample(limit int64, format func(dst []byte, v int64) []byte) (values []int64, texts []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for range sampleSize {
		v := random.Int64N(limit)
		values, texts = append(values, v), append(texts, string(format(nil, v)))
	}
	return values, texts
}

func BenchmarkInteger(b *testing.B) {
	n, buf := number(b, "#", mask.NumberOptions{}), make([]byte, 0, 64)
	values, texts := sample(20_000, n.AppendInt)
	b.Run("format", func(b *testing.B) {
		for i := range b.N {
			n.AppendInt(buf, values[i%sampleSize])
		}
	})
	b.Run("parse", func(b *testing.B) {
		for i := range b.N {
			_, _ = n.ParseInt(texts[i%sampleSize])
		}
	})
	b.Run("reprints", func(b *testing.B) {
		for i := range b.N {
			n.Reprints(texts[i%sampleSize], true)
		}
	})
}

func BenchmarkNumber(b *testing.B) {
	for _, pattern := range []string{"0.00", "#.##", "#,##0.00", "####0.0#########"} {
		n, buf := number(b, pattern, mask.NumberOptions{}), make([]byte, 0, 64)
		values, texts := sample(500_000, func(dst []byte, v int64) []byte { return n.AppendFloat(dst, float64(v)/100) })
		b.Run(pattern+"/format amounts", func(b *testing.B) {
			for i := range b.N {
				n.AppendFloat(buf, float64(values[i%sampleSize])/100)
			}
		})
		b.Run(pattern+"/format products", func(b *testing.B) {
			for i := range b.N {
				n.AppendFloat(buf, float64(values[i%sampleSize])*0.0119)
			}
		})
		b.Run(pattern+"/parse", func(b *testing.B) {
			for i := range b.N {
				_, _ = n.ParseFloat(texts[i%sampleSize])
			}
		})
		b.Run(pattern+"/reprints", func(b *testing.B) {
			for i := range b.N {
				n.Reprints(texts[i%sampleSize], false)
			}
		})
	}
}

func BenchmarkDate(b *testing.B) {
	for _, c := range []struct{ pattern, zone string }{
		{"yyyy-MM-dd", "UTC"}, {"yyyy/MM/dd HH:mm:ss.SSS", "UTC"}, {"dd.MM.yyyy HH:mm:ss", "Europe/Berlin"},
		{"M/d/yy H:mm", "UTC"}, {"dd-MMM-yyyy", "UTC"},
	} {
		d, buf := date(b, c.pattern, c.zone, mask.DateOptions{}), make([]byte, 0, 64)
		values, texts := sample(2e12, func(dst []byte, v int64) []byte { return d.Append(dst, v, 0) })
		b.Run(c.pattern+"/format", func(b *testing.B) {
			for i := range b.N {
				d.Append(buf, values[i%sampleSize], 0)
			}
		})
		b.Run(c.pattern+"/parse", func(b *testing.B) {
			for i := range b.N {
				_, _, _ = d.Parse(texts[i%sampleSize])
			}
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	b.Run("number", func(b *testing.B) {
		for b.Loop() {
			number(b, "####0.0#########;-####0.0#########", mask.NumberOptions{})
		}
	})
	b.Run("date", func(b *testing.B) {
		for b.Loop() {
			date(b, "yyyy-MM-dd HH:mm:ss", "", mask.DateOptions{})
		}
	})
}
