package join

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// MultiwayMergeJoin joins any number of streams on equal keys; null equals null. An input that is not in order is
// sorted first, and one whose hop is disabled is left out.
type MultiwayMergeJoin struct {
	Type     string         `kettle:"join_type" oneof:"INNER,FULL OUTER" inject:"JOIN_TYPE"` // kind of join
	Inputs   int            `kettle:"number_input"`                                          // number of steps to join
	Numbered *settings.Node `kettle:"."`                                                     // their names, in step0, step1 and so on
	Injected []string       `kettle:"step" inject:"INPUT_STEPS"`                             // their names, when injected
	Keys     []string       `kettle:"keys>key" inject:"KEY_FIELDS"`                          // keys of each, with commas between
}

func init() { trans.Register[MultiwayMergeJoin]("MultiwayMergeJoin", "Multiway merge join") }

// Plan implements [trans.Step].
func (s *MultiwayMergeJoin) Plan(p *trans.Planner) (engine.Operator, error) {
	if s.Type == "" {
		return nil, trans.StartError(errNoJoinType)
	}
	steps := s.Injected
	if len(steps) == 0 {
		for n := range min(s.Inputs, len(s.Numbered.Children)) {
			steps = append(steps, s.Numbered.Value("step"+strconv.Itoa(n)))
		}
	}
	if len(s.Keys) < len(steps) {
		return nil, fmt.Errorf("there are no keys for the input %q", steps[len(s.Keys)])
	}
	var from []mergeInput
	var nesting []int
	for n, step := range steps {
		if p.HopDisabled(step) {
			continue
		}
		keys := strings.Split(s.Keys[n], ",")
		for k := range keys {
			keys[k] = strings.TrimSpace(keys[k])
		}
		nesting = slices.Insert(nesting, 0, len(from))
		from = append(from, mergeInput{step, keys, s.Type == "INNER"})
	}
	if len(from) == 0 {
		return func(*engine.Task) error { return nil }, nil
	}
	return planMerge(p, from, nesting), nil
}
