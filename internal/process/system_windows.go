package process

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"github.com/gooseneck/gooseneck/pkg/files"
)

const scriptExtension = ".bat"

// leadGroup makes cancelling end the program and all that it started.
func leadGroup(cmd *exec.Cmd) (killRest func()) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return func() {}
}

func exitStatus(exit *exec.ExitError) int { return exit.ExitCode() }

func withLineEnds(text string) string {
	return strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(text)
}

// RunFile runs a program, or a script by the program that Windows has for its extension.
func (c Command) RunFile(ctx context.Context, path files.Path) (status int, err error) {
	if strings.EqualFold(path.Ext(), "exe") {
		return c.Run(ctx, path.String())
	}
	return c.interpret(ctx, path.String(), "")
}

// interpret builds the command line itself, because cmd.exe does not follow the rules by which os/exec quotes.
func (c Command) interpret(ctx context.Context, name, _ string) (status int, err error) {
	var words []string
	for _, word := range append([]string{name}, c.Args...) {
		if strings.ContainsAny(word, "\r\n") {
			return 0, errors.New("an argument holds a line break, which cannot be passed to a batch file")
		}
		words = append(words, quote(word))
	}
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /e:on /v:off /d /s /c "` + strings.Join(words, " ") + `"`}
	return c.run(ctx, cmd)
}

// quote keeps a word from meaning anything to cmd.exe. That has no escape for "%" on a command line, so an empty
// part of the variable cd follows each, which keeps two from pairing up.
func quote(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\"%&|<>^(),;=!") {
		return word
	}
	return `"` + strings.NewReplacer(`"`, `""`, "%", "%%cd:~,%").Replace(word) + `"`
}
