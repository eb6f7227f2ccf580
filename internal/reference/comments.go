package reference

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
)

const module = "github.com/gooseneck/gooseneck/"

// comments reads the comments of the module's packages, each package once.
type comments struct {
	root     string // the module's folder
	packages map[string]*packageComments
	err      error // the first
}

type packageComments struct {
	doc    string
	types  map[string]string
	fields map[fieldKey]string
}

// fieldKey tells fields apart by their tags too, since many are named "_".
type fieldKey struct {
	within string // the named type, which may hold the field in a struct that has no name; empty for any type
	name   string
	tag    reflect.StructTag
}

func (c *comments) of(importPath string) *packageComments {
	if known := c.packages[importPath]; known != nil {
		return known
	}
	p := &packageComments{types: map[string]string{}, fields: map[fieldKey]string{}}
	c.packages[importPath] = p
	names, err := filepath.Glob(filepath.Join(c.root, strings.TrimPrefix(importPath, module), "*.go"))
	c.err = cmp.Or(c.err, err)
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if c.err = cmp.Or(c.err, err); err == nil {
			p.read(file)
		}
	}
	return p
}

func (p *packageComments) read(file *ast.File) {
	p.doc = cmp.Or(p.doc, file.Doc.Text())
	for _, declaration := range file.Decls {
		general, ok := declaration.(*ast.GenDecl)
		if !ok || general.Tok != token.TYPE {
			continue
		}
		for _, spec := range general.Specs {
			spec := spec.(*ast.TypeSpec)
			p.types[spec.Name.Name] = cmp.Or(spec.Doc.Text(), general.Doc.Text())
			for node := range ast.Preorder(spec.Type) {
				if field, ok := node.(*ast.Field); ok && field.Tag != nil && len(field.Names) > 0 {
					tag, _ := strconv.Unquote(field.Tag.Value)
					text := cmp.Or(field.Comment.Text(), field.Doc.Text())
					p.fields[fieldKey{spec.Name.Name, field.Names[0].Name, reflect.StructTag(tag)}] = text
					p.fields[fieldKey{"", field.Names[0].Name, reflect.StructTag(tag)}] = text
				}
			}
		}
	}
}

// onField gives the comment on a field that is declared within a named type.
func (c *comments) onField(within reflect.Type, field reflect.StructField) string {
	fields := c.of(within.PkgPath()).fields
	if text, ok := fields[fieldKey{typeName(within), field.Name, field.Tag}]; ok {
		return text
	}
	return fields[fieldKey{"", field.Name, field.Tag}] // the type is defined as another
}

// typeName gives a type's name without its type arguments.
func typeName(t reflect.Type) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	return name
}
