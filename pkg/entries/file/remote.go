package file

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gooseneck/gooseneck/internal/outfile"
	"github.com/gooseneck/gooseneck/internal/password"
	"github.com/gooseneck/gooseneck/internal/remote"
	"github.com/gooseneck/gooseneck/internal/remote/ftp"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// FTPServer is the settings that the FTP entries share.
type FTPServer struct {
	Host     string `kettle:"servername,vars"`         // the server
	Port     int    `kettle:"port|serverport,vars"`    // its port; empty is the protocol's own
	User     string `kettle:"username,vars"`           // who logs in
	Password string `kettle:"password,vars"`           // that user's password
	Timeout  int    `kettle:"timeout" default:"10000"` // milliseconds that an FTP server may keep silent; 0 is no limit

	ProxyHost     string `kettle:"proxy_host,vars"`          // an FTP proxy, which takes user@server; empty for none
	ProxyPort     int    `kettle:"proxy_port,vars"`          // its port
	ProxyUser     string `kettle:"proxy_username,vars"`      // who logs in to it
	ProxyPassword string `kettle:"proxy_password,vars"`      // that user's password
	SOCKSHost     string `kettle:"socksproxy_host,vars"`     // a SOCKS 5 proxy; empty for none
	SOCKSPort     int    `kettle:"socksproxy_port,vars"`     // its port
	SOCKSUser     string `kettle:"socksproxy_username,vars"` // who logs in to it
	SOCKSPassword string `kettle:"socksproxy_password,vars"` // that user's password

	_ bool `kettle:"active,refused"`

	security ftp.Security
}

// FTPMode is the settings that say how files and their names travel.
type FTPMode struct {
	Binary   bool   `kettle:"binary"`           // leave line ends as they are; any file that is not text needs this
	Encoding string `kettle:"control_encoding"` // character set of the names on the server
}

func (s FTPServer) folder(ctx context.Context, t *job.Turn, mode FTPMode, name string) (files.Path, error) {
	secret, err := password.Reveal(&t.Call, s.Password)
	const usualProxyPort = 21
	gateway, badGateway := remote.Proxy{
		Host: s.ProxyHost, Port: cmp.Or(s.ProxyPort, usualProxyPort), User: s.ProxyUser, Password: s.ProxyPassword,
	}.Revealed(&t.Call)
	socks, badSOCKS := remote.Proxy{SOCKS: true, Host: s.SOCKSHost, Port: s.SOCKSPort, User: s.SOCKSUser, Password: s.SOCKSPassword}.Revealed(&t.Call)
	if err = cmp.Or(err, badGateway, badSOCKS); err != nil {
		return files.Path{}, err
	}
	return ftp.Login{
		Host: s.Host, Port: s.Port, User: s.User, Password: secret, Timeout: job.Duration(s.Timeout, time.Millisecond),
		Text: !mode.Binary, Encoding: mode.Encoding, Security: s.security, Trusted: ftp.Trusted(t.Vars), SOCKS: socks, Gateway: gateway,
	}.Folder(ctx, t.Env.Files.Mounts, name)
}

// filesIn gives the files of a folder whose names match a wildcard.
func filesIn(ctx context.Context, folder files.Path, wildcard string) ([]files.Path, error) {
	if info, err := folder.Stat(); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, outfile.NeedFolder(folder, false)
	}
	list, err := search{wildcard: wildcard}.list(ctx, folder)
	paths := make([]files.Path, len(list))
	for i, f := range list {
		paths[i] = f.path
	}
	return paths, err
}

// namesInRows gives the first value of each result row, where that is not empty.
func namesInRows(t *job.Turn) ([]string, error) {
	var names []string
	for r, err := range t.Rows() {
		if err != nil {
			return nil, err
		}
		texts := r.Texts()
		if len(texts) == 0 {
			return nil, errors.New("the result rows have no field")
		}
		if texts[0] != "" {
			names = append(names, texts[0])
		}
	}
	return names, nil
}

// chosenIn is filesIn or, with fromRows, gives those files of the folder that the result rows name.
func chosenIn(ctx context.Context, t *job.Turn, folder files.Path, wildcard string, fromRows bool) ([]files.Path, error) {
	if !fromRows {
		return filesIn(ctx, folder, wildcard)
	}
	names, err := namesInRows(t)
	if err != nil {
		return nil, err
	}
	slices.Sort(names)
	paths, err := filesIn(ctx, folder, "")
	return slices.DeleteFunc(paths, func(p files.Path) bool {
		_, named := slices.BinarySearch(names, p.Base())
		return !named
	}), err
}

// carry copies a file to or from a server.
func carry(ctx context.Context, t *job.Turn, source, target files.Path) error {
	if err := source.CopyTo(ctx, target); err != nil {
		return err
	}
	t.Log.Detailedf("Copied %s to %s", source, target)
	return nil
}
