package javascript

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"

	"github.com/gooseneck/gooseneck/internal/javascript/e4x"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Limits on a script.
const (
	maxSize    = 2 << 20 // bytes
	maxNesting = 10_000  // which goja's parser sets
	maxDepth   = 20_000  // of its syntax tree
	maxCalls   = 10_000  // within one another
)

var errTooDeep = errors.New("is nested deeper than the limit")

// goja compiles its regular expressions with this default, and offers no other way to limit them.
func init() { regexp2.DefaultMatchTimeout = 5 * time.Second }

// Script is a parsed script. Once compiled, it is safe for concurrent use.
type Script struct {
	name    string
	tree    *ast.Program
	uses    uses
	program *goja.Program

	meetsXML bool
}

// Compile compiles a script. It refuses one that uses a class, a method or a syntax that is missing.
// name is how messages call it.
func Compile(name, source string, host Host) (*Script, error) {
	s, err := parse(name, source)
	if err != nil {
		return nil, err
	}
	if err := newChecker([]*Script{s}, host, nil).err; err != nil {
		return nil, err
	}
	return s, s.compile(nil, s.uses.hasXML())
}

var forEach = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bfor\s+(each)\s*\(`) })

func parse(name, source string) (*Script, error) {
	if len(source) > maxSize {
		return nil, run.Definite(fmt.Errorf("%s is larger than the limit of %d bytes", name, maxSize))
	}
	s, err := parsePlain(name, source)
	if err == nil || errors.Is(err, errTooDeep) {
		return s, err
	}
	// Only what is not plain JavaScript can have XML syntax.
	translated, err := e4x.Translate(source)
	if fault, ok := errors.AsType[*e4x.SyntaxError](err); ok {
		return nil, syntaxError(name, fault.Line, fault.Message)
	}
	return parsePlain(name, translated)
}

func syntaxError(name string, line int, message string) error {
	return run.Definite(fmt.Errorf("%s, line %d: it does not compile: %s", name, line, message))
}

func parsePlain(name, source string) (*Script, error) {
	// "for each" is parsed as "for". Where those words prove to be in a string or a comment, they are put back.
	loops := map[file.Idx]int{}
	if strings.Contains(source, "each") {
		for _, at := range forEach().FindAllStringSubmatchIndex(source, -1) {
			loops[file.Idx(at[0]+1)] = at[2]
		}
	}
	tree, err := parseWithout(name, source, loops)
	if err == nil && len(loops) > 0 {
		found := map[file.Idx]int{}
		walk(tree, func(node ast.Node) {
			if loop, ok := node.(*ast.ForInStatement); ok && loops[loop.For] > 0 {
				found[loop.For] = loops[loop.For]
			}
		})
		loops = found
		tree, err = parseWithout(name, source, loops)
	}
	if err != nil {
		return nil, err
	}
	loosen(tree, &tree.DeclarationList, loops)
	return &Script{name: name, tree: tree, uses: usesOf(tree)}, nil
}

// parseWithout parses a script with blanks for the word "each" at some offsets.
func parseWithout(name, source string, each map[file.Idx]int) (*ast.Program, error) {
	text := []byte(source)
	for _, at := range each {
		copy(text[at:], "    ")
	}
	tree, err := parser.ParseFile(nil, name, text, 0, parser.WithDisableSourceMaps)
	if list, ok := errors.AsType[parser.ErrorList](err); ok && len(list) > 0 {
		if strings.Contains(list[0].Message, "nesting depth") {
			return nil, run.Definite(fmt.Errorf("%s %w of %d levels, where a bracket is two", name, errTooDeep, maxNesting))
		}
		return nil, syntaxError(name, list[0].File.Position(list[0].Offset).Line, list[0].Message)
	} else if err != nil {
		return nil, run.Definite(fmt.Errorf("%s does not compile: %w", name, err))
	} else if deeperThan(tree, maxDepth) {
		return nil, run.Definite(fmt.Errorf("%s %w of %d, where each operator of a chain is a level", name, errTooDeep, maxDepth))
	}
	return tree, nil
}

// compile changes the tree, so whatever else needs that comes first. isLong tells the fields that may hold more digits
// than a Number does, and meetsXML whether any script in its scope has XML.
func (s *Script) compile(isLong map[string]bool, meetsXML bool) (err error) {
	compareByValue(s.tree, isLong)
	if s.meetsXML = meetsXML; meetsXML {
		operateOnXML(s.tree)
	}
	if s.program, err = goja.CompileAST(s.tree, false); err != nil {
		return run.Definite(fmt.Errorf("%s does not compile: %w", s.name, err))
	}
	return nil
}

// at gives an error at the line of a node.
func (s *Script) at(node ast.Node, err error) error {
	return fmt.Errorf("%s, line %d: %w", s.name, s.tree.File.Position(int(node.Idx0())-1).Line, err)
}
