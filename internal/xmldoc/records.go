package xmldoc

import (
	"math"
	"regexp"
	"strings"
	"sync"
)

var patterns = sync.OnceValue(func() (p struct{ literal, outerAttribute, far, attributeTest, named *regexp.Regexp }) {
	p.literal = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	p.outerAttribute = regexp.MustCompile(`(\.\./)+@[\pL\pN_:.-]+($|[^/\[\pL\pN_:.-])`)
	// Another axis, a function that looks around, or a slash that starts a path.
	p.far = regexp.MustCompile(`(preceding|following|ancestor|parent)[a-z-]*\s*::|\b(id|position)\s*\(|^\s*last\s*\(|` +
		`(^|[^\pL\pN_\]).*/]|[^/\[(,:@]\*)/`)
	p.attributeTest = regexp.MustCompile(`^\[\s*@[\pL\pN_:.-]+\s*((!?=|[<>]=?)\s*(''|[0-9.]+)\s*)?\]$`)
	p.named = regexp.MustCompile(`^\*\[\s*name\(\)\s*=\s*['"]([^'"]+)['"]\s*\]$`)
	return p
})

// RecordPath gives a path for [Builder.Stream] such that the expressions of fields, applied to what an absolute loop
// path selects, need only one record at a time and the attributes around it. It gives nil if there is none.
func RecordPath(loop string, fields []string) []string {
	masked := patterns().literal.ReplaceAllString(loop, "''")
	if strings.Contains(masked, "|") || strings.Contains(masked, "..") || reach("."+masked) > 0 {
		return nil
	}
	steps := splitSteps(loop)
	var path []string
	for _, step := range steps {
		if named := patterns().named.FindStringSubmatch(step); named != nil {
			step = named[1]
		}
		name, _, has := strings.Cut(step, "[")
		if name != "*" && !isNameTest(name) ||
			has && !patterns().attributeTest.MatchString(patterns().literal.ReplaceAllString(step[len(name):], "''")) {
			break
		}
		path = append(path, name)
	}
	depth := 0 // the least that the loop's nodes can have
	for _, step := range steps {
		if step != "" && step[0] != '.' && !strings.Contains(step, "self") {
			depth++
		}
	}
	for _, field := range fields {
		path = path[:max(min(len(path), depth-reach(field)), 0)]
	}
	if len(path) < 2 {
		return nil
	}
	return path
}

// reach gives the most levels that an expression can climb from its node, other than to read an attribute.
func reach(expression string) int {
	p := patterns()
	expression = p.outerAttribute.ReplaceAllString(p.literal.ReplaceAllString(expression, "''"), "@a$2")
	if p.far.MatchString(expression) {
		return math.MaxInt32
	}
	return strings.Count(expression, "..")
}

// splitSteps cuts an absolute path at the slashes that are outside predicates.
func splitSteps(path string) (steps []string) {
	start, depth, quote := 1, 0, byte(0)
	for at := 1; at < len(path); at++ {
		switch c := path[at]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '[':
			depth++
		case c == ']':
			depth--
		case c == '/' && depth == 0:
			steps, start = append(steps, path[start:at]), at+1
		}
	}
	return append(steps, path[start:])
}
