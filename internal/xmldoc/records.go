package xmldoc

import (
	"math"
	"regexp"
	"strings"
	"sync"
)

var patterns = sync.OnceValue(func() (p struct{ literal, outerAttribute, far, attributeTest *regexp.Regexp }) {
	p.literal = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	p.outerAttribute = regexp.MustCompile(`(\.\./)+@[\pL\pN_:.-]+($|[^/\[\pL\pN_:.-])`)
	// Another axis, a function that looks around, or a slash that starts a path.
	p.far = regexp.MustCompile(`(preceding|following|ancestor|parent)[a-z-]*\s*::|\b(id|position)\s*\(|^\s*last\s*\(|` +
		`(^|[^\pL\pN_\]).*/]|[^/\[(,:@]\*)/`)
	p.attributeTest = regexp.MustCompile(`^\[\s*@[\pL\pN_:.-]+\s*((!?=|[<>]=?)\s*(''|[0-9.]+)\s*)?\]$`)
	return p
})

// RecordsFor gives records such that the expressions of fields, applied to what an absolute loop path selects, need
// only one record at a time and the attributes around it. They have no names if there are none such.
func RecordsFor(loop string, fields []string) (r Records) {
	masked := patterns().literal.ReplaceAllString(loop, "''")
	if strings.Contains(masked, "|") || strings.Contains(masked, "..") || reach("."+masked) > 0 {
		return Records{}
	}
	steps := splitSteps(loop)
	if r.Anywhere = len(steps) > 1 && steps[0] == ""; r.Anywhere {
		steps = steps[1:]
	}
	for _, text := range steps {
		name, _, has := strings.Cut(text, "[")
		if step, ok := parsePlainStep(text); ok && has && step.position == 0 && !step.local {
			name, has = step.name, false
		}
		if name != "*" && !isNameTest(name) ||
			has && !patterns().attributeTest.MatchString(patterns().literal.ReplaceAllString(text[len(name):], "''")) {
			break
		}
		r.Names = append(r.Names, name)
	}
	depth := 0 // the least that the loop's nodes can have
	for _, step := range steps {
		if step != "" && step[0] != '.' && !strings.Contains(step, "self") {
			depth++
		}
	}
	for _, field := range fields {
		r.Names = r.Names[:max(min(len(r.Names), depth-reach(field)), 0)]
	}
	if r.Anywhere && len(r.Names) > 0 && r.Names[0] != "*" {
		return Records{Names: r.Names[:1], Anywhere: true}
	}
	if r.Anywhere || len(r.Names) < 2 {
		return Records{}
	}
	return r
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
