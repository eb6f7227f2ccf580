package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gooseneck/gooseneck/internal/process"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// Ping succeeds if a host answers. It needs no privileges: the classic way runs the system's ping program, and the
// system way tries the host's echo port, as Java does, where a refusal is an answer too.
type Ping struct {
	Host       string `kettle:"hostname,vars"`                                                           // name or address
	Way        string `kettle:"pingtype" default:"classicPing" oneof:"classicPing,systemPing,bothPings"` // both tries the system way first
	Packets    int    `kettle:"nbr_packets,vars"`                                                        // packets that the classic way sends; empty means 2
	OldPackets int    `kettle:"nbrpaquets,vars" default:"2"`                                             // the same, in an old file
	Timeout    int    `kettle:"timeout,vars" default:"300"`                                              // milliseconds that the system way waits; 0 is no limit
}

func init() { job.Register[Ping]("PING", "Ping a host") }

// Run implements [job.Entry].
func (p *Ping) Run(ctx context.Context, t *job.Turn) (bool, error) {
	if p.Host == "" || strings.HasPrefix(p.Host, "-") {
		return false, fmt.Errorf("%q is not the name of a host", p.Host)
	}
	var err error
	if p.Way != "classicPing" {
		const echoPort = "7"
		err = knock(ctx, net.JoinHostPort(p.Host, echoPort), job.Duration(p.Timeout, time.Millisecond))
	}
	if p.Way == "classicPing" || p.Way == "bothPings" && err != nil {
		err = p.runProgram(ctx, t)
	}
	if err != nil {
		return false, fmt.Errorf("cannot ping %s: %w", p.Host, err)
	}
	return true, nil
}

// knock gives nil if a connection is either accepted or refused.
func knock(ctx context.Context, address string, timeout time.Duration) error {
	const refusedOnWindows = syscall.Errno(10061)
	conn, err := (&net.Dialer{Timeout: timeout}).DialContext(ctx, "tcp", address)
	switch {
	case err == nil:
		return conn.Close()
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, refusedOnWindows):
		return nil
	}
	return err
}

func (p *Ping) runProgram(ctx context.Context, t *job.Turn) error {
	count := "-c"
	if runtime.GOOS == "windows" {
		count = "-n"
	}
	output := &process.Lines{Line: func(text string) { t.Log.Detailedf("%s", text) }}
	args := []string{count, strconv.Itoa(cmp.Or(p.Packets, p.OldPackets)), p.Host}
	status, err := process.Command{Args: args, Stdout: output, Stderr: output}.Run(ctx, "ping")
	if output.Flush(); err == nil && status != 0 {
		err = fmt.Errorf("the ping program ended with status %d", status)
	}
	return err
}
