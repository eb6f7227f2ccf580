package schemes_test

import (
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/remote/remotetest"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// BenchmarkTransfer includes the server's work, which runs in the same process.
func BenchmarkTransfer(b *testing.B) {
	ssh, ftp := remotetest.SSH(b), remotetest.FTP(b)
	env := run.NewEnv(variables.New())
	defer env.Close()
	env.Global.Top().Set("KETTLE_HOME", b.TempDir(), variables.KettleProperties)
	resolve := func(name string) files.Path {
		p, err := env.Files.Resolve(name)
		if err != nil {
			b.Fatal(err)
		}
		return p
	}
	near := resolve(b.TempDir() + "/a")
	for scheme, far := range map[string]files.Path{
		"sftp": resolve("sftp://" + login + ssh.Address + ssh.Dir + "/a"), "ftp": resolve("ftp://" + login + ftp.Address + "/a"),
	} {
		for name, size := range map[string]int{"1KiB": 1 << 10, "64MiB": 64 << 20} {
			if err := write(near, files.WriteOptions{}, strings.Repeat("x", size)); err != nil {
				b.Fatal(err)
			}
			copying := func(from, to files.Path) func(*testing.B) {
				return func(b *testing.B) {
					b.SetBytes(int64(size))
					for b.Loop() {
						if err := from.CopyTo(b.Context(), to); err != nil {
							b.Fatal(err)
						}
					}
				}
			}
			b.Run(scheme+"/put/"+name, copying(near, far))
			b.Run(scheme+"/get/"+name, copying(far, near))
		}
	}
}
