package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/pack"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// packageControl writes a package in place of running the file.
func (s *session) packageControl() control {
	o := &s.options.Package
	if o.Pack == "" && o.Export == "" {
		return control{}
	}
	return control{around: func(_ context.Context, file *loaded, call run.Call, _ runner) int {
		name, write, status := "-pack", s.writePackage, statusOK
		if o.Export != "" {
			name, write, status = "-export", s.writeExport, statusNotLoaded // as Kettle, which ends with -listparam
		}
		if err := s.writeArchive(cmp.Or(o.Pack, o.Export), file, call, write); err != nil {
			return s.failf(statusUnexpected, "%s: %v", name, err)
		}
		return status
	}}
}

// archiveWriter writes a project, and gives what to tell the user.
type archiveWriter func(out *files.Output, project *pack.Project, file *loaded) (lines []string, err error)

func (s *session) writeArchive(name string, file *loaded, call run.Call, write archiveWriter) error {
	project, err := pack.Collect(call, file.Source)
	if err != nil {
		return err
	}
	for _, warning := range project.Warnings {
		s.log.Warnf("%v", warning)
	}
	out, err := s.create(name)
	if err != nil {
		return err
	}
	defer out.Discard()
	if _, runs := run.ExtensionOf(out.Path()); runs {
		return fmt.Errorf("%s is the name of a job or transformation: name the archive to write, such as app.zip", name)
	}
	lines, err := write(out, project, file)
	if err == nil {
		err = out.Commit()
	}
	if err == nil {
		s.print(lines...)
	}
	return err
}

func (s *session) writePackage(out *files.Output, project *pack.Project, file *loaded) ([]string, error) {
	o := &s.options.Package
	for _, name := range o.Include {
		if err := s.include(project, name, out.Path()); err != nil {
			return nil, err
		}
	}
	key, err := s.packageKey()
	if err != nil {
		return nil, err
	}
	plain, finish := io.Writer(out), func() error { return nil }
	if key != "" {
		encrypting, err := key.Encrypt(out)
		if err != nil {
			return nil, err
		}
		plain, finish = encrypting, encrypting.Close
	}
	name := cmp.Or(o.Name, strings.TrimSuffix(out.Path().Base(), "."+out.Path().Ext()))
	manifest, err := project.Write(plain, name, cmp.Or(o.Version, "1"))
	if err != nil {
		return nil, err
	}
	lines := []string{fmt.Sprintf("%s is version %s of %s, which runs %s. It holds:", o.Pack, manifest.Version, name, file.Path.Base())}
	for _, member := range slices.Sorted(maps.Keys(manifest.Files)) {
		lines = append(lines, "  "+member)
	}
	if len(project.Data) > 0 {
		lines = append(lines, "It leaves out this data, which a run looks for beside the package. -include would pack it as it is now:")
	}
	for _, path := range project.Data {
		lines = append(lines, "  "+s.env.Label(path))
	}
	return lines, finish()
}

// include adds a file, or those in a folder but for hidden ones and the package itself.
func (s *session) include(project *pack.Project, name string, self files.Path) error {
	path, err := s.env.Files.Resolve(name)
	if err != nil {
		return err
	} else if !path.IsDir() {
		project.Add(path)
		return nil
	}
	project.TakesWhole(path)
	for entry, err := range path.Walk(true) {
		if err != nil {
			return err
		}
		inside, _ := entry.Path.Rel(path)
		if hidden := strings.Contains("/"+strings.ReplaceAll(inside, `\`, "/"), "/."); !entry.IsDir && !hidden && entry.Path != self {
			project.Add(entry.Path)
		}
	}
	return nil
}

func (s *session) writeExport(out *files.Output, project *pack.Project, file *loaded) ([]string, error) {
	main, err := project.Export(out)
	return append([]string{
		fmt.Sprintf("The job and what it calls are in %s. This runs it from there:", s.options.Package.Export),
		fmt.Sprintf("  kitchen -file='zip:%s!%s'", out.Path().URL(), main),
	}, s.parameterLines(file)...), err
}

func (s *session) packageKey() (pack.Key, error) {
	o := &s.options.Package
	if o.KeyFile == "" {
		return pack.Key(o.Key), nil
	}
	path, err := s.env.Files.Resolve(o.KeyFile)
	if err != nil {
		return "", err
	}
	content, err := path.ReadAll(1 << 20)
	key := strings.TrimRight(string(content), "\r\n")
	if s.log.Secrets().Add(key); err == nil && key == "" {
		err = errors.New(o.KeyFile + " is empty")
	}
	return pack.Key(key), err
}
