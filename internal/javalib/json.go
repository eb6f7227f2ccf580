package javalib

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// The classes of json-simple, which comes with Kettle.
const jsonObject, jsonArray, jsonParseException = "JSONObject", "JSONArray", "org.json.simple.parser.ParseException"

func jsonMembers(constructors func() []Member) func() []Member {
	return func() []Member { return append(constructors(), Member{"String toJSONString()", valueOf}) }
}

func jsonValueMembers() []Member {
	return []Member{
		{"static String toJSONString(Object)", func(a Args) Value { return Text(jsonText(a.Values[0])) }},
		{"static String escape(String)", mapWith(escapeJSON)},
		{"static Object parseWithException(String)", parseJSON},
		{"static Object parse(String)", func(a Args) (result Value) {
			_ = Try(func() { result = parseJSON(a) }) // this method gives null for what is not JSON
			return result
		}},
	}
}

func jsonParserMembers() []Member {
	return []Member{
		{"new()", Constant(Ref(&constant{class: "JSONParser", name: "JSONParser"}))},
		{"Object parse(String)", func(a Args) Value { return parseJSON(a.From(1)) }},
	}
}

func parseJSON(a Args) Value {
	// Valid also limits the nesting.
	if !json.Valid([]byte(a.Text(0))) {
		Throw(jsonParseException, "%s is not JSON", row.Quote(a.Text(0)))
	}
	tokens := json.NewDecoder(strings.NewReader(a.Text(0)))
	tokens.UseNumber()
	return readJSON(tokens)
}

func readJSON(tokens *json.Decoder) Value {
	switch token := must(tokens.Token()).(type) {
	case json.Delim:
		object, array := newTable(jsonObject, Args{}, 0), &list{class: jsonArray}
		for tokens.More() {
			if token == '{' {
				object.put(readJSON(tokens), readJSON(tokens))
			} else {
				array.add(readJSON(tokens))
			}
		}
		if must(tokens.Token()) == json.Delim('}') {
			return Ref(object)
		}
		return Ref(array)
	case json.Number:
		if strings.ContainsAny(token.String(), ".eE") {
			return parseNumber(token.String(), KindDouble, 10)
		}
		return parseNumber(token.String(), KindLong, 10)
	case bool:
		return Bool(token)
	case string:
		return Text(token)
	}
	return Value{}
}

func jsonText(v Value) string { return row.Freeze(appendJSON(nil, shallow(v))) }

func appendJSON(dst []byte, v Value) []byte {
	checkLength(len(dst))
	switch ref := v.ref.(type) {
	case *table:
		dst = append(dst, '{')
		for n, e := range ref.ordered() {
			dst = appendJSON(append(dst, ","[:min(n, 1)]...), Text(e.key.String()))
			dst = appendJSON(append(dst, ':'), e.value)
		}
		return append(dst, '}')
	case collection:
		dst = append(dst, '[')
		for n, element := range ref.elements() {
			dst = appendJSON(append(dst, ","[:min(n, 1)]...), element)
		}
		return append(dst, ']')
	case textStart, Object:
		// json-simple leaves a Date or another object unquoted, which no reader takes.
		return append(escapeJSON(append(dst, '"'), v.String()), '"')
	}
	if kind := v.Kind(); (kind == KindFloat || kind == KindDouble) && !(math.Abs(v.Double()) <= math.MaxFloat64) {
		v = Value{}
	}
	return v.Append(dst)
}

func escapeJSON(dst []byte, s string) []byte {
	for _, r := range s {
		if n := strings.IndexRune("\"\\/\b\f\n\r\t", r); n >= 0 {
			dst = append(dst, '\\', `"\/bfnrt`[n])
		} else if r < ' ' || r >= 0x7F && r <= 0x9F || r >= 0x2000 && r <= 0x20FF {
			dst = fmt.Appendf(dst, `\u%04X`, r)
		} else {
			dst = append(dst, string(r)...)
		}
	}
	return dst
}
