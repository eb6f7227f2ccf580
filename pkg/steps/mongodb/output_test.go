package mongodb_test

import (
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// named and at give a field that keeps its name, and one that goes to a path.
func named(name string, more ...string) string {
	return strings.Join(append(more, "incoming_field_name="+name, "use_incoming_field_name_as_mongo_field_name=Y"), "|")
}

func at(path, name string, more ...string) string {
	return strings.Join(append(more, "incoming_field_name="+name, "mongo_doc_path="+path), "|")
}

const (
	match  = "update_match_field=Y"
	isJSON = "json_field=Y"
	set    = "modifier_update_operation=$set"
	push   = "modifier_update_operation=$push"
	inc    = "modifier_update_operation=$inc"
)

func (s *server) testInsert(t *testing.T) {
	type c = steptest.Case
	s.run(t, "MongoDbOutput",
		change{c{Name: "types and nulls", Input: "a:Integer|b:Number|c:Boolean|d:BigNumber(0.00)|e|f\n1|1.5|Y|2.50|{x}|null\nnull|null|null|null|null|null",
			Settings: s.settings("write_concern=majority|journaled_writes=Y|w_timeout=60000", fields(named("a"), named("b"), named("c"), named("d"), named("e"), named("f", "allow_null=Y")))},
			`{"old":1}`, `{"old":1},{"a":1,"b":1.5,"c":true,"d":"2.50","e":"{x}","f":null},{"f":null}`},
		change{c{Name: "paths", Input: "a|b|j\nx|y|{k:[1]}\nnull|y|null\nnull|null|null", WantLog: []string{"1 rows changed nothing"},
			Settings: s.settings("truncate=Y", fields(named("a", "mongo_doc_path=to"), at("l[1].b", "b"), at("m[0][2]", "a"), at("to.j", "j", isJSON)))},
			`{"old":1}`, `{"to":{"a":"x","j":{"k":[1]}},"l":[null,{"b":"y"}],"m":[[null,null,"x"]]},{"to":{},"l":[null,{"b":"y"}],"m":[[]]}`},
		change{c{Name: "no rows truncate nothing", Input: "a", Settings: s.settings("truncate=Y", fields(named("a")))}, `{"old":1}`, `{"old":1}`},
		change{c{Name: "nor does a bad first row", Input: "j\n{a", WantErr: "row 1", Settings: s.settings("truncate=Y", fields(at("", "j", isJSON)))}, `{"old":1}`, `{"old":1}`},
		change{c{Name: "whole documents", Input: "j\n{a:{$date:0}}\n{a\n{b:1}", Want: "j\n{a:{$date:0}}\n{b:1}", Rejected: "j|field|code\n{a|j|MongoDbOutput",
			Settings: s.settings("", fields(at("", "j", isJSON)))}, "", `{"a":{"$date":"1970-01-01T00:00:00Z"}},{"b":1}`},
		change{c{Name: "an _id that is there is replaced", Input: "_id:Integer|a\n1|x\n2|y\n3|z", Settings: s.settings("", fields(named("_id"), named("a")))},
			`{"_id":2}`, `{"_id":2,"a":"y"},{"_id":1,"a":"x"},{"_id":3,"a":"z"}`},
		change{c{Name: "or refused, with no retries", Input: "_id:Integer\n1\n2\n3", WantErr: "row 2", Settings: s.settings("write_retries=0|write_concern=-1", fields(named("_id")))},
			`{"_id":2}`, `{"_id":2},{"_id":1}`},
		change{c{Name: "more members than there are", Input: "a\nx", WantErr: "not replicated", Settings: s.settings("write_concern=2", fields(named("a")))}, "", ""},
		change{c{Name: "paths that clash", Input: "a\nx", WantErr: "does not fit", Settings: s.settings("", fields(named("a"), at("a.b", "a")))}, "", ""},
	)
}

func (s *server) testUpdate(t *testing.T) {
	type c = steptest.Case
	const two, modify = `{"k":1,"v":"a"},{"k":1,"v":"b"}`, "upsert=Y|modifier_update=Y"
	key := named("k", match)
	s.run(t, "MongoDbOutput",
		change{c{Name: "replace", Input: "k:Integer|w\n1|x\n2|y", Settings: s.settings("update=Y", fields(key, named("w")))}, two, `{"k":1,"w":"x"},{"k":1,"v":"b"}`},
		change{c{Name: "a null key matches no other's document", Input: "k:Integer|v|w\n1|null|x\n1|null|y\nnull|null|z",
			Settings: s.settings("upsert=Y", fields(key, named("v", match), named("w")))}, two, two + `,{"k":1,"w":"y"}`},
		change{c{Name: "all that match", Input: "k:Integer|n:Integer\n1|2\n1|3", Settings: s.settings("multi=Y|modifier_update=Y", fields(key, named("n", inc)))},
			two, `{"k":1,"v":"a","n":5},{"k":1,"v":"b","n":5}`},
		change{c{Name: "insert an array, then push to it", Input: "k:Integer|v\n1|a\n2|b\n1|c", Settings: s.settings(modify, fields(key,
			named("v", "mongo_doc_path=d[0].p[0]", set, "modifier_policy=Insert"), named("v", "mongo_doc_path=d.0.p[]", push, "modifier_policy=Update")))},
			"", `{"k":1,"d":[{"p":[{"v":"a"},{"v":"c"}]}]},{"k":2,"d":[{"p":[{"v":"b"}]}]}`},
		change{c{Name: "push values, set all items", Input: "k:Integer|v\n1|x\n1|null", Settings: s.settings(modify, fields(at("l[0]", "k", match), at("t[]", "v", push), at("m.$[]", "v", set)))},
			`{"l":[1],"m":[1,2]}`, `{"l":[1],"m":["x","x"],"t":["x"]}`},
		change{c{Name: "query and change in JSON", Input: "q|u\n{v:'b'}|{$set:{k:2}}", Settings: s.settings("update=Y", fields(at("", "q", isJSON, match), at("", "u", isJSON)))},
			two, `{"k":1,"v":"a"},{"k":2,"v":"b"}`},
		change{c{Name: "a refused row", Input: "k:Integer|v:Integer\n2|1\n1|1\n2|1", Want: "k:Integer|v:Integer\n2|1\n2|1", Rejected: "k:Integer|v:Integer|field|code\n1|1|null|MongoDbOutput",
			Settings: s.settings(modify, fields(key, named("v", inc)))}, two, two + `,{"k":2,"v":2}`},
		change{c{Name: "nothing to match by", Input: "k\nx", WantErr: "to match by", Settings: s.settings("update=Y", fields(named("k")))}, two, two},
	)
}

func (s *server) testDelete(t *testing.T) {
	type c = steptest.Case
	const one, two, three = `{"n":1,"s":"a"}`, `{"n":2}`, `{"n":3,"s":"c"}`
	const all = one + "," + two + "," + three
	when := func(path, comparator string) string {
		return "mongo_doc_path=" + path + "|comparator=" + comparator + "|incoming_field_1=a|incoming_field_2=b"
	}
	const bounds = "a:Integer|b:Integer\n1|3\nnull|9"
	s.run(t, "MongoDbDelete",
		change{c{Name: "equal, and never null", Input: bounds, Settings: s.settings("", fields(when("n", "=")))}, all, two + "," + three},
		change{c{Name: "between", Input: bounds, Settings: s.settings("", fields(when("n", "BETWEEN")))}, all, one + "," + three},
		change{c{Name: "two conditions", Input: bounds, Settings: s.settings("", fields(when("n", ">"), when("s", "IS NOT NULL")))}, all, one + "," + two},
		change{c{Name: "a query", Settings: s.settings("use_json_query=Y|json_query={n:{$gt:1}}")}, all, one},
		change{c{Name: "for each row", Input: "s\nc\n" + `",n:{$ne:"`, Settings: s.settings(`use_json_query=Y|execute_each_incomming_row=Y|json_query={s:"?{s}"}`)}, all, one + "," + two},
		change{c{Name: "no query", WantErr: "the query", Settings: s.settings("use_json_query=Y")}, all, all},
	)
}

func (s *server) testRetries(t *testing.T) {
	failure := `"closeConnection":true`
	try := func(command, tags, wantErr, want string, listed ...string) {
		s.fill(t, "")
		s.command(t, "admin", `{"configureFailPoint":"failCommand","mode":{"times":1},"data":{"failCommands":["`+command+`"],`+failure+`}}`)
		got := steptest.Case{Type: "MongoDbOutput", Input: "k:Integer|n:Integer\n1|2", Settings: s.settings(tags+"|write_retry_delay=0", fields(listed...))}.Outcome(steptest.Modes()[0])
		if s.holds(t, want); (got.Err == nil) != (wantErr == "") || !strings.Contains(got.Log, wantErr) {
			t.Errorf("%s gives %v", tags, got.Err)
		}
	}
	try("insert", "write_retries=1", "", `{"k":1}`, named("k"))
	try("insert", "write_retries=0", "cannot write to shop.orders", "", named("k"))
	try("update", "upsert=Y|modifier_update=Y", "", `{"k":1,"n":2}`, named("k", match), named("n", set))
	try("update", "upsert=Y|modifier_update=Y", "cannot write to shop.orders", "", named("k", match), named("n", inc))
	failure = `"errorCode":10107` // not the primary
	try("insert", "write_retries=1", "", `{"k":1}`, named("k"))
	for _, failure = range []string{`"errorCode":13`, `"errorCode":14031`} { // no right, and no room
		try("insert", "write_retries=1", "cannot write to shop.orders", "", named("k"))
	}
	failure = `"writeConcernError":{"code":100,"errmsg":"too few members"}`
	try("insert", "write_concern=majority", "too few members", `{"k":1}`, named("k"))
}

func (s *server) testLargeDocuments(t *testing.T) {
	s.fill(t, "")
	line := func(size int) steptest.Table { return steptest.Table("\n" + strings.Repeat("x", size<<20)) }
	got := steptest.Case{Type: "MongoDbOutput", Input: "a" + line(9) + line(9) + line(17), Settings: s.settings("", fields(named("a")))}.Outcome(steptest.Modes()[0])
	if n, _ := s.orders.EstimatedDocumentCount(t.Context()); n != 2 || got.Err == nil || !strings.Contains(got.Err.Error(), "row 3") {
		t.Errorf("%d documents are stored, and the error is %v", n, got.Err)
	}
}

func (s *server) testIndexes(t *testing.T) {
	with := func(index string) string {
		return s.settings("", fields(named("k")), "<mongo_indexes>"+steptest.Items("mongo_index", "path_to_fields=k:-1, other|"+index)+"</mongo_indexes>")
	}
	s.run(t, "MongoDbOutput",
		change{steptest.Case{Name: "make", Input: "k\na", Settings: with("unique=Y|sparse=Y")}, "", `{"k":"a"}`},
		change{steptest.Case{Name: "it refuses", Input: "k\na\na\nb\nb", Want: "k\na\nb", Rejected: "k|field|code\na|null|MongoDbOutput\nb|null|MongoDbOutput",
			Settings: with("unique=Y|sparse=Y")}, "", `{"k":"a"},{"k":"b"}`},
	)
	must(t, steptest.Case{Type: "MongoDbOutput", Input: "k", Settings: with("drop=Y")}.Outcome(steptest.Modes()[0]).Err)
	if left, err := s.orders.Indexes().ListSpecifications(t.Context()); err != nil || len(left) != 1 {
		t.Errorf("the indexes are %v (%v)", left, err)
	}
}

func (s *server) testMaxErrors(t *testing.T) {
	s.fill(t, "")
	env := run.NewEnv(variables.New())
	env.Policy.Rejects = &run.Rejects{Limit: 2}
	wiring := steptest.Wiring{
		Step: "<type>MongoDbOutput</type>" + s.settings("write_retries=0", fields(at("", "j", "json_field=Y"))),
		From: map[string]trans.Step{"Input": steptest.Source(steptest.Table("j\n{_id:1}\n{a\n{_id:2}\n{_id:2}\n{_id:3}").Batch())},
	}
	_, err := wiring.Run(env.Call(runlog.Discard()))
	must(t, err)
	s.holds(t, `{"_id":1},{"_id":2},{"_id":3}`)
}
