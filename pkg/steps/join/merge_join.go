package join

import (
	"errors"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// MergeJoin joins two streams on equal keys; null equals null. The keys compare as those of the first stream do, so
// they ignore case if it was sorted so. An input that is not in order is sorted first.
type MergeJoin struct {
	Type       string   `kettle:"join_type" oneof:"INNER,LEFT OUTER,RIGHT OUTER,FULL OUTER" inject:"JOIN_TYPE"` // kind of join
	First      string   `kettle:"step1"`                                                                        // step on the left
	Second     string   `kettle:"step2"`                                                                        // step on the right
	FirstKeys  []string `kettle:"keys_1>key" inject:"KEY_FIELD1"`                                               // keys on the left
	SecondKeys []string `kettle:"keys_2>key" inject:"KEY_FIELD2"`                                               // keys on the right
}

func init() { trans.Register[MergeJoin]("MergeJoin", "Merge join") }

var errNoJoinType = errors.New("the type of join is not set")

// Plan implements [trans.Step].
func (s *MergeJoin) Plan(p *trans.Planner) (engine.Operator, error) {
	if s.Type == "" {
		return nil, trans.StartError(errNoJoinType)
	}
	if s.First == "" || s.Second == "" {
		return nil, trans.StartError(errors.New("the two steps to join are not both named"))
	}
	return planMerge(p, []mergeInput{
		{s.First, s.FirstKeys, s.Type == "INNER" || s.Type == "LEFT OUTER"},
		{s.Second, s.SecondKeys, s.Type == "INNER" || s.Type == "RIGHT OUTER"},
	}, []int{0, 1}), nil
}
