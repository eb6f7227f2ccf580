package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestCheckSum(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name:     "all fields, and null adds nothing",
		Type:     "CheckSum",
		Settings: steptest.Tags(`resultfieldName=sum|checksumtype=CRC32|fieldSeparatorString=;`),
		Input: `s | n:Number(0.00)
			a | 2
			null | 2`,
		Want: `s | n:Number | sum:Integer
			a | 2 | 1332469310
			null | 2 | 207595714`,
	}, steptest.Case{
		Name:     "by masks",
		Type:     "CheckSum",
		Settings: steptest.Tags(`resultfieldName=sum|checksumtype=ADLER32|evaluationMethod=PENTAHO_STRINGS`),
		Input: `s | n:Number(0.00)
			null | 2`,
		Want: `s | n:Number | sum:Integer
			null | 2 | 221315708`,
	}, steptest.Case{
		Name: "method from a variable",
		Type: "CheckSum",
		Settings: steptest.Tags(`resultfieldName=sum|checksumtype=SHA-256|compatibilityMode=N|resultType=hexadecimal`) +
			steptest.Fields(`name=s`),
		Vars: map[string]string{"KETTLE_DEFAULT_CHECKSUM_EVALUATION_METHOD": "NATIVE_STRINGS"},
		Input: `s | t
			null | x`,
		Want: `s | t | sum
			null | x | 74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b`,
	}, steptest.Case{
		Name:     "dashed",
		Type:     "CheckSum",
		Settings: steptest.Tags(`resultfieldName=sum|checksumtype=SHA-1`),
		Input: `s
			a`,
		Want: `s | sum
			a | 134-247-228-55-250-165-167-252-225-93-29-220-185-234-234-234-55-118-103-184`,
	}, steptest.Case{
		Name:     "old hexadecimal",
		Type:     "CheckSum",
		Settings: steptest.Tags(`resultfieldName=sum|checksumtype=MD5|resultType=hexadecimal`),
		Input: `s
			a
			b
			c`,
		Want: `s | sum
			a | 0CFD75FDFDFD31D9FD69772661
			b | FDFD5FFDFD2FFD3AFD1C77753157FD
			c | 4AFD08FD37FD37FD64FD3840FD5F33`,
	}, steptest.Case{
		Name:     "no old hexadecimal for SHA-256",
		Type:     "CheckSum",
		Settings: steptest.Tags(`resultfieldName=sum|checksumtype=SHA-256`),
		Input:    `s`,
		WantErr:  `no compatibility mode`,
	})
}
