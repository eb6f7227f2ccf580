package faults_test

import (
	"fmt"
	"testing"
)

func counting(name string, rows int) string {
	return step(name+"Rows", "RowGenerator", tags(fmt.Sprint("limit=", rows))) +
		step(name+"Count", "Sequence", tags("valuename=id|use_counter=Y|start_at=1|increment_by=1|max_value=999999999|counter_name="+name)) +
		step(name, "SortRows", fields("name=id|ascending=Y"))
}

func TestASemiJoinPastItsKeysDropsNoRow(t *testing.T) {
	const keys = 1<<20 + 1<<17 // it does not count those that it takes for known
	log := cappedProject(t, 1024, 30).run(ktr("ARows>ACount>A>Join BRows>BCount>B>Join>End", step("End", "Dummy"), counting("A", keys), counting("B", 2*keys),
		step("Join", "MergeJoin", tags("join_type=INNER|step1=A|step2=B"), in("keys_1", tags("key=id")), in("keys_2", tags("key=id"))),
	), "-optimize=3").succeeds()
	wantIn(t, log, fmt.Sprintf(`Join.0 - Finished processing .* W=%d,`, keys))
}

func TestAFaultOfAnAggregateCannotBeRejected(t *testing.T) {
	p := cappedProject(t, 1024, 30)
	p.put("in.csv", "id,name\n9223372036854775807,a\n1,a\n")
	sum := step("Sum", "MemoryGroupBy", in("group", items("field", "name=name")), fields("aggregate=sum|subject=id|type=SUM"))
	p.run(ktr("Read>Sum", csvInput("Read", "in.csv"), sum), "-maxerrors=10").fails(`step "Sum"`)
}
