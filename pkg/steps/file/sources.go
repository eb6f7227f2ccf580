package file

import (
	"context"
	"errors"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

var errNoFiles = errors.New("there is no file to read: check the names and wildcards")

// eachPath calls use with the file that an input row names or, with no such row, with the listed ones.
func eachPath(ctx context.Context, p *trans.Planner, listing *filelist.Listing, texts []string, use func(files.Path) error) error {
	paths := listing.Paths
	if texts != nil {
		path, err := p.Env.Files.Resolve(texts[0])
		if err != nil {
			return err
		}
		paths = []files.Path{path}
	}
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return err
		} else if err := use(path); err != nil {
			return err
		}
	}
	return nil
}

// listLine lists what a row names, after replacing its variables. A row with no name gives nothing.
func listLine(ctx context.Context, p *trans.Planner, kind filelist.Kind, line filelist.Line) (listing filelist.Listing, err error) {
	for _, text := range []*string{&line.Name, &line.Mask, &line.Exclude} {
		if *text, err = p.Vars.Expand(*text); err != nil || line.Name == "" {
			return listing, err
		}
	}
	return filelist.List(ctx, p.Env.Files, kind, line)
}

// sourceFile resolves the name of a file that has to be there.
func sourceFile(p *trans.Planner, name string) (files.Path, error) {
	source, err := p.Env.Files.Resolve(name)
	switch {
	case err != nil:
		err = fmt.Errorf("the source: %w", err)
	case !source.Exists():
		err = fmt.Errorf("the source %s does not exist", source)
	case source.IsDir():
		err = fmt.Errorf("the source %s is a folder, not a file", source)
	}
	return source, err
}

// sourceAndTarget resolves the names of a file to read and of one to write.
func sourceAndTarget(p *trans.Planner, names []string, makeFolders bool) (source, target files.Path, err error) {
	if source, err = sourceFile(p, names[0]); err != nil {
		return source, target, err
	}
	if target, err = p.Env.Files.Resolve(names[1]); err != nil {
		err = fmt.Errorf("the target: %w", err)
	} else if makeFolders {
		err = target.Dir().MkdirAll()
	}
	return source, target, err
}
