package script

import (
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"

	"github.com/gooseneck/gooseneck/pkg/run"
)

type compiled struct {
	once    sync.Once
	program *goja.Program
	err     error
}

// compile compiles a script once for each run.
func compile(env *run.Env, script string) (*goja.Program, error) {
	c := run.Shared[compiled](env, script)
	c.once.Do(func() {
		tree, err := parser.ParseFile(nil, "script", script, 0, parser.WithDisableSourceMaps)
		if err == nil {
			if name := findJava(reflect.ValueOf(tree.Body)); name != "" {
				c.err = run.Unsupportedf("the script uses Java's %s, which is not supported", name)
				return
			}
			c.program, err = goja.CompileAST(tree, false)
		}
		if err != nil {
			c.err = run.Definite(fmt.Errorf("the script does not compile: %w", err))
		}
	})
	return c.program, c.err
}

// findJava gives the first name in a syntax tree that needs Java. goja has no visitor for its trees.
func findJava(node reflect.Value) string {
	switch node.Kind() {
	case reflect.Interface, reflect.Pointer:
		if node.IsNil() {
			return ""
		}
		if expression, ok := node.Interface().(ast.Expression); ok {
			if name := dottedName(expression); name != "" {
				return ifJava(name)
			}
		}
		return findJava(node.Elem())
	case reflect.Slice:
		for _, item := range node.Seq2() {
			if name := findJava(item); name != "" {
				return name
			}
		}
	case reflect.Struct:
		for n := range node.NumField() {
			// A function lists its declarations a second time, which would double the work at each level.
			if field := node.Type().Field(n); field.IsExported() && field.Name != "DeclarationList" {
				if name := findJava(node.Field(n)); name != "" {
					return name
				}
			}
		}
	default:
	}
	return ""
}

// dottedName gives the text of an expression such as a.b.c, and "" for any other.
func dottedName(expression ast.Expression) string {
	switch e := expression.(type) {
	case *ast.Identifier:
		return e.Name.String()
	case *ast.DotExpression:
		if left := dottedName(e.Left); left != "" {
			return left + "." + e.Identifier.Name.String()
		}
	}
	return ""
}

func ifJava(name string) string {
	name, inPackages := strings.CutPrefix(name, "Packages.")
	if name == "java.text.SimpleDateFormat" || name == "java.util.Date" {
		return ""
	}
	root, rest, _ := strings.Cut(name, ".")
	second, _, isClass := strings.Cut(rest, ".")
	switch {
	case inPackages, name == "importPackage", name == "importClass", name == "JavaImporter",
		isClass && (root == "java" || root == "javax"),
		isClass && root == "org" && (second == "pentaho" || second == "apache"):
		return name
	}
	return ""
}
