package randomtrans

import (
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

// extend adds some steps after a stream.
func (s *sample) extend(in stream, steps int) stream {
	for range steps {
		in = pick(s, s.filter, s.filter, s.filter, s.keep, s.convert, s.constant, s.calculate, s.sequence, s.sort, s.sort,
			s.lookUp, s.join, s.cross, s.group, s.write, s.branch, s.carry, s.carry, s.merge)(in)
	}
	return in
}

func (s *sample) keep(in stream) stream {
	fields := s.some(in.fields)
	return stream{s.step("SelectValues", steptest.Fields(each(fields, named)...), in), fields}
}

func (s *sample) convert(in stream) stream {
	fields := slices.Clone(in.fields)
	f := &fields[s.IntN(len(fields))]
	change := named(*f) + "|storage_type=normal"
	if f.kind == code {
		f.kind, change = integer, change+"|type=Integer"
	}
	out := stream{s.step("SelectValues", "<fields>"+steptest.Items("meta", change)+"</fields>", in), fields}
	s.mayReject(out.step, in.fields)
	return out
}

func (s *sample) with(in stream, k kind, stepType string, settings func(name string) string) stream {
	f := field{s.name("new"), k}
	return stream{s.step(stepType, settings(f.name), in), append(slices.Clip(in.fields), f)}
}

func (s *sample) constant(in stream) stream {
	return s.with(in, integer, "Constant", func(name string) string { return steptest.Fields("name=" + name + "|type=Integer|nullif=3") })
}

func (s *sample) sequence(in stream) stream {
	return s.with(in, integer, "Sequence", func(name string) string {
		return steptest.Tags("valuename=" + name + "|use_counter=Y|start_at=1|increment_by=1|max_value=9")
	})
}

func (s *sample) calculate(in stream) stream {
	a, ok := s.ofKind(in, integer)
	if !ok {
		return in
	}
	out := s.with(in, integer, "Calculator", func(name string) string {
		return steptest.Items("calculation", "field_name="+name+"|calc_type=ADD|field_a="+a.name+"|field_b="+a.name+"|value_type=Integer")
	})
	s.mayReject(out.step, in.fields)
	return out
}

func (s *sample) condition(in stream, depth int) string {
	settings := steptest.Tags("negated=" + pick(s, "N", "N", "Y") + "|operator=" + pick(s, "AND", "AND", "AND", "OR", "XOR", "AND NOT", "OR NOT"))
	if depth > 0 && s.oneIn(2) {
		parts := []string{s.condition(in, depth-1)}
		for range s.IntN(3) {
			parts = append(parts, pick(s, s.condition(in, depth-1), s.condition(in, depth-1), parts[0]))
		}
		return "<condition>" + settings + "<conditions>" + strings.Join(parts, "") + "</conditions></condition>"
	}
	f := pick(s, in.fields...)
	function := pick(s, "=", "=", "<>", "<", ">=", "IS NULL", "IS NOT NULL", "IN LIST", "CONTAINS", "REGEXP", "TRUE")
	settings += steptest.Tags("leftvalue=" + f.name + "|function=" + function)
	value := s.value(f.kind)
	if f.kind == date {
		value = strings.ReplaceAll(value, "-", "/") + " 00:00:00.000"
	}
	if other, _ := s.ofKind(in, f.kind); s.oneIn(4) && function != "REGEXP" {
		settings += steptest.Tags("rightvalue=" + other.name)
	} else {
		settings += steptest.Items("value", "type="+f.kind.typeName()+"|text="+value)
	}
	return "<condition>" + settings + "</condition>"
}

func (s *sample) filter(in stream) stream {
	settings, filter := "<compare>"+s.condition(in, 2)+"</compare>", stream{s.name("Filter"), in.fields}
	if s.oneIn(2) {
		s.add(filter.step, "FilterRows", settings, in)
		return filter
	}
	ways := []string{"send_true_to", "send_false_to"}
	if s.oneIn(2) {
		slices.Reverse(ways)
	}
	out := stream{s.step("Dummy", "", filter), in.fields}
	settings += steptest.Tags(ways[0] + "=" + out.step)
	if !s.oneIn(3) {
		rest := stream{s.step("Dummy", "", filter), in.fields}
		if settings += steptest.Tags(ways[1] + "=" + rest.step); s.oneIn(2) {
			s.end(rest)
		}
	}
	s.add(filter.step, "FilterRows", settings, in)
	return out
}

func (s *sample) sort(in stream) stream {
	keys := each(s.some(in.fields), func(f field) string {
		return named(f) + "|ascending=" + s.yesOrNo() + "|case_sensitive=" + s.yesOrNo()
	})
	return stream{s.step("SortRows", steptest.Fields(keys...)+steptest.Tags("unique_rows="+pick(s, "N", "N", "Y")), in), in.fields}
}

// partner gives a new stream to join with in, and the keys of both.
func (s *sample) partner(in stream) (other stream, key, otherKey field, ok bool) {
	if key, ok = s.ofKind(in, integer); !ok || len(s.files) > 2 {
		return other, key, otherKey, false
	}
	if other = s.source(); s.oneIn(2) {
		other = s.filter(other)
	}
	return other, key, other.fields[0], true
}

func (s *sample) lookUp(in stream) stream {
	other, key, otherKey, ok := s.partner(in)
	if !ok {
		return in
	}
	values := s.some(other.fields)
	settings := steptest.Tags("from="+other.step) + "<lookup>" + steptest.Items("key", named(key)+"|field="+otherKey.name) +
		steptest.Items("value", each(values, named)...) + "</lookup>"
	return stream{s.step("StreamLookup", settings, in, other), slices.Concat(in.fields, values)}
}

func (s *sample) join(in stream) stream {
	other, key, otherKey, ok := s.partner(in)
	if !ok {
		return in
	}
	sorted := func(in stream, key field) stream {
		if s.oneIn(5) {
			return in
		}
		return stream{s.step("SortRows", steptest.Fields(named(key)+"|ascending=Y"), in), in.fields}
	}
	in, other = sorted(in, key), sorted(other, otherKey)
	settings := steptest.Tags("join_type="+pick(s, "INNER", "INNER", "LEFT OUTER", "RIGHT OUTER", "FULL OUTER")+"|step1="+in.step+"|step2="+other.step) +
		steptest.Items("keys_1", "key="+key.name) + steptest.Items("keys_2", "key="+otherKey.name)
	return stream{s.step("MergeJoin", settings, in, other), slices.Concat(in.fields, other.fields)}
}

// cross joins by Join rows, whose condition keeps the result small.
func (s *sample) cross(in stream) stream {
	other, key, otherKey, ok := s.partner(in)
	if !ok {
		return in
	}
	settings := steptest.Tags("main="+in.step) + "<compare>" + steptest.Items("condition", "leftvalue="+key.name+"|rightvalue="+otherKey.name) + "</compare>"
	return stream{s.step("JoinRows", settings, in, other), slices.Concat(in.fields, other.fields)}
}

func (s *sample) group(in stream) stream {
	key, subject, count := pick(s, in.fields...), pick(s, in.fields...), field{s.name("count"), integer}
	last := field{s.name("last"), subject.kind}
	settings := "<group>" + steptest.Items("field", named(key)) + "</group>" +
		steptest.Fields("aggregate="+count.name+"|type=COUNT_ANY", "aggregate="+last.name+"|subject="+subject.name+"|type="+pick(s, "LAST", "FIRST", "MAX"))
	if s.oneIn(3) {
		settings = strings.Replace(settings, "<type>COUNT_ANY</type>", steptest.Tags("type=COUNT_DISTINCT|subject="+subject.name), 1)
	}
	if s.oneIn(2) {
		keys := []string{named(key) + "|ascending=" + pick(s, "Y", "N") + "|case_sensitive=" + pick(s, "Y", "N")}
		if s.oneIn(2) { // a second key that is in order for the first rows, or for all
			in = s.with(in, integer, "Sequence", func(name string) string {
				return steptest.Tags("valuename=" + name + "|use_counter=Y|max_value=" + pick(s, "20", "50", "999999"))
			})
			keys = append(keys, named(in.fields[len(in.fields)-1])+"|ascending=Y")
		}
		in = stream{s.step("SortRows", steptest.Fields(keys...), in), in.fields}
		if s.oneIn(4) {
			return s.pivot(in, key)
		}
		if s.oneIn(3) {
			return stream{s.step("Unique", steptest.Fields(named(key)+"|case_insensitive="+pick(s, "Y", "N"))+
				steptest.Tags("count_rows=Y|count_field="+count.name), in), append(slices.Clip(in.fields), count)}
		}
	}
	if s.oneIn(3) {
		return stream{s.step("GroupBy", settings+steptest.Tags("all_rows=Y"), in), append(slices.Clip(in.fields), count, last)}
	}
	return stream{s.step(pick(s, "GroupBy", "MemoryGroupBy"), settings, in), []field{key, count, last}}
}

func (s *sample) write(in stream) stream {
	settings := steptest.Tags(`separator=;|enclosure="`) + steptest.Items("file", "name="+s.name("out")+"|extention=txt")
	if s.oneIn(2) {
		settings += steptest.Fields(each(s.some(in.fields), named)...)
	}
	return stream{s.step("TextFileOutput", settings, in), in.fields}
}

// branch copies the rows to a second line of steps.
func (s *sample) branch(in stream) stream {
	fork := stream{s.step("Dummy", "", in), in.fields}
	s.racy = true
	s.end(s.extend(fork, s.IntN(2)))
	return fork
}

// pivot adds a field for the rows that have one value of a field, if there are fields enough.
func (s *sample) pivot(in stream, group field) stream {
	key, source := pick(s, in.fields...), pick(s, in.fields...)
	if key == source || key == group || source == group || key.kind == text {
		return in
	}
	target := field{s.name("pivot"), source.kind}
	settings := steptest.Tags("key_field="+key.name) + "<group>" + steptest.Items("field", named(group)) + "</group>" +
		steptest.Fields("target_name="+target.name+"|field_name="+source.name+"|key_value="+s.value(key.kind)+"|target_aggregation_type="+pick(s, "-", "MAX"))
	kept := slices.DeleteFunc(slices.Clone(in.fields), func(f field) bool { return f == key || f == source })
	return stream{s.step("Denormaliser", settings, in), append(kept, target)}
}

// carry adds one of the steps that move the columns which they do not read.
func (s *sample) carry(in stream) stream {
	f := pick(s, in.fields...)
	same := func(stepType, settings string) stream { return stream{s.step(stepType, settings, in), in.fields} }
	adding := func(k kind, stepType, tag, settings string) stream {
		return s.with(in, k, stepType, func(name string) string { return settings + steptest.Tags(tag+"="+name) })
	}
	switch s.IntN(10) {
	case 0:
		return same("UniqueRowsByHashSet", steptest.Fields(named(f)))
	case 1:
		return same("BlockingStep", steptest.Tags("pass_all_rows=Y"))
	case 2:
		return same("CloneRow", steptest.Tags("nrclones=1"))
	case 3:
		return adding(integer, "FieldsChangeSequence", "resultfieldName", steptest.Fields(named(f)))
	case 4:
		return s.with(in, text, "ConcatFields", func(name string) string {
			return steptest.Items("ConcatFields", "targetFieldName="+name) + steptest.Fields(named(f))
		})
	case 5:
		if f, ok := s.ofKind(in, text); ok {
			return adding(text, "SplitFieldToRows3", "newfield", steptest.Tags("splitfield="+f.name+"|delimiter=a"))
		}
	case 6:
		return s.with(in, text, "ScriptValueMod", func(name string) string {
			return steptest.Tags("compatible=N") + "<jsScripts>" + steptest.Items("jsScript", "jsScript_type=0|jsScript_script=var "+name+" = typeof "+f.name) +
				"</jsScripts>" + steptest.Fields("name="+name+"|type=String")
		})
	case 7:
		in = s.sort(in)
		return same("SampleRows", steptest.Tags("linesrange="+pick(s, "1", "1..3", "2,5..9")))
	}
	return s.with(in, f.kind, "AnalyticQuery", func(name string) string {
		return steptest.Fields("aggregate=" + name + "|subject=" + f.name + "|valuefield=1|type=" + pick(s, "LEAD", "LAG"))
	})
}

// merge brings a stream together with a part of itself.
func (s *sample) merge(in stream) stream {
	fork := stream{s.step("Dummy", "", in), in.fields}
	s.racy = true
	whole, part := stream{s.step("Dummy", "", fork), in.fields}, s.filter(fork)
	if part = (stream{s.step("Dummy", "", part), in.fields}); s.oneIn(2) {
		return stream{s.step("Append", steptest.Tags("head_name="+part.step+"|tail_name="+whole.step), whole, part), in.fields}
	}
	flag := field{s.name("flag"), text}
	settings := steptest.Tags("reference="+part.step+"|compare="+whole.step+"|flag_field="+flag.name) +
		steptest.Items("keys", "key="+pick(s, in.fields...).name) + steptest.Items("values", "value="+pick(s, in.fields...).name)
	return stream{s.step("MergeRows", settings, whole, part), append(slices.Clip(in.fields), flag)}
}
