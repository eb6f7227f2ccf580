package join_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestClosureGenerator(t *testing.T) {
	const settings = "<parent_id_field>p</parent_id_field><child_id_field>c</child_id_field><distance_field>d</distance_field>"
	steptest.Run(t, steptest.Case{
		Name: "the last parent counts, and zero is the root", Type: "ClosureGenerator",
		Settings: settings + "<is_root_zero>Y</is_root_zero>",
		Input:    "c:Integer | p:Integer \n 3 | 9 \n 4 | null \n 1 | 0 \n 2 | 1 \n 3 | 8 \n 3 | 2",
		Want: `p:Integer | c:Integer | d:Integer
			1 | 1 | 0
			2 | 2 | 0
			1 | 2 | 1
			3 | 3 | 0
			2 | 3 | 1
			1 | 3 | 2
			4 | 4 | 0`,
	}, steptest.Case{
		Name: "a parent that is no child", Type: "ClosureGenerator", Settings: settings,
		Input: "c | p \n b | a", Want: "p | c | d:Integer \n b | b | 0 \n a | b | 1",
	}, steptest.Case{
		Name: "a loop", Type: "ClosureGenerator", Settings: settings,
		Input: "c | p \n x | a \n a | b \n b | a", WantErr: `c "a" is its own ancestor`,
	})
}
