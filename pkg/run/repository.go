package run

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// RepositoryInfo is a repository as repositories.xml lists it.
type RepositoryInfo struct {
	ID          string `kettle:"id" default:"KettleDatabaseRepository"` // its type
	Name        string `kettle:"name"`
	Description string `kettle:"description"`
	Base        string `kettle:"base_directory,vars"`
	HidesHidden bool   `kettle:"hides_hidden_files"`
}

// Repositories reads repositories.xml in Kettle's folder. Without that file there are none.
func Repositories(global *variables.Scope) ([]RepositoryInfo, error) {
	file, err := files.System{}.Resolve(filepath.Join(global.KettleDir(), "repositories.xml"))
	if err != nil || !file.Exists() {
		return nil, err
	}
	var list struct {
		Repositories []RepositoryInfo `kettle:"repository"`
	}
	root, err := parseFile(file)
	if err == nil {
		err = (&settings.Decoder{Vars: global}).Decode(root, &list)
	}
	if err != nil {
		return nil, Place{File: file.String()}.Wrap(err)
	}
	return list.Repositories, nil
}

// Repository is a file repository: a tree of folders in which jobs and transformations are found by name.
type Repository struct {
	RepositoryInfo
	root files.Path
}

// Connect makes the repository of that name, in any case, the run's Env.Repository.
func (e *Env) Connect(name string) error {
	known, err := Repositories(e.Global)
	if err != nil {
		return err
	}
	var names []string
	for _, info := range known {
		if names = append(names, info.Name); !strings.EqualFold(info.Name, name) {
			continue
		}
		if info.ID != "KettleFileRepository" {
			return Unsupportedf("repository %q is a %s, and only file repositories are supported", name, info.ID)
		}
		root, err := e.Files.Resolve(info.Base)
		if err != nil {
			return fmt.Errorf("repository %q: %w", name, err)
		}
		e.Repository = &Repository{info, root}
		if e.Files.Mounts != nil {
			e.Files.Mounts.Repository = root
		}
		return nil
	}
	return fmt.Errorf("there is no repository %q in %s%s",
		name, filepath.Join(e.Global.KettleDir(), "repositories.xml"), suggest.Hint(name, names))
}

// inRepository gives a name as a path from a repository's root, out of which it cannot lead.
func inRepository(name string) string { return path.Clean("/" + strings.ReplaceAll(name, `\`, "/")) }

// Source gives where the job or transformation of a name is stored, whether it exists or not.
func (r *Repository) Source(folder, name string, kind Extension) Source {
	name, _ = kind.cut(name)
	folder, name = path.Split(inRepository(folder + "/" + name))
	return Source{Path: r.root.Join(folder + name + string(kind)), Folder: path.Clean(folder)}
}

// Find gives the job or transformation of a name in a folder such as /sales. The name may have its extension.
// The error for one that is missing matches fs.ErrNotExist.
func (r *Repository) Find(folder, name string, kind Extension) (Source, error) {
	source := r.Source(folder, name, kind)
	if source.Path.Exists() {
		return source, nil
	}
	name, _ = kind.cut(source.Path.Base())
	names, err := r.Names(source.Folder, kind)
	if err != nil {
		return Source{}, err
	}
	return Source{}, missing(fmt.Sprintf("there is no %s %q in folder %s of repository %q%s",
		kind.Noun(), name, source.Folder, r.Name, suggest.Hint(name, names)))
}

// Names lists the jobs or transformations of a folder, without their extension.
func (r *Repository) Names(folder string, kind Extension) ([]string, error) {
	return r.list(folder, func(e files.Entry) (string, bool) {
		name, found := kind.cut(e.Path.Base())
		return name, found && !e.IsDir
	})
}

// Folders lists the folders in a folder.
func (r *Repository) Folders(folder string) ([]string, error) {
	return r.list(folder, func(e files.Entry) (string, bool) { return e.Path.Base(), e.IsDir && e.Path.Base() != ".meta" })
}

func (r *Repository) list(folder string, pick func(files.Entry) (string, bool)) ([]string, error) {
	folder = inRepository(folder)
	entries, err := r.root.Join(folder).List()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, missing(fmt.Sprintf("there is no folder %s in repository %q", folder, r.Name))
	}
	var names []string
	for _, entry := range entries {
		if name, wanted := pick(entry); wanted && (!r.HidesHidden || !strings.HasPrefix(name, ".")) {
			names = append(names, name)
		}
	}
	return names, err
}

// missing is an error that matches fs.ErrNotExist, in words of its own.
type missing string

func (m missing) Error() string { return string(m) }
func (missing) Unwrap() error   { return fs.ErrNotExist }
