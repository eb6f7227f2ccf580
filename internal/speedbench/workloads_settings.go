//go:build unix

package main

func ofOtherSettings() []workload {
	return []workload{{
		name: "defaults", about: "a separator of two characters, trimming, null texts, defaults, repeated values", input: parcels,
		steps: []step{
			parcels.textFileInput().with(fields("name|type|format|trim_type|nullif|ifnull|repeat",
				"id|Integer|#", "depot|String||both|NULL|none", "pieces|Integer|#|none|||Y")),
			write("result"),
		},
		sql: result(`SELECT id, coalesce(nullif(trim(depot), 'NULL'), 'none') AS depot,
			last_value(pieces IGNORE NULLS) OVER (ROWS UNBOUNDED PRECEDING) AS pieces FROM parcels`),
	}, {
		name: "rejects", about: "Select values that sends a fifteenth of the rows down an error hop", input: parcels,
		steps: []step{
			parcels.csvInput("Y"), convert("weight|Number|0.0").named("Convert").rejecting("Bad"),
			write("good", "id", "weight|0.000"), write("bad", "id", "weight").named("Bad").after("Convert"),
		},
		sql: "CREATE TEMP TABLE tried AS SELECT id, weight, try_cast(weight AS DECIMAL(9,3)) AS number FROM parcels;" +
			copyTo("good", "SELECT id, number AS weight FROM tried WHERE number IS NOT NULL") +
			copyTo("bad", "SELECT id, weight FROM tried WHERE number IS NULL"),
	}, {
		name: "stamps", about: "Timestamps with microseconds, Booleans, Null if", input: parcels,
		steps: []step{
			parcels.csvInput("N"), do("NullIf", fields("name|value", "pieces|1")), convert("signed|Integer|#"),
			write("result", "scanned|dd/MM/yyyy HH:mm:ss.SSSSSS", "pieces", "signed"),
		},
		sql: result(`SELECT strftime(scanned, '%d/%m/%Y %H:%M:%S.%f') AS scanned, nullif(pieces, 1) AS pieces, signed::INT AS signed FROM parcels`),
	}, {
		name: "fixed", about: "fixed-width input", input: punched,
		steps: []step{
			punched.textFileInput().with(within("file", tags("name", punched.file(0), "type", "Fixed")),
				fields("name|type|format|position|length|trim_type", "card|Integer|#|0|9", "kind|String||9|10|right",
					"day|Date|yyyyMMdd|19|8", "cents|Integer|#|27|9", "currency|String||36|3")),
			write("result", "card", "kind", "day|yyyy-MM-dd", "cents", "currency"),
		},
		sql: result(`SELECT line[1:9]::BIGINT AS card, rtrim(line[10:19]) AS kind, strptime(line[20:27], '%Y%m%d')::DATE AS day,
			line[28:36]::BIGINT AS cents, line[37:39] AS currency FROM punched`),
	}, {
		name: "casts", about: "Select values between Integer, Number, BigNumber and String", input: sales,
		steps: []step{
			sales.csvInput("N"), convert("amount|Integer|#", "units|Number|0.0", "id|String|00000000", "paid|Boolean"),
			write("result", "id", "units", "amount", "paid"),
		},
		sql: result(`SELECT lpad(id::VARCHAR, 8, '0') AS id, units::DOUBLE AS units, amount::BIGINT AS amount, paid FROM sales`),
	}, {
		name: "percent", about: "masks with a per cent sign, an exponent and 47 decimals", input: sales,
		steps: []step{
			sales.csvInput("N"),
			do("Constant", fields("name|type|format|nullif", "whole|Number|0|40", "eight|Number|0|8")),
			calculate("count|COPY_FIELD|units||Number", "share|DIVIDE|count|whole|Number", "part|DIVIDE|amount|eight|Number"),
			write("result", "share|0.0%", "part|0.0##############################################", "id|0.000000000E00"),
		},
		sql: result(`SELECT printf('%.1f%%', units * 2.5::DOUBLE) AS share, amount::DOUBLE / 8 AS part, replace(printf('%.9E', id::DOUBLE), '+', '') AS id FROM sales`),
	}, {
		name: "zones", about: "dates written in another time zone", input: sales,
		steps: []step{
			sales.csvInput("N"), convert("sold_at|String|yyyy-MM-dd'T'HH:mm:ssXXX|Asia/Kolkata"), write("result", "id", "sold_at"),
		},
		sql: result(`SELECT id, strftime(sold_at + INTERVAL 330 MINUTE, '%Y-%m-%dT%H:%M:%S+05:30') AS sold_at FROM sales`),
	}, {
		name: "quoted", about: "output in windows-1252 with forced enclosures and DOS line ends", input: sales,
		steps: []step{
			sales.textFileInput(),
			write("result").with(tags("encoding", "windows-1252", "enclosure_forced", "Y", "format", "DOS", "header", "N")),
		},
		sql: `COPY sales TO 'out/result.csv' (HEADER false, FORCE_QUOTE (account, channel, item, phone, paid), NEW_LINE '\r\n');`,
	}, {
		name: "tidy", about: "Replace in string in any case, padding, digits only", input: sales,
		steps: []step{
			sales.csvInput("Y"),
			do("ReplaceString", fields("in_stream_name|replace_string|replace_by_string|whole_word", "account|acc-|No ", "item|small|S|Y")),
			do("StringOperations", fields("in_stream_name|padding_type|pad_char|pad_len|digits", "channel|left|_|9", "phone||||digits_only")),
			write("result", "account", "item", "channel", "phone"),
		},
		sql: result(`SELECT replace(account, 'ACC-', 'No ') AS account, replace(item, '/small/', '/S/') AS item, lpad(channel, 9, '_') AS channel,
			regexp_replace(phone, '\D', '', 'g') AS phone FROM sales`),
	}, {
		name: "validate", about: "Data validator that rejects a quarter of the rows", input: sales,
		steps: []step{
			sales.csvInput("N"),
			do("Validator", list("validator_field", "name|data_type|max_value|max_length|start_string", "units|Integer|36", "account|String||12|ACC"),
				within("validator_field", tags("name", "channel", "data_type", "String"), within("allowed_value", tags("value", "web", "value", "shop", "value", "phone")))).
				named("Check").rejecting("Bad"),
			write("good", "id", "amount"), write("bad", "id", "at_fault").named("Bad").after("Check"),
		},
		sql: `CREATE TEMP TABLE tried AS SELECT id, amount, CASE WHEN units > 36 THEN 'units' WHEN length(account) > 12 OR NOT starts_with(account, 'ACC')
			THEN 'account' WHEN channel NOT IN ('web', 'shop', 'phone') THEN 'channel' END AS at_fault FROM sales;` +
			copyTo("good", "SELECT id, amount FROM tried WHERE at_fault IS NULL") + copyTo("bad", "SELECT id, at_fault FROM tried WHERE at_fault IS NOT NULL"),
	}, {
		name: "generate", about: "Generate rows, Add sequence, Calculator", input: sales,
		steps: []step{
			{kind: "RowGenerator", source: true, settings: tags("limit", "${ROWS}") +
				fields("name|type|format|nullif", "start|Date|yyyy-MM-dd|2000-01-01", "week|Integer|#|7", "note|String||generated")},
			do("Sequence", tags("valuename", "n", "use_counter", "Y", "max_value", "999999999")),
			calculate("rest|REMAINDER|n|week|Integer|#", "day|ADD_DAYS|start|rest|Date|yyyy-MM-dd", "square|MULTIPLY|n|n|Integer|#"),
			write("result", "n|#", "day", "square", "note"),
		},
		sql: result(`SELECT n, DATE '2000-01-01' + (n % 7)::INT AS day, n * n AS square, 'generated' AS note
			FROM generate_series(1, ${ROWS}) t(n)`),
	}}
}
