package remote

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"
)

// Watch gives a connection that is closed when ctx ends, and fails when the other side keeps silent for too long. A
// silence of 0 is no limit.
func Watch(ctx context.Context, conn net.Conn, silence time.Duration) net.Conn {
	return &watched{conn, silence, context.AfterFunc(ctx, func() { conn.Close() })}
}

type watched struct {
	net.Conn
	silence time.Duration
	release func() bool
}

func (c *watched) extend() {
	if c.silence > 0 {
		_ = c.SetDeadline(time.Now().Add(c.silence)) // it fails only if the read or write will
	}
}

func (c *watched) explain(n int, err error) (int, error) {
	if c.silence > 0 && errors.Is(err, os.ErrDeadlineExceeded) {
		err = fmt.Errorf("the server was silent for %v: %w", c.silence, err)
	}
	return n, err
}

func (c *watched) Read(p []byte) (int, error) {
	c.extend()
	return c.explain(c.Conn.Read(p))
}

func (c *watched) Write(p []byte) (int, error) {
	c.extend()
	return c.explain(c.Conn.Write(p))
}

func (c *watched) Close() error {
	c.release()
	return c.Conn.Close()
}
