//go:build unix

package main

func ofAwkwardFiles() []workload {
	return []workload{{
		name: "wide", about: "200 columns, Select values, Add constants, Add sequence", input: survey,
		steps: []step{
			survey.textFileInput(),
			do("SelectValues", within("fields", list("remove", "name", "c7", "c100"))),
			do("Constant", fields("name|type|nullif", "wave|String|spring")),
			do("Sequence", tags("valuename", "n", "use_counter", "Y", "start_at", "1", "increment_by", "1", "max_value", "999999999")),
			write("result"),
		},
		sql: result("SELECT * EXCLUDE (c7, c100), 'spring' AS wave, row_number() OVER () AS n FROM survey"),
	}, {
		name: "wide-sort", about: "200 columns, lazy CSV input, Filter rows, Sort rows", input: survey,
		steps: []step{survey.csvInput("Y"), filter("c4", "<", "Integer", "300"), sortBy("c2|N", "id|Y"), write("result")},
		sql:   result("FROM survey WHERE c4 < 300 ORDER BY c2 DESC, id"),
	}, {
		name: "prose", about: "long quoted text, Replace in string, Strings cut", input: tickets,
		steps: []step{
			tickets.textFileInput(),
			do("ReplaceString", fields("in_stream_name|replace_string|replace_by_string|case_sensitive", "body|password|***|Y")),
			do("StringCut", fields("in_stream_name|out_stream_name|cut_from|cut_to", "body|preview|0|40")),
			calculate("size|STRING_LEN|body||Integer|#"),
			write("result", "id", "opened", "subject", "body", "preview", "size"),
		},
		sql: result(`SELECT *, left(body, 40) AS preview, length(body) AS size
			FROM (SELECT * REPLACE (replace(body, 'password', '***') AS body) FROM tickets)`),
	}, {
		name: "scripts", about: "non-ASCII, String operations, Value mapper, Concat fields", input: people,
		steps: []step{
			people.csvInput("N"),
			do("StringOperations", fields("in_stream_name|trim_type|lower_upper", "family|both|upper", "street|none|lower")),
			do("ValueMapper", tags("field_to_use", "country", "target_field", "code", "non_match_default", "??"),
				fields("source_value|target_value", "Россия|RU", "Ελλάδα|GR", "中国|CN", "España|ES")),
			do("ConcatFields", tags("separator", " ", "ConcatFields>targetFieldName", "name"), fields("name", "given", "family")),
			write("result", "id", "name", "street", "code", "born|dd/MM/yyyy"),
		},
		sql: result(`SELECT id, given || ' ' || upper(trim(family)) AS name, lower(street) AS street,
			CASE country WHEN 'Россия' THEN 'RU' WHEN 'Ελλάδα' THEN 'GR' WHEN '中国' THEN 'CN' WHEN 'España' THEN 'ES' ELSE '??' END AS code,
			strftime(born, '%d/%m/%Y') AS born FROM people`),
	}, {
		name: "distinct", about: "non-ASCII, Sort rows, Unique rows", input: people,
		steps: []step{
			people.textFileInput(),
			do("SelectValues", fields("name", "family", "given")),
			sortBy("family|Y|Y", "given|Y|Y"),
			do("Unique", tags("count_rows", "Y", "count_field", "n"), fields("name|case_insensitive", "family|N", "given|N")),
			write("result", "family", "given", "n|#"),
		},
		sql: result("SELECT family, given, count(*) AS n FROM people GROUP BY ALL ORDER BY family, given"),
	}, {
		name: "sparse", about: "40 columns of 90% nulls, If field value is null, Filter rows", input: claims,
		steps: []step{
			claims.textFileInput(),
			do("IfNull", tags("selectFields", "Y"), fields("name|value", "c1|0", "c3|unknown", "c4|0", "c7|unknown", "c8|-1")),
			filter("c2", "IS NULL", "String", ""),
			write("result"),
		},
		sql: result(`SELECT * REPLACE (coalesce(c1, 0) AS c1, coalesce(c3, 'unknown') AS c3, coalesce(c4, 0) AS c4,
			coalesce(c7, 'unknown') AS c7, coalesce(c8, -1) AS c8) FROM claims WHERE c2 IS NULL`),
	}, {
		name: "european", about: "Latin-1, 1.234,56 and 31.12.2020, Calculator", input: ledger,
		steps: []step{
			ledger.textFileInput(),
			calculate("netto|MULTIPLY|preis|menge|Number", "summe|ADD|netto|versand|Number", "frist|ADD_DAYS|datum|menge|Date"),
			writeAs(";", "None", "result", "beleg", "firma", "frist|dd.MM.yyyy", "summe|0.00|,|."),
		},
		sql: `COPY (SELECT beleg, firma, datum + menge::INT AS frist, replace((preis * menge + versand)::VARCHAR, '.', ',') AS summe
			FROM ledger) TO 'out/result.csv' (HEADER, DELIMITER ';', DATEFORMAT '%d.%m.%Y');`,
	}, {
		name: "files", about: "files of 200 rows, Memory group by", input: readings, unordered: true,
		steps: []step{
			readings.textFileInput(),
			do("MemoryGroupBy", groupedBy("sensor"), aggregates("n|level|COUNT_ALL", "top|level|MAX", "latest|taken|MAX")),
			write("result", "sensor", "n|#", "top|0.00", "latest|yyyy-MM-dd HH:mm:ss"),
		},
		sql: result("SELECT sensor, count(level) AS n, max(level) AS top, max(taken) AS latest FROM readings GROUP BY ALL"),
	}, {
		name: "gunzip", about: "gzip in, Filter rows, Memory group by", input: requests, unordered: true,
		steps: []step{
			requests.textFileInput(),
			filter("path", "STARTS WITH", "String", "/api/"),
			do("MemoryGroupBy", groupedBy("client", "status"), aggregates("bytes|size|SUM")),
			write("result", "client", "status", "bytes|#"),
		},
		sql: result("SELECT client, status, sum(size) AS bytes FROM requests WHERE starts_with(path, '/api/') GROUP BY ALL"),
	}, {
		name: "gzip", about: "gzip in and out, Filter rows", input: requests,
		steps: []step{requests.textFileInput(), filter("status", "<>", "Integer", "200"), writeAs(",", "GZip", "result")},
		sql:   "COPY (FROM requests WHERE status <> 200) TO 'out/result.csv.gz' (HEADER);",
	}, {
		name: "masks", about: "AM and PM, month names, currency, Timestamps, padded numbers", input: visits,
		steps: []step{
			visits.textFileInput(),
			write("result", "id|0000000000", "began|yyyyMMddHHmmss", "due|EEEE d MMMM yyyy", "logged|dd.MM.yy HH:mm", "fee|#,##0.00"),
		},
		sql: result(`SELECT lpad(id::VARCHAR, 10, '0') AS id, strftime(strptime(began, '%m/%d/%Y %I:%M %p'), '%Y%m%d%H%M%S') AS began,
			strftime(strptime(due, '%d-%b-%Y'), '%A %-d %B %Y') AS due, strftime(logged, '%d.%m.%y %H:%M') AS logged,
			format('{:,.2f}', fee[2:]::DOUBLE) AS fee FROM visits`),
	}, {
		name: "explode", about: "Split field to rows", input: visits, unordered: true,
		steps: []step{
			visits.csvInput("Y"),
			do("SplitFieldToRows3", tags("splitfield", "tags", "delimiter", ";", "newfield", "tag")),
			write("result", "id", "tag"),
		},
		sql: result("SELECT id, unnest(string_split(tags, ';')) AS tag FROM visits"),
	}, {
		name: "capture", about: "Regex evaluation with groups", input: visits,
		steps: []step{
			visits.csvInput("Y"),
			do("RegexEval", tags("script", `([A-Za-z]+)[._]?(\d+)@(.+)\.([^.]+)`, "matcher", "email", "resultfieldname", "fits", "allowcapturegroups", "Y"),
				fields("name|type|format", "word|String", "number|Integer|#", "host|String", "ending|String")),
			write("result", "id", "word", "number", "host", "ending"),
		},
		sql: result(`SELECT id, p.word, p.number::INT AS number, p.host, p.ending FROM (SELECT id,
			regexp_extract(email, '^([A-Za-z]+)[._]?(\d+)@(.+)\.([^.]+)$', ['word', 'number', 'host', 'ending']) AS p FROM visits)`),
	}, {
		name: "folded", about: "Sort rows that ignores case", input: visits,
		steps: []step{visits.csvInput("Y"), sortBy("email|Y|N", "id|Y"), write("result", "id", "email", "tags")},
		sql:   result("SELECT id, email, tags FROM visits ORDER BY lower(email), id"),
	}, {
		name: "payload", about: "JSON input from a field", input: events,
		steps: []step{
			events.csvInput("N"),
			do("JsonInput", tags("IsInFields", "Y", "valueField", "payload"),
				fields("name|path|type|format", "kind|$.kind|String", "who|$.user.id|Integer|#", "given|$.user.name|String")),
			write("result", "id", "kind", "who", "given"),
		},
		sql: result(`SELECT id, p[1] AS kind, p[2]::BIGINT AS who, p[3] AS given
			FROM (SELECT id, json_extract_string(payload, ['$.kind', '$.user.id', '$.user.name']) AS p FROM events)`),
	}}
}
