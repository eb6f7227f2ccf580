package file_test

import (
	"crypto/ed25519"
	"encoding/pem"
	"maps"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"github.com/gooseneck/gooseneck/internal/jobtest"
	"github.com/gooseneck/gooseneck/internal/password"
	"github.com/gooseneck/gooseneck/internal/remote/remotetest"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func TestRemoteEntries(t *testing.T) {
	_, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	signer, err := ssh.NewSignerFromKey(private)
	must(t, err)
	block, err := ssh.MarshalPrivateKeyWithPassphrase(private, "", []byte("open sesame"))
	must(t, err)
	key := tree{"key": string(pem.EncodeToMemory(block))}
	encrypted, err := password.Encode(remotetest.Password, variables.New())
	must(t, err)

	there, here := tree{"in/a.csv": "1\r\n", "in/b.bin": "\x00\r\n", "in/sub/c.csv": "3"}, tree{"out/a.csv": "4\n", "out/x.txt": "5"}
	changed := func(base tree, changes ...string) tree { // name=content adds, and a bare name takes away
		result := maps.Clone(base)
		for _, change := range changes {
			name, content, adds := strings.Cut(change, "=")
			if delete(result, name); adds {
				result[name] = content
			}
		}
		return result
	}
	const csv = `wildcard=.*\.csv`
	for _, c := range []struct {
		jobtest.Case
		settings   []string
		wantServer tree
	}{
		{jobtest.Case{Name: "get and remove", Type: "SFTP", WantFiles: changed(here, "new/a.csv=1\r\n"), WantResultFiles: []string{"new/a.csv"}},
			[]string{"password=Encrypted " + encrypted, "sftpdirectory=in", "targetdirectory=new", "createtargetfolder", csv, "remove"}, changed(there, "in/a.csv")},
		{jobtest.Case{Name: "get by rows, with a key", Type: "SFTP", Files: key, Rows: "name\nb.bin\n../b.bin", WantFiles: changed(key, "b.bin=\x00\r\n")},
			[]string{"password=", "usekeyfilename", "keyfilename=key", "keyfilepass=open sesame", "sftpdirectory=in", "targetdirectory=.", "copyprevious"}, there},
		{jobtest.Case{Name: "wrong password", Type: "SFTP", WantErr: "cannot log in"}, []string{"password=other", "targetdirectory=out"}, there},
		{jobtest.Case{Name: "no remote folder", Type: "SFTP", WantErr: "/none: file does not exist"}, []string{"sftpdirectory=none", "targetdirectory=out"}, there},
		{jobtest.Case{Name: "target is a folder, so the source stays", Type: "SFTP", Files: tree{"a.csv/": ""}, WantErr: "it is a folder"},
			[]string{"sftpdirectory=in", "targetdirectory=.", "remove"}, there},
		{jobtest.Case{Name: "put and move", Type: "SFTPPUT", WantFiles: changed(here, "out/a.csv", "sent/a.csv=4\n")},
			[]string{"localdirectory=out", csv, "sftpdirectory=x/y", "createRemoteFolder", "aftersftpput=move", "destinationfolder=sent", "createdestinationfolder"},
			changed(there, "x/y/a.csv=4\n")},
		{jobtest.Case{Name: "put the result's files", Type: "SFTPPUT", ResultFiles: []string{"out/a.csv"}, WantFiles: changed(here, "out/a.csv")},
			[]string{"copypreviousfiles", "sftpdirectory=in", "remove"}, changed(there, "in/a.csv=4\n")},
		{jobtest.Case{Name: "put by rows", Type: "SFTPPUT", Rows: "name\nout/x.txt", WantResultFiles: []string{"out/x.txt"}},
			[]string{"copyprevious", "addFilenameResut"}, changed(there, "x.txt=5")},
		{jobtest.Case{Name: "nothing to put", Type: "SFTPPUT", Files: tree{"out/": ""}, WantErr: "no file to send"}, []string{"localdirectory=out"}, there},
		{jobtest.Case{Name: "nothing to put is allowed", Type: "SFTPPUT", Files: tree{"out/": ""}}, []string{"localdirectory=out", "successWhenNoFile"}, there},
		{jobtest.Case{Name: "get and move", Type: "FTP", WantFiles: changed(here, "out/a.csv=1\r\n", "out/b.bin=\x00\r\n")},
			[]string{"binary", "ftpdirectory=in", "targetdirectory=out", "movefiles", "movetodirectory=../done", "createmovefolder"},
			tree{"done/a.csv": "1\r\n", "done/b.bin": "\x00\r\n", "in/sub/c.csv": "3"}},
		{jobtest.Case{Name: "ASCII mode damages nothing", Type: "FTP", WantErr: "choose binary mode", WantFiles: changed(here, "out/a.csv=1\n")},
			[]string{"ftpdirectory=/in", "targetdirectory=out", "remove"}, changed(there, "in/a.csv")},
		{jobtest.Case{Name: "only new", Type: "FTP", WantFiles: here},
			[]string{"ftpdirectory=in", "targetdirectory=out", csv, "only_new", "remove"}, there},
		{jobtest.Case{Name: "fail if there", Type: "FTP", WantErr: "exists already", WantFiles: here},
			[]string{"ftpdirectory=in", "targetdirectory=out", "only_new", "ifFileExists=ifFileExistsFail"}, there},
		{jobtest.Case{Name: "stamped, but too few", Type: "FTP", WantFalse: true, WantResultFiles: []string{"out/a_x.csv"}},
			[]string{"ftpdirectory=in", "targetdirectory=out", csv, "SpecifyFormat", "date_time_format='_x'", "AddDateBeforeExtension", "success_condition=success_when_at_least", "nr_limit=2"}, there},
		{jobtest.Case{Name: "put only new", Type: "FTP_PUT", WantFiles: changed(here, "out/x.txt")},
			[]string{"localDirectory=out", "remoteDirectory=in", "only_new", "remove"}, changed(there, "in/x.txt=5")},
		{jobtest.Case{Name: "put under another encoding", Type: "FTP_PUT", Files: tree{"out/é": "6\n"}},
			[]string{"localDirectory=out", "binary", "control_encoding=ISO-8859-1"}, changed(there, "\xe9=6\n")},
		{jobtest.Case{Name: "delete", Type: "FTP_DELETE"}, []string{"ftpdirectory=in", "wildcard=.*"}, tree{"in/sub/c.csv": "3"}},
		{jobtest.Case{Name: "delete with no wildcard", Type: "FTP_DELETE"}, []string{"ftpdirectory=in"}, there},
		{jobtest.Case{Name: "delete by rows", Type: "FTP_DELETE", Rows: "name\nb.bin"}, []string{"protocol=SFTP", "ftpdirectory=in", "copyprevious"}, changed(there, "in/b.bin")},
	} {
		t.Run(c.Type+"/"+c.Name, func(t *testing.T) {
			var server *remotetest.Server
			if c.Settings = tags(c.settings...); strings.Contains(c.Type+c.Settings, "SFTP") {
				server = remotetest.SSH(t, signer.PublicKey())
			} else {
				server = remotetest.FTP(t)
			}
			for name, content := range there {
				server.Put(t, name, content)
			}
			if c.Files == nil {
				c.Files = here
			}
			login := server.Settings()
			if strings.Contains(c.Settings, "<password>") {
				login = regexp.MustCompile("<password>.*</password>").ReplaceAllString(login, "")
			}
			c.Settings, c.Vars = c.Settings+login, map[string]string{"KETTLE_HOME": t.TempDir()}
			c.Check(t)
			if got := server.Files(t); !maps.Equal(got, c.wantServer) {
				t.Errorf("the server has %q, want %q", got, c.wantServer)
			}
		})
	}
}
