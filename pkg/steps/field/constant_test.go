package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestConstant(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "each type",
		Type: "Constant",
		Settings: steptest.Fields(
			`name=ID|type=Integer|nullif=+7`,
			`name=n|type=Number|decimal=,|group=.|nullif=1.000,5`,
			`name=g|type=BigNumber|nullif=1.10`,
			`name=b|type=Boolean|nullif=true`,
			`name=d|type=Date|format=dd.MM.yyyy|nullif=32.01.2024`,
			`name=e|type=Date|nullif=02.03.2024`,
			`name=s|type=String|nullif=${X}`,
			`name=none|type=Integer`,
			`name=empty|type=String|set_empty_string=Y`,
		),
		Vars: map[string]string{"X": "1"},
		Input: `id
			a`,
		Want: `id | ID_1:Integer | n:Number | g:BigNumber | b:Boolean | d:Date | e:Date | s | none:Integer | empty
			a | 7 | 1000.5 | 1.10 | Y | 2024-02-01 | 2024-03-02 | ${X} | null | ""`,
	}, steptest.Case{
		Name:     "bad value",
		Type:     "Constant",
		Settings: steptest.Fields(`name=n|type=Integer|nullif=1.5`),
		Input:    `id`,
		WantErr:  `field "n": "1.5" is not an Integer`,
	})
}
