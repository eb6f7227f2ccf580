//go:build unix

package flow_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gooseneck/gooseneck/internal/jobtest"
)

func inline(script string) string { return tags("insertScript", "Y", "script", script) }

func TestShell(t *testing.T) {
	const list = `printf '[%s]' "$@" >>out`
	jobtest.Run(t, jobtest.Case{
		Name: "output and status", Type: "SHELL", Settings: inline("echo ${V} $V; printf bad >/dev/stderr; exit 3"), Vars: texts{"V": "v"},
		WantErr: "ended with the status 3", WantLog: []string{"(stdout) v v\n", "(stderr) bad\n"},
	}, jobtest.Case{
		Name: "values stay data", Type: "SHELL", Settings: inline(list) + tags("arg_from_previous", "Y"),
		Rows: "a | b\n$(touch x) y | null\n* | ;", WantFiles: texts{"out": "[$(touch x) y][][*][;]"},
	}, jobtest.Case{
		Name: "every row until a failure", Type: "SHELL", Settings: inline(list+"; test $1 = a") + tags("arg_from_previous", "Y", "exec_per_row", "Y"),
		Rows: "s\na\nb\nc", WantErr: "status 1", WantFiles: texts{"out": "[a][b]"},
	}, jobtest.Case{
		Name: "a file from Windows", Type: "SHELL", Settings: tags("filename", "s", "work_directory", "w", "argument0", "a b", "argument1", "c"),
		Files: texts{"s": "#!/bin/sh -e\r\n" + list + "\r\n", "w/": ""}, WantFiles: texts{"s": "#!/bin/sh -e\r\n" + list + "\r\n", "w/out": "[a b][c]"},
	}, jobtest.Case{
		Name: "a program", Type: "SHELL", Settings: tags("filename", "/bin/echo", "argument0", "hello"), WantLog: []string{"(stdout) hello"},
	}, jobtest.Case{
		Name: "no folder", Type: "SHELL", Settings: inline("true") + tags("work_directory", "w"), WantErr: "the working folder",
	})
}

func TestLogFileHasTheError(t *testing.T) {
	got := jobtest.Case{
		Type: "SHELL", Settings: inline("exit 2") + tags("set_logfile", "Y", "logfile", "log", "set_append_logfile", "Y"), Files: texts{"log": "old\n"},
	}.Outcome(t.Context(), t)
	if log := got.Files["log"]; !strings.HasPrefix(log, "old\n") || !strings.Contains(log, "status 2") || got.Result.ExitStatus != 2 {
		t.Errorf("%q, %+v", log, got.Result)
	}
}

// The pipe ends only when the script's child, which ignores SIGTERM, has gone.
func TestCancelEndsTheScriptsChildren(t *testing.T) {
	pipe, temp := filepath.Join(t.TempDir(), "pipe"), t.TempDir()
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	j, call := jobtest.Case{Type: "SHELL", Settings: inline("(trap '' TERM; sleep 3600 >" + pipe + "); true")}.Load(t)
	t.Setenv("TMPDIR", temp)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		file, err := os.Open(pipe)
		if cancel(); err == nil {
			_, err = io.ReadAll(file)
			file.Close()
		}
		ended <- err
	}()
	_, err := j.Run(ctx, call)
	left, _ := os.ReadDir(temp)
	if readErr := <-ended; readErr != nil || !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("%v, %v, left %v", readErr, err, left)
	}
}
