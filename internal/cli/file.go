package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// probableFile gives the positional argument that was probably meant as the file, or else a placeholder.
func (s *session) probableFile() string {
	for _, argument := range s.options.Arguments {
		if strings.EqualFold(filepath.Ext(argument), string(s.program.extension)) && !strings.Contains(argument, "=") {
			return argument
		}
	}
	return "FILE"
}

// filePath gives the file that -file names.
func (s *session) filePath() (files.Path, error) {
	name := s.options.File
	if s.options.InitialDir != "" && !filepath.IsAbs(name) && !strings.HasPrefix(name, "file:") && !strings.HasPrefix(name, "zip:") && !strings.Contains(name, ":/") {
		name = s.options.InitialDir + "/" + name
	}
	name, err := s.env.Global.Expand(name)
	if err != nil {
		return files.Path{}, err
	}
	return s.env.Files.Resolve(name)
}

func (s *session) useFile(ctx context.Context) int {
	path, err := s.filePath()
	if err != nil {
		return s.failf(s.program.statusBadFile, "-file: %v", err)
	}
	return s.use(ctx, run.Source{Path: path})
}

// use loads a file, and runs it or tells about it.
func (s *session) use(ctx context.Context, source run.Source) int {
	if s.options.Check {
		return s.check(ctx, source)
	}
	file, err := s.program.load(s, source)
	if err != nil {
		s.recordUnloaded(s.program.statusBadFile, source.Path.String(), strings.TrimSuffix(source.Path.Base(), "."+source.Path.Ext()), err)
		return s.failf(s.program.statusBadFile, "%v", err)
	}
	return s.useLoaded(ctx, file)
}

// useLoaded runs a file, or tells about it.
func (s *session) useLoaded(ctx context.Context, file *loaded) int {
	call := s.env.Call(s.log)
	call.Params, call.Args = s.options.Params, s.options.Arguments
	hidePasswords(file, call)
	for _, message := range params.Undeclared(file.parameters, call.Params) {
		s.log.Warnf("%s", message)
	}
	switch {
	case s.options.ListParams:
		s.print(s.parameterLines(file)...)
		return statusNotLoaded
	case s.options.ListVariables:
		return s.listVariables(file.scope(call))
	default:
		return s.runControlled(ctx, file, call)
	}
}

func (s *session) create(name string) (*files.Output, error) {
	path, err := s.env.Files.Resolve(name)
	if err != nil {
		return nil, err
	}
	return path.Create(files.WriteOptions{})
}
