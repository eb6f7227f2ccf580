//go:build unix

package web

import (
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/jobtest"
	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestPingRunsTheProgram(t *testing.T) {
	folder := t.TempDir()
	script := "#!/bin/sh\ncase \"$*\" in '-c 2 two' | '-c 5 five') ;; *) exit 1 ;; esac\n"
	if err := os.WriteFile(filepath.Join(folder, "ping"), []byte(script), 0o700); err != nil { //nolint:gosec // it has to run
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
	for settings, want := range map[string]string{
		"hostname=two": "", "hostname=five|nbr_packets=5": "", "hostname=five|nbrpaquets=5": "",
		"hostname=down": "cannot ping down: the ping program ended with status 1", "hostname=-f": "not the name of a host",
	} {
		jobtest.Run(t, jobtest.Case{Name: settings, Type: "PING", Settings: steptest.Tags(settings), WantErr: want})
	}
}

func TestKnockTakesARefusalForAnAnswer(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	if err := knock(t.Context(), address, time.Minute); err != nil {
		t.Errorf("an open port: %v", err)
	}
	if knock(t.Context(), address, time.Nanosecond) == nil {
		t.Error("an answer came in no time")
	}
	listener.Close()
	if err := knock(t.Context(), address, time.Minute); err != nil {
		t.Errorf("a closed port: %v", err)
	}
}
