//go:build unix

package main

func ofSingleRows() []workload {
	return []workload{{
		name: "regex", about: "Replace in string with regular expressions", input: sales,
		steps: []step{
			sales.textFileInput(),
			do("ReplaceString", fields("in_stream_name|use_regex|replace_string|replace_by_string|case_sensitive",
				`phone|Y|[^0-9]||Y`, `item|Y|^(\w+)/(\w+)/|$2 $1 |Y`)),
			write("result", "id", "phone", "item"),
		},
		sql: result(`SELECT id, regexp_replace(phone, '[^0-9]', '', 'g') AS phone, regexp_replace(item, '^(\w+)/(\w+)/', '\2 \1 ') AS item FROM sales`),
	}, {
		name: "route", about: "Add a checksum (MD5), Switch / case, two files", input: sales,
		steps: []step{
			sales.csvInput("Y"),
			do("CheckSum", tags("checksumtype", "MD5", "resultfieldName", "hash", "resultType", "hexadecimal", "compatibilityMode", "N"),
				fields("name", "account", "item", "phone")),
			do("SwitchCase", tags("fieldname", "channel", "default_target_step", "Other"),
				within("cases", list("case", "value|target_step", "web|Web"))).named("Switch"),
			write("web", "id", "sold_at", "hash").named("Web"),
			write("other", "id", "sold_at", "hash").named("Other").after("Switch"),
		},
		sql: "CREATE TEMP TABLE summed AS SELECT id, sold_at, md5(account || item || phone) AS hash, channel = 'web' AS web FROM sales;" +
			copyTo("web", "SELECT id, sold_at, hash FROM summed WHERE web") + copyTo("other", "SELECT id, sold_at, hash FROM summed WHERE NOT web"),
	}, {
		name: "enrich", about: "Stream lookup by text, Formula", input: sales, second: accounts, unordered: true,
		steps: []step{
			accounts.textFileInput().named("Accounts"),
			sales.textFileInput().named("Sales"),
			do("StreamLookup", tags("from", "Accounts"), within("lookup", list("key", "name|field", "account|code"),
				list("value", "name|type|default", "owner|String", "rebate|Integer|0"))).after("Accounts", "Sales"),
			do("Formula", list("formula", "field_name|formula_string|value_type", `due|IF([paid] = "Y"; 0; [amount] * [units] - [rebate])|Number`)),
			write("result", "id", "owner", "due|0.00"),
		},
		sql: result(`SELECT id, owner, CASE WHEN paid = 'Y' THEN 0 ELSE amount * units - coalesce(rebate, 0) END AS due
			FROM sales LEFT JOIN accounts ON account = code`),
	}, {
		name: "unpivot", about: "Split fields, Row normaliser", input: sales, unordered: true,
		steps: []step{
			sales.csvInput("N"),
			do("SelectValues", fields("name", "id", "item")),
			do("FieldSplitter", tags("splitfield", "item", "delimiter", "/"), fields("name|type", "range|String", "size|String", "model|String")),
			do("Normaliser", tags("typefield", "part"), fields("name|value|norm", "range|range|text", "size|size|text", "model|model|text")),
			write("result", "id", "part", "text"),
		},
		sql: result(`SELECT id, unnest(['range', 'size', 'model']) AS part, unnest(string_split(item, '/')) AS text FROM sales`),
	}, {
		name: "calendar", about: "Calculator on dates", input: sales,
		steps: []step{
			sales.csvInput("N"),
			calculate("year|YEAR_OF_DATE|sold_at||Integer|#", "quarter|QUARTER_OF_DATE|sold_at||Integer|#", "week|WEEK_OF_YEAR_ISO8601|sold_at||Integer|#",
				"day|REMOVE_TIME_FROM_DATE|sold_at||Date|yyyyMMdd", "ends|ADD_MONTHS|day|units|Date|yyyy/MM/dd", "lasts|DATE_DIFF|ends|day|Integer|#"),
			write("result", "id", "year", "quarter", "week", "day", "ends", "lasts"),
		},
		sql: result(`SELECT id, year(d) AS year, quarter(d) AS quarter, week(d) AS week, strftime(d, '%Y%m%d') AS day, strftime(e, '%Y/%m/%d') AS ends,
			e - d AS lasts FROM (SELECT id, sold_at::DATE AS d, (d + to_months(units::INT))::DATE AS e FROM sales)`),
	}, {
		name: "decimals", about: "Calculator on BigNumbers", input: sales,
		steps: []step{
			sales.csvInput("N"),
			convert("amount|BigNumber|0.00"),
			do("Constant", fields("name|type|format|nullif", "rate|BigNumber|0.00|1.19", "places|Integer|#|2")),
			calculate("net|MULTIPLY|amount|units|BigNumber", "exact|MULTIPLY|net|rate|BigNumber", "gross|ROUND_STD_2|exact|places|BigNumber",
				"tax|SUBTRACT|gross|net|BigNumber"),
			write("result", "id", "gross|0.00", "tax|0.00"),
		},
		sql: result("SELECT id, round(amount * units::INT * 1.19, 2) AS gross, gross - amount * units::INT AS tax FROM sales"),
	}, {
		name: "classify", about: "Filter rows by a list and a pattern, Number range, Null if, Set field value", input: sales,
		steps: []step{
			sales.csvInput("N"),
			filter("channel", "IN LIST", "String", "web;shop;phone"), filter("item", "REGEXP", "String", "(tools|toys|garden)/.*[1-7]"),
			do("NumberRange", tags("inputField", "amount", "outputField", "size", "fallBackValue", "large"),
				within("rules", list("rule", "lower_bound|upper_bound|value", "0|100|small", "100|1000|medium"))),
			do("NullIf", fields("name|value", "channel|phone")), do("SetValueField", fields("name|replaceby", "phone|account")),
			write("result", "id", "channel", "phone", "size"),
		},
		sql: result(`SELECT id, nullif(channel, 'phone') AS channel, account AS phone,
			CASE WHEN amount < 100 THEN 'small' WHEN amount < 1000 THEN 'medium' ELSE 'large' END AS size
			FROM sales WHERE sales.channel IN ('web', 'shop', 'phone') AND regexp_full_match(item, '(tools|toys|garden)/.*[1-7]')`),
	}, {
		name: "formula", about: "Formula on texts and dates", input: sales,
		steps: []step{
			sales.csvInput("N"),
			do("Formula", list("formula", "field_name|formula_string|value_type",
				`code|UPPER(LEFT([channel]; 2)) & "-" & MID([account]; 5; 4)|String`, `period|YEAR([sold_at]) * 100 + MONTH([sold_at])|Integer`,
				`plain|IF(AND([units] > 10; [paid] = "N"); SUBSTITUTE([item]; "/"; " "); "none")|String`)),
			write("result", "id", "code", "period|#", "plain"),
		},
		sql: result(`SELECT id, upper(left(channel, 2)) || '-' || account[5:8] AS code, year(sold_at) * 100 + month(sold_at) AS period,
			CASE WHEN units > 10 AND paid = 'N' THEN replace(item, '/', ' ') ELSE 'none' END AS plain FROM sales`),
	}}
}
