package files

import (
	"context"
	"io"
)

// copyStride is how much is copied between two looks at the context.
const copyStride = 4 << 20

// Copy is io.Copy that stops when ctx ends. Between two files it stays in the kernel; otherwise it goes through
// buffer, or through one of its own if that is nil.
func Copy(ctx context.Context, w io.Writer, r io.Reader, buffer []byte) (int64, error) {
	var total int64
	for ctx.Err() == nil {
		n, err := io.CopyBuffer(w, io.LimitReader(r, copyStride), buffer)
		total += n
		if err != nil || n < copyStride {
			return total, err
		}
	}
	return total, context.Cause(ctx)
}
