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

// CopyTo copies a file's content to target, whose folder must exist, with the guarantees of Create.
// A new file gets the permissions of the source.
func (p Path) CopyTo(ctx context.Context, target Path) error {
	if p.mount != nil || target.mount != nil {
		return p.copyRemote(ctx, target)
	}
	in, err := p.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := target.Create(WriteOptions{})
	if err != nil {
		return err
	}
	defer out.Discard()
	if info, err := in.file.Stat(); err == nil && in.size >= 0 {
		out.newMode = info.Mode().Perm() | 0o200 // writable, or the next run could not replace it
	}
	if err := out.copyFile(ctx, in); err != nil {
		return failure("copy", p.name+" to "+target.name, err)
	}
	return out.Commit()
}
